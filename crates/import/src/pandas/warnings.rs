//! What pandas does to these tables that the code's author may not expect.

use itertools::Itertools;
use reins_script::steps::Survivor;
use reins_script::wording::counted;
use reins_script::{Formula, Function};

use super::formulas::{all_of, lit};
use super::frame::Frame;
use super::kind::Dtype;
use super::series::{Series, Shape};
use super::value::Val;
use super::{Interpreter, R};
use crate::flow::plain;
use crate::python::{Expr, Stmt};

/// Methods that give a changed copy, and are easily taken to change their table.
const COPYING: [&str; 12] = [
    "dropna",
    "fillna",
    "drop",
    "drop_duplicates",
    "rename",
    "replace",
    "sort_values",
    "astype",
    "strip",
    "round",
    "reset_index",
    "ffill",
];

impl Interpreter<'_> {
    /// Warns if any row meets the condition. `words` gets how many do, and some of their cells.
    fn warn_of_rows(
        &mut self,
        series: &Series,
        rows: &Formula,
        words: impl FnOnce(usize, String) -> String,
    ) -> R<()> {
        let rows = self.rows_where(&series.frame, rows)?;
        if !rows.is_empty() && Some(series.frame.node) != self.unit {
            let examples = self.examples(series, &rows)?;
            self.warn(words(rows.len(), examples));
        }
        Ok(())
    }

    pub(super) fn warn_of_blanks(&mut self, series: &Series, lost: &Formula, why: &str) -> R<()> {
        let name = plain(series.hint());
        self.warn_of_rows(series, lost, |count, examples| {
            format!(
                "This blanks {} of {name}, such as {examples}: {why}.",
                counted(count, "value")
            )
        })
    }

    pub(super) fn warn_of_rounding(
        &mut self,
        series: &Series,
        rounded: &Formula,
        places: i64,
    ) -> R<()> {
        let differs = fx!(
            "ABS(a - ROUND(b, c)) > 0.000000001",
            rounded,
            series.formula,
            lit(places)
        );
        self.warn_of_rows(series, &differs, |count, examples| {
            format!("Python rounds {}, such as {examples}, otherwise than a spreadsheet: a half goes to the even neighbour.", counted(count, "value"))
        })
    }

    pub(super) fn warn_of_cutting(&mut self, numbers: &Series) -> R<()> {
        let is_cut = fx!("ABS(a - ROUNDDOWN(a)) > 0.000000001", numbers.formula);
        self.warn_of_rows(numbers, &is_cut, |count, examples| {
            format!(
                "This cuts the fraction off {}, such as {examples}, and does not round.",
                counted(count, "value")
            )
        })
    }

    /// Rows that a comparison leaves out though they seem to meet it, or have nothing to compare.
    pub(super) fn warn_of_limit(
        &mut self,
        operator: &str,
        a: &Series,
        b: &Series,
        limit: &Val,
    ) -> R<()> {
        if matches!(limit, Val::Series(_)) || a.shape == Shape::Scalar {
            return Ok(());
        }
        match (operator, a.dtype(), &b.formula) {
            ("<=", Dtype::Moment, Formula::Value(reins_script::Value::Date(day))) => {
                let later = fx!(
                    r#"BETWEEN(DATEDIF(b, a, "seconds"), 1, 86399)"#,
                    a.formula,
                    b.formula
                );
                self.warn_of_rows(a, &later, |count, _| {
                    format!(
                        "{day} means its midnight, so this leaves out {} later on that day.",
                        counted(count, "row")
                    )
                })
            }
            ("==" | "!=", Dtype::Text, Formula::Value(text)) if !text.is_blank() => {
                let is_near = fx!("LOWER(TRIM(a)) = LOWER(b) and a <> b", a.formula, b.formula);
                self.warn_of_rows(a, &is_near, |_, examples| {
                    format!(
                        "To pandas, “{}” is not the same as {examples}.",
                        text.as_text()
                    )
                })
            }
            ("<" | "<=" | ">" | ">=", ..) => match a.missing() {
                Ok(missing) => self.warn_of_rows(a, &missing, |count, _| {
                    format!(
                        "To pandas, this comparison is false for {} with no {}.",
                        counted(count, "row"),
                        plain(a.hint())
                    )
                }),
                Err(_) => Ok(()),
            },
            _ => Ok(()),
        }
    }

    pub(super) fn warn_of_absent_names(&mut self, frame: &Frame, mapper: &Val) {
        let Val::Dict(pairs) = mapper else { return };
        for (old, _) in pairs.borrow().iter() {
            if let Ok(label) = old.label()
                && self.find(frame, &label).is_none()
            {
                self.warn(format!(
                    "There is no column {} to rename, and pandas passes over that.",
                    plain(&label)
                ));
            }
        }
    }

    pub(super) fn warn_of_overwriting(&mut self, frame: &Frame, label: &str, new: &Series) {
        if self.find(frame, label).is_some()
            && matches!(new.formula, Formula::Value(_))
            && self.flow.height(frame.node) > 1
        {
            self.warn(format!(
                "This puts one value in every row of {}.",
                plain(label)
            ));
        }
    }

    pub(super) fn warn_of_duplicates(
        &mut self,
        frame: &Frame,
        keys: &[Series],
        keep: Survivor,
        kept: &Frame,
    ) -> R<()> {
        let missing = keys.iter().map(Series::missing).collect::<R<Vec<_>>>();
        let blanks = self
            .rows_where(frame, &missing.map_or(lit(false), all_of))?
            .len();
        if blanks > 1
            && keep != Survivor::None
            && self.flow.height(kept.node) < self.flow.height(frame.node)
        {
            let names = reins_script::wording::listed(keys.iter().map(|key| plain(key.hint())));
            self.warn(format!(
                "The {} with no {names} count as duplicates of one another, so only one stays.",
                counted(blanks, "row")
            ));
        }
        Ok(())
    }

    pub(super) fn warn_of_matches(&mut self, text: &Series, pattern: &regex::Regex) -> R<()> {
        let cells = self.cells(text)?;
        let differs = |row: &usize| {
            !pattern
                .find_iter(&cells.cell(*row))
                .map(|it| it.as_str())
                .all_equal()
        };
        let rows = (0..cells.len()).filter(differs).collect_vec();
        if !rows.is_empty() {
            let examples = self.examples(text, &rows)?;
            self.warn(format!(
                "The pattern fits more than once in {examples}, and pandas takes the first."
            ));
        }
        Ok(())
    }

    /// Texts that are digits go by the alphabet.
    pub(super) fn warn_of_text_order(&mut self, text: &Series) -> R<()> {
        if *text.dtype() != Dtype::Text
            || self.any_row(
                &text.frame,
                &fx!("NOTBLANK(a) and NOT(ISNUMBER(a))", text.formula),
            )?
        {
            return Ok(());
        }
        let lengths = self.evaluate(&text.frame, &text.formula.clone().then(Function::Len, []))?;
        if !lengths
            .values()
            .iter()
            .filter(|it| !it.is_blank())
            .all_equal()
        {
            self.warn(format!(
                "{} holds text here, so 10 comes before 9.",
                plain(text.hint())
            ));
        }
        Ok(())
    }

    pub(super) fn warn_of_lost_result(&mut self, statement: &Stmt) {
        if let Stmt::Expr(expr @ Expr::Call(callee, _)) = statement
            && let Expr::Attribute(_, method) = &**callee
            && COPYING.contains(&method.as_str())
            && matches!(
                expr.root().and_then(|name| self.variable(name)),
                Some(Val::Frame(_) | Val::Series(_))
            )
        {
            self.warn(format!(
                "This changes nothing, because the result of {method} is not assigned."
            ));
        }
    }
}
