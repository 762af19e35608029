//! Primitives whose columns or tables depend on the data. The code is written for what the data
//! gave when the script last ran, and stops if other data would give something else.

use itertools::Itertools;
use reins_script::plan::{Plan, Scope, Set, numbered_column};
use reins_script::{Formula, Function, Problem, Type};

use crate::dialect::refusal;
use crate::frame::Frame;
use crate::rewrite::apply_rule;
use crate::writer::{Outcome, Writer};

fn texts(values: &[&str]) -> Vec<Formula> {
    values.iter().map(|value| Formula::value(*value)).collect()
}

impl Writer<'_> {
    fn seen_names(&self) -> Result<Vec<String>, Problem> {
        let seen = self.seen.ok_or_else(|| {
            refusal("its columns depend on the data. Name the script's files too")
        })?;
        Ok(seen.iter().map(|column| column.name.clone()).collect())
    }

    fn stop_if_changed(&mut self, frame: &mut Frame, condition: &Formula, what: &str) -> Outcome {
        let message = format!(
            "{what} since this code was exported. Export the script again with these files."
        );
        self.stop(frame, condition, &Scope::default(), &message)
    }

    pub(super) fn header(&mut self, frame: &mut Frame, row: usize) -> Outcome {
        let pairs: Vec<(String, String)> =
            frame.names().into_iter().zip(self.seen_names()?).collect();
        let number = Formula::column(self.scratch_formula(
            frame,
            "number",
            &Formula::call(Function::Row, []),
        )?);
        // A repeated name has had a number added to it.
        let differs = |(index, (old, new)): (usize, &(String, String))| {
            let names = [
                Formula::column(old),
                Formula::value(new.as_str()),
                Formula::value(numbered_column(index + 1).as_str()),
            ];
            apply_rule(
                r#"COALESCE(STRIP(a), c) <> b and COALESCE(STRIP(a), c) <> REGEXREPLACE(b, "_\d+$", "")"#,
                &names,
            )
        };
        let differs = Formula::any(
            pairs
                .iter()
                .enumerate()
                .map(differs)
                .collect::<Result<Vec<_>, _>>()?,
        );
        self.stop_if_changed(
            frame,
            &Formula::all([
                number.clone().then(Function::Equal, [Formula::count(row)]),
                differs,
            ]),
            "The header has changed",
        )?;
        self.filter(
            frame,
            &number.then(Function::Greater, [Formula::count(row)]),
            &Scope::default(),
        )?;
        self.drop_scratch(frame)?;
        self.rename(frame, &pairs)
    }

    pub(super) fn drop_where(&mut self, frame: &mut Frame, tests: &[(String, Formula)]) -> Outcome {
        let kept = self.seen_names()?;
        let surprise = tests.iter().map(|(name, test)| {
            if kept.contains(name) {
                test.clone()
            } else {
                test.clone().fails()
            }
        });
        self.stop_if_changed(
            frame,
            &Formula::any(surprise),
            "Which columns have too many blanks has changed",
        )?;
        self.drop(
            frame,
            &tests
                .iter()
                .map(|(name, _)| name.clone())
                .filter(|name| !kept.contains(name))
                .collect_vec(),
        )
    }

    pub(super) fn sort_columns(
        &mut self,
        frame: &mut Frame,
        columns: &[String],
        row: usize,
        descending: bool,
    ) -> Outcome {
        let order = self.seen_names()?;
        let rule = if descending {
            "a < b or ISBLANK(a) and NOTBLANK(b)"
        } else {
            "a > b or ISBLANK(a) and NOTBLANK(b)"
        };
        let neighbours = order
            .iter()
            .filter(|name| columns.contains(name))
            .map(Formula::column)
            .tuple_windows();
        let out_of_order = neighbours
            .map(|(a, b)| apply_rule(rule, &[a, b]))
            .collect::<Result<Vec<_>, _>>()?;
        let in_row = Formula::call(Function::Row, []).then(Function::Equal, [Formula::count(row)]);
        self.stop_if_changed(
            frame,
            &Formula::all([in_row, Formula::any(out_of_order)]),
            "The order of the columns has changed",
        )?;
        self.drop_scratch(frame)?;
        self.arrange(frame, &order)
    }

    pub(super) fn indicators(
        &mut self,
        frame: &mut Frame,
        column: &str,
        separator: &str,
    ) -> Outcome {
        let names = self
            .seen_names()?
            .split_off(frame.columns.len().min(self.seen.map_or(0, <[_]>::len)));
        let answers: Vec<&str> = names
            .iter()
            .map(|name| name.get(column.len() + 1..).unwrap_or_default())
            .collect();
        let number = self.scratch_formula(frame, "number", &Formula::call(Function::Row, []))?;
        let piece = self.pieces(
            frame,
            &Formula::column(column).then(Function::Text, []),
            separator,
        )?;
        let is_new = Formula::all([
            piece.clone().then(Function::NotBlank, []),
            piece.clone().then(Function::NotIn, texts(&answers)),
        ]);
        self.stop_if_changed(frame, &is_new, &format!("{column} has gained an answer"))?;
        let chose = |(name, answer): (&String, &&str)| {
            Ok(Set::new(
                name,
                apply_rule(
                    "IF(NOTBLANK(a), ANY(a = b))",
                    &[piece.clone(), Formula::value(*answer)],
                )?,
            ))
        };
        let per_row = Scope::new(&[number], &[]);
        self.compute(
            frame,
            &names
                .iter()
                .zip(&answers)
                .map(chose)
                .collect::<Result<Vec<_>, Problem>>()?,
            &per_row,
        )?;
        self.filter(frame, &apply_rule("ROW() = 1", &[])?, &per_row)
    }

    pub fn divide<'n>(
        &mut self,
        plan: &Plan,
        column: &str,
        family: &str,
        members: impl Iterator<Item = &'n str>,
    ) -> Result<Vec<(String, Frame)>, Problem> {
        let members: Vec<(&str, &str)> = members
            .filter_map(|name| Some((name, name.strip_prefix(family)?.strip_prefix('_')?)))
            .collect();
        if members.is_empty() {
            return Err(refusal(
                "its tables depend on the data. Name the script's files too",
            ));
        }
        let mut whole = self.side(plan)?;
        let cell = if whole.column(column)?.kind == Type::Text {
            "a"
        } else {
            "IF(NOTBLANK(a), TEXT(a))"
        };
        let label = apply_rule(
            &format!(r#"COALESCE({cell}, "blank")"#),
            &[Formula::column(column)],
        )?;
        let labels: Vec<&str> = members.iter().map(|(_, label)| *label).collect();
        self.stop_if_changed(
            &mut whole,
            &label.clone().then(Function::NotIn, texts(&labels)),
            &format!("{column} has gained a value"),
        )?;
        let mut parts = Vec::new();
        for (name, value) in members {
            let variable = self.variable(name);
            let mut part = self.copy(&whole, variable)?;
            self.filter(
                &mut part,
                &label.clone().then(Function::Equal, [Formula::value(value)]),
                &Scope::default(),
            )?;
            self.drop_scratch(&mut part)?;
            parts.push((name.to_owned(), part));
        }
        Ok(parts)
    }
}
