use serde::{Deserialize, Serialize};

use super::{Definition, JoinKind, Key, Kind, Matches};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Op, Scope, Set};
use crate::wording::unused;
use crate::{Formula, Function, Place, plan};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Compare {
    pub other: String,
    pub on: Vec<Key>,
}

impl Kind for Compare {
    const DEFINITION: Definition = Definition {
        op: "compare",
        title: "Compare two tables",
        group: "Tables",
        about: "Lines two tables up by a key, and says of each row whether it was added, \
            removed, changed or is the same, and which columns changed. Rows that share a key pair up \
            in their order. With no key, all rows do.",
        sentence: "compare $tables with {other:table}[ on (on| and |$pair)]",
        makes: Some("changes"),
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let mut right = to.other(Some(&self.other))?;
        let mut keys = Key::pairs(&self.on, to, &right)?;
        let (turn, (own, others)): (_, (Vec<String>, Vec<String>)) =
            (to.scratch("turn"), keys.iter().cloned().unzip());
        to.compute(
            [Set::new(&turn, Formula::call(Function::Row, []))],
            Scope::new(&own, &[]),
        )?;
        right.compute(
            [Set::new(&turn, Formula::call(Function::Row, []))],
            Scope::new(&others, &[]),
        )?;
        keys.push((turn.clone(), turn.clone()));
        let shared = right.rename_clashes(
            &to.schema,
            &keys.iter().map(|(_, key)| key.as_str()).collect::<Vec<_>>(),
        );
        let (in_first, in_second) = (to.scratch("first"), to.scratch("second"));
        to.set(&in_first, Formula::value(true))?;
        right.set(&in_second, Formula::value(true))?;
        to.push(Op::Join(plan::Join {
            right: right.plan,
            kind: JoinKind::Full,
            keys,
            condition: None,
            matches: Matches::Stop,
        }));
        let differs = |(old, new): &(String, String)| {
            Formula::column(old)
                .then(Function::NotEqual, [Formula::column(new)])
                .then(Function::If, [Formula::value(old.as_str())])
        };
        let changed = Formula::value(", ").then(
            Function::TextJoin,
            shared.iter().map(differs).chain([Formula::BLANK]),
        );
        let absent = |name: &str| Formula::column(name).then(Function::IsBlank, []);
        let cases = [
            (absent(&in_first), "added"),
            (absent(&in_second), "removed"),
            (changed.clone().then(Function::NotBlank, []), "changed"),
        ];
        let status = Formula::call(
            Function::If,
            cases
                .into_iter()
                .flat_map(|(case, status)| [case, Formula::value(status)])
                .chain([Formula::value("same")]),
        );
        let in_both = Formula::all([Formula::column(&in_first), Formula::column(&in_second)]);
        let name = |wanted: &str| unused(wanted, |name| to.schema.has(name));
        let sets = vec![
            Set::new(name("change"), status),
            Set::new(name("changed_columns"), changed).only(in_both),
        ];
        to.add(sets, Scope::default(), &Place::Last)?;
        to.push(Op::Drop(vec![in_first, in_second, turn]));
        Ok(())
    }
}
