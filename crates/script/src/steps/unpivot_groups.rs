use std::collections::HashMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Op, Scope, Set};
use crate::wording::listed;
use crate::{Code, Columns, Formula, Function, NameParts, Problem};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct UnpivotGroups {
    pub columns: Columns,
    /// What the names of each group have in common with those of the others.
    pub stems: Vec<String>,
    pub name: String,
    pub skip_blanks: bool,
}

/// The columns that become one row.
#[derive(Debug, Clone, PartialEq)]
pub struct ColumnGroup {
    pub label: String,
    /// One for each stem.
    pub columns: Vec<Option<String>>,
}

impl Kind for UnpivotGroups {
    const DEFINITION: Definition = Definition {
        op: "unpivot_groups",
        title: "Turn repeated groups of columns into rows",
        group: "Reshape",
        about: "Makes a row for each group of columns such as item 1, price 1, item 2 and price 2. \
            A column goes to the new column whose name starts or ends its own, and the rest of \
            its name says which group it is in.",
        sentence: "turn {columns:columns} of $tables into a row for each group of \
            (stems| and |{:new_column}), with the rest of their names in \
            {name:new_column}<skip_blanks|false=|true=, leaving out empty groups>",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.apply_only()?;
        let columns = to.select(&self.columns)?;
        let stay = to.schema.names().map(str::to_owned);
        let mut stay = stay.filter(|name| !columns.contains(name)).collect_vec();
        let names = stay.iter().chain([&self.name]).chain(&self.stems);
        to.require_distinct_names(names.map(String::as_str))?;
        let groups = ColumnGroup::arrange(&columns, &self.stems)?;
        let position = to.scratch("position");
        stay.push(position.clone());
        to.set(&position, Formula::call(Function::Row, []))?;
        let parts = groups
            .iter()
            .map(|group| self.lower_group(to, &stay, group));
        let parts = parts.collect::<Result<_, _>>()?;
        to.become_stack(parts)?;
        to.sort_by_scratch(position);
        to.rewrite(std::slice::from_ref(&self.name), |name, cell| {
            Set::typed(name, cell)
        })?;
        if self.skip_blanks {
            let has_value = |stem: &String| Formula::column(stem).then(Function::NotBlank, []);
            to.filter(
                Formula::any(self.stems.iter().map(has_value)),
                Scope::default(),
            )?;
        }
        Ok(())
    }
}

impl UnpivotGroups {
    fn lower_group<'a>(
        &self,
        whole: &Lowering<'a>,
        stay: &[String],
        group: &ColumnGroup,
    ) -> Result<Lowering<'a>, Problem> {
        let mut part = whole.clone();
        let own = group.columns.iter().flatten();
        part.push(Op::Keep(stay.iter().chain(own).cloned().collect()));
        let pairs = group.columns.iter().zip(&self.stems);
        let renames = (pairs.clone()).filter_map(|(own, stem)| Some((own.clone()?, stem.clone())));
        part.push(Op::Rename(renames.collect()));
        let lacking = pairs.filter(|(own, _)| own.is_none());
        let blanks = lacking.map(|(_, stem)| Set::new(stem, Formula::BLANK));
        let label = Set::new(&self.name, Formula::value(group.label.as_str()));
        part.compute(blanks.chain([label]), Scope::default())?;
        let names = stay.iter().chain([&self.name]).chain(&self.stems);
        part.push(Op::Keep(names.cloned().collect()));
        Ok(part)
    }
}

impl ColumnGroup {
    /// Gives each column to the longest stem that its name has.
    pub fn arrange(columns: &[String], stems: &[String]) -> Result<Vec<ColumnGroup>, Problem> {
        let bad = |message: String| Problem::new(Code::BadStep, message);
        let parts = stems.iter().map(|stem| NameParts::of(stem)).collect_vec();
        let (mut groups, mut by_label) = (Vec::new(), HashMap::new());
        for column in columns {
            let name = NameParts::of(column);
            let fits = (0..stems.len()).filter_map(|at| Some((at, name.without(&parts[at])?)));
            let (stem, label) = fits.min_by_key(|(_, label)| label.len()).ok_or_else(|| {
                bad(format!(
                    "The name {column} starts or ends with none of {}. Leave that column out, or add a new column for it.",
                    listed(stems)
                ))
            })?;
            let at = *by_label
                .entry(NameParts::of(label).parts)
                .or_insert_with(|| {
                    groups.push(ColumnGroup {
                        label: label.to_owned(),
                        columns: vec![None; stems.len()],
                    });
                    groups.len() - 1
                });
            if let Some(twin) = groups[at].columns[stem].replace(column.clone()) {
                return Err(bad(format!(
                    "{twin} and {column} would both be the {} of one group. Rename one of them.",
                    stems[stem]
                )));
            }
        }
        // A header that repeats is read as item, item_2, item_3.
        let has = |label: &str| groups.iter().position(|group| group.label == label);
        if let (Some(bare), None, Some(_)) = (has(""), has("1"), has("2")) {
            "1".clone_into(&mut groups[bare].label);
        }
        Ok(groups)
    }
}
