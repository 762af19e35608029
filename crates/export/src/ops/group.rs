//! A row for each group.

use itertools::Itertools;
use reins_script::plan::{Scope, Set};
use reins_script::{Formula, Function, Problem, Type};

use crate::dialect::Expression;
use crate::frame::{Frame, FrameColumn};
use crate::over_rows::WindowScope;
use crate::rewrite::apply_rule;
use crate::writer::{Outcome, Writer};

impl Writer<'_> {
    pub(super) fn group(&mut self, frame: &mut Frame, by: &[String], values: &[Set]) -> Outcome {
        // Keys group by their meaning, and are shown as they were first typed.
        let (mut keys, mut sets) = (Vec::new(), Vec::new());
        for name in by {
            if frame
                .column(name)
                .is_ok_and(|held| held.spelling.is_some() && held.kind != Type::Text)
            {
                keys.push(self.scratch_formula(frame, "key", &Formula::column(name))?);
                sets.push(Set::new(
                    name,
                    Formula::column(name).then(Function::First, []),
                ));
            } else {
                keys.push(name.clone());
            }
        }
        sets.extend_from_slice(values);
        let (scope, mut summaries, mut results) = (Scope::new(&keys, &[]), Vec::new(), Vec::new());
        let mut over = WindowScope::new(&scope);
        for set in &sets {
            let picked = set.formula.picks_cell().and_then(|(function, name)| {
                Some((
                    function,
                    frame
                        .find(name)
                        .filter(|held| held.spelling.is_some())?
                        .clone(),
                ))
            });
            let formula = match &picked {
                Some((function, held)) => apply_rule(
                    &format!("{function}(IF(NOTBLANK(a), TEXT(a)))"),
                    &[Formula::column(&held.name)],
                )?,
                None => set.formula.clone(),
            };
            let mut collect = |writer: &mut Writer<'_>, frame: &mut Frame, value: Expression| {
                let held =
                    FrameColumn::computed(&writer.scratch_name(frame, "summary"), value.kind);
                summaries.push((held.clone(), value));
                // Known to the frame from here on, so that the formula around it can be typed.
                frame.set(held.clone());
                Ok(Formula::Column(held.name))
            };
            results.push((
                self.hoist(frame, &formula, &mut over, Some(&mut collect))?,
                picked,
            ));
        }
        // A summary that is a whole result gets its name at once.
        for (set, (formula, _)) in sets.iter().zip(&mut results) {
            if let Some((held, _)) = summaries
                .iter_mut()
                .find(|(held, _)| *formula == Formula::column(&held.name))
            {
                held.name.clone_from(&set.name);
                *formula = Formula::column(&set.name);
            }
        }
        self.summarise(frame, &keys, summaries)?;
        self.name_results(frame, &sets, results)?;
        self.keep(
            frame,
            &by.iter()
                .chain(values.iter().map(|set| &set.name))
                .cloned()
                .collect_vec(),
        )
    }

    /// Computes each result from the summaries. One that picked a cell keeps that column's spelling.
    fn name_results(
        &mut self,
        frame: &mut Frame,
        sets: &[Set],
        results: Vec<(Formula, Option<(Function, FrameColumn)>)>,
    ) -> Outcome {
        let mut renames = Vec::new();
        for (set, (formula, picked)) in sets.iter().zip(results) {
            let name = match formula {
                Formula::Column(name) if name == set.name => name,
                formula => self
                    .expression_as(frame, &formula, frame.kind(&formula)?.unwrap_or_default())
                    .and_then(|value| self.scratch(frame, "result", value))?,
            };
            let computed = FrameColumn {
                unit: set.unit,
                ..frame.column(&name)?.clone()
            };
            frame.set(FrameColumn {
                name: name.clone(),
                ..picked.map_or(computed, |(_, held)| held)
            });
            renames.push((name, set.name.clone()));
        }
        self.rename(frame, &renames)
    }

    fn summarise(
        &mut self,
        frame: &mut Frame,
        keys: &[String],
        mut summaries: Vec<(FrameColumn, Expression)>,
    ) -> Outcome {
        if summaries.is_empty() {
            let count = self.count_summary(frame, keys)?;
            summaries.push(count);
        }
        let value = |(held, value): &(FrameColumn, Expression)| {
            self.dialect.fill(
                "group.value",
                &[self.name(&held.name), value.clone(), self.text(&held.name)],
                &[],
            )
        };
        let values = summaries
            .iter()
            .map(value)
            .collect::<Result<Vec<_>, _>>()?
            .join(", ");
        self.emit(
            if keys.is_empty() {
                "group.whole"
            } else {
                "group"
            },
            frame,
            &[],
            &[('k', &self.name_list(keys)), ('v', &values)],
        )?;
        frame.columns.retain(|column| keys.contains(&column.name));
        frame
            .columns
            .extend(summaries.into_iter().map(|(held, _)| held));
        Ok(())
    }

    /// Something to summarise, for a grouping that asks for its keys alone.
    fn count_summary(
        &mut self,
        frame: &mut Frame,
        keys: &[String],
    ) -> Result<(FrameColumn, Expression), Problem> {
        let mut count = Expression::default();
        let mut collect = |_: &mut Writer<'_>, _: &mut Frame, value: Expression| {
            count = value;
            Ok(Formula::BLANK)
        };
        self.hoist(
            frame,
            &Formula::call(Function::Rows, []),
            &mut WindowScope::new(&Scope::new(keys, &[])),
            Some(&mut collect),
        )?;
        Ok((
            FrameColumn::computed(&self.scratch_name(frame, "rows"), count.kind),
            count,
        ))
    }
}
