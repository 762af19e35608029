use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Op, Scope, Set};
use crate::{Columns, Field, Formula, Problem, SortKey, Type};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Codebook {
    pub columns: Columns,
}

/// These start from a row for each different `cell`, in order, with its number of `rows`.
const COUNTS: [(&str, &str); 3] = [
    ("filled", "COALESCE(SUM(IF(NOTBLANK(cell), rows)), 0)"),
    ("blank", "COALESCE(SUM(IF(ISBLANK(cell), rows)), 0)"),
    ("different", "COUNT(cell)"),
];
const ENDS: [(&str, &str); 2] = [
    ("smallest", "FIRST(IF(NOTBLANK(cell), TEXT(cell)))"),
    ("largest", "LAST(IF(NOTBLANK(cell), TEXT(cell)))"),
];
const MEAN: (&str, &str) = ("mean", "WEIGHTEDAVERAGE(cell, rows)");
const LISTED: (&str, &str) = (
    "listed",
    r#"IF(NOTBLANK(cell) and COUNT(cell) <= 20, TEXT(cell) & " (" & rows & ")")"#,
);
const VALUES: (&str, &str) = ("values", r#"JOINALL(listed, "; ")"#);

impl Kind for Codebook {
    const DEFINITION: Definition = Definition {
        op: "codebook",
        title: "Codebook",
        group: "Report",
        about: "Describes each column in a row: what it holds, how many cells are filled, its \
            range and mean, and the count of each value if it has at most 20.",
        sentence: "describe {columns:columns} of $tables in a codebook",
        makes: Some("codebook"),
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.apply_only()?;
        let names = to.select(&self.columns)?;
        let describe = |name: &String| describe(to, to.schema.field(&to.table, name)?);
        let parts = names.iter().map(describe).collect::<Result<_, _>>()?;
        to.become_stack(parts)
    }
}

fn describe<'a>(whole: &Lowering<'a>, field: &Field) -> Result<Lowering<'a>, Problem> {
    let (mut to, rows) = (whole.clone(), whole.scratch("rows"));
    to.group(
        std::slice::from_ref(&field.name),
        Set::parse_all(&[(&rows, "ROWS()")])?,
    )?;
    // The sort may have to ask what the cells mean, so the column still has its own name.
    to.push(Op::Sort(vec![SortKey::new(&field.name, false)]));
    to.push(Op::Rename(vec![
        (field.name.clone(), "cell".to_owned()),
        (rows, "rows".to_owned()),
    ]));
    to.compute(Set::parse_all(&[LISTED])?, Scope::default())?;
    let holds = match (field.kind, field.unit.filter(|unit| unit.is_written())) {
        (None, _) => "nothing".to_owned(),
        (Some(kind), None) => kind.plural().to_owned(),
        (Some(kind), Some(unit)) => format!("{} in {unit}", kind.plural()),
    };
    let labels = [("column", &field.name), ("holds", &holds)];
    let mut sets = labels
        .map(|(name, text)| Set::new(name, Formula::value(text.as_str())))
        .to_vec();
    let has_range = field
        .kind
        .is_some_and(|kind| !matches!(kind, Type::Text | Type::Boolean));
    // A mean would stand there without its unit.
    let has_mean = field.kind.is_some_and(Type::is_number) && field.unit.is_none();
    for (applies, formulas) in [
        (true, &COUNTS[..]),
        (has_range, &ENDS),
        (has_mean, &[MEAN]),
        (true, &[VALUES]),
    ] {
        let blank = |set: Set| Set::new(set.name, Formula::BLANK);
        let own = Set::parse_all(formulas)?.into_iter();
        sets.extend(own.map(|set| if applies { set } else { blank(set) }));
    }
    to.group(&[], sets)?;
    Ok(to)
}
