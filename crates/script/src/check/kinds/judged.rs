use serde::{Deserialize, Serialize};

use super::{Definition, Evaluation, Kind};
use crate::lowering::{Lowering, Outcome};

/// A statement in free words, which a model judges.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Judged {
    pub columns: Vec<String>,
    pub statement: String,
}

impl Kind for Judged {
    const DEFINITION: Definition = Definition {
        sentence: "(columns| and |{:column}) $must fit the words {statement:text}",
        forms: &[
            r#"In t, c and d must fit the words "the city is in the country". (Only where no other form can say it.)"#,
        ],
        ..Definition::USUAL
    };

    fn columns(&self) -> Vec<&str> {
        self.columns.iter().map(String::as_str).collect()
    }

    fn lower(&self, _: &mut Lowering<'_>) -> Outcome {
        Ok(())
    }

    fn evaluation(&self) -> Evaluation<'_> {
        Evaluation::Model(&self.statement)
    }
}
