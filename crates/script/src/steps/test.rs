use serde::{Deserialize, Serialize};

use super::copy_column::beside;
use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Op, Scope, Set};
use crate::wording::unused;
use crate::{Code, Formula, Function, Problem};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Test {
    pub column: String,
    pub grouped: bool,
    pub other: String,
    pub other_table: Option<String>,
    pub kind: TestKind,
    /// 0.05 unless given.
    pub level: Option<f64>,
}

/// A statistical test.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TestKind {
    #[default]
    Student,
    Welch,
    Paired,
    Z,
    ChiSquared,
    Pearson,
    Spearman,
    MannWhitney,
    Anova,
}

impl Kind for Test {
    const DEFINITION: Definition = Definition {
        op: "test",
        title: "Run a statistical test",
        group: "Tables",
        about: "Runs a two-sided test on two columns, or on a value between groups. Rows with \
            blanks are left out and counted.",
        sentence: "test {column:column} of $tables <grouped|false=against|true=between the groups \
            of> {other:column}[ of {other_table:table}] with <kind|student=Student's t-test|\
            welch=Welch's t-test|paired=a paired t-test|z=a z-test|chi_squared=a \
            chi-squared test|pearson=Pearson's correlation|spearman=Spearman's correlation|\
            mann_whitney=the Mann-Whitney test|anova=a one-way ANOVA>[, at the level \
            {level:number}]",
        makes: Some("test"),
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.apply_only()?;
        let level = self.level.unwrap_or(0.05);
        if !(level > 0.0 && level < 1.0)
            || self.grouped && self.kind.is_paired() && self.kind != TestKind::ChiSquared
        {
            return Err(Problem::new(
                Code::BadStep,
                "A test needs a level between 0 and 1. A paired test or a correlation takes two columns, not groups.",
            ));
        }
        let mut second = self
            .other_table
            .as_ref()
            .map_or_else(|| Ok(to.clone()), |table| to.other(Some(table)))?;
        for (side, column, is_group) in [
            (&*to, &self.column, false),
            (&second, &self.other, self.grouped),
        ] {
            let cell = side.column(column)?;
            side.formula(&if is_group || self.kind == TestKind::ChiSquared {
                cell
            } else {
                cell.then(Function::Abs, [])
            })?;
        }
        let (mut first_name, mut second_name) = (self.column.clone(), self.other.clone());
        if !self.grouped && !self.kind.is_paired() {
            // Two independent columns are one column of values in two groups.
            let label = if self.column == self.other {
                format!("{} of {}", self.other, second.table)
            } else {
                self.other.clone()
            };
            (first_name, second_name) = (to.scratch("value"), to.scratch("group"));
            for (side, column, label) in [
                (&mut *to, &self.column, &self.column),
                (&mut second, &self.other, &label),
            ] {
                let value = Formula::column(column).then(Function::Add, [Formula::count(0)]);
                side.compute(
                    [
                        Set::new(&first_name, value),
                        Set::new(&second_name, Formula::value(label.as_str())),
                    ],
                    Scope::default(),
                )?;
                side.push(Op::Keep(vec![first_name.clone(), second_name.clone()]));
            }
            to.push(Op::Append(vec![second.plan]));
        } else if let Some(table) = &self.other_table {
            second_name = unused(&self.other, |name| to.schema.has(name));
            beside(to, table, &self.other, &second_name)?;
        }
        to.push(Op::Test {
            kind: self.kind,
            first: first_name,
            second: second_name,
            level,
        });
        Ok(())
    }
}

impl TestKind {
    /// Whether the test looks at two cells of each row.
    fn is_paired(self) -> bool {
        matches!(
            self,
            TestKind::Paired | TestKind::ChiSquared | TestKind::Pearson | TestKind::Spearman
        )
    }
}
