//! Several rows from one: for the pieces of a cell, or the values of a range.

use reins_script::limits::MOST_ROWS;
use reins_script::plan::{Range, Scope, Set};
use reins_script::{Formula, Function, Problem, Spelling, Type};

use crate::dialect::Expression;
use crate::frame::{Frame, FrameColumn};
use crate::rewrite::apply_rule;
use crate::writer::{Outcome, Writer};

impl Writer<'_> {
    /// A row for each item of a list, in a new scratch column; a row with no items stays.
    pub(super) fn explode(
        &mut self,
        frame: &mut Frame,
        items: Expression,
        kind: Type,
    ) -> Result<Formula, Problem> {
        let name = self.scratch_name(frame, "item");
        let storage_type = self
            .dialect
            .word(&format!("type.{}", crate::values::storage_type(kind)));
        self.emit(
            "explode",
            frame,
            &[self.name(&name), items, storage_type.into()],
            &[('n', &self.dialect.text(&name))],
        )?;
        frame.set(FrameColumn::computed(&name, Some(kind)));
        Ok(Formula::Column(name))
    }

    pub(super) fn pieces(
        &mut self,
        frame: &mut Frame,
        cell: &Formula,
        separator: &str,
    ) -> Result<Formula, Problem> {
        // Reins keeps an answer such as `Chat (Slack, Teams)` whole.
        let is_inside = apply_rule(
            r#"CONTAINS(REGEXEXTRACTALL(a, "\([^()]*\)", "()"), b)"#,
            &[cell.clone(), Formula::value(separator)],
        )?;
        self.stop(
            frame,
            &is_inside,
            &Scope::default(),
            "A separator stands inside brackets, and only Reins itself keeps such a piece whole.",
        )?;
        let arguments = [
            self.value(frame, cell, &Scope::default())?,
            self.text_constant(frame, separator)?,
        ];
        self.explode(
            frame,
            self.call(frame, "pieces", &arguments, None)?,
            Type::Text,
        )
    }

    pub(super) fn split_rows(
        &mut self,
        frame: &mut Frame,
        column: &str,
        separator: &str,
        only: Option<&Formula>,
    ) -> Outcome {
        let chosen = only
            .map(|only| {
                self.scratch_formula(frame, "chosen", only)
                    .map(Formula::Column)
            })
            .transpose()?;
        let cell = Formula::column(column).then(Function::Text, []);
        let piece = self.pieces(
            frame,
            &chosen
                .clone()
                .map_or(cell.clone(), |chosen| chosen.then(Function::If, [cell])),
            separator,
        )?;
        self.compute(
            frame,
            &[Set {
                only: chosen,
                ..Set::typed(column, piece)
            }],
            &Scope::default(),
        )?;
        frame.set(FrameColumn::as_typed(
            column,
            Type::Text,
            Spelling::default(),
        ));
        Ok(())
    }

    pub(super) fn range(&mut self, frame: &mut Frame, range: &Range) -> Outcome {
        let ends = [range.from.clone(), range.to.clone(), range.by.clone()];
        let span = range.unit.as_ref().map_or("(b - a)".to_owned(), |unit| {
            format!(r#"DATEDIF(a, b, "{unit}")"#)
        });
        // One more than can fit, since a month's end may fall short of its start's day.
        let count = Formula::column(self.scratch_formula(
            frame,
            "count",
            &apply_rule(&format!("MAX(INT({span} / c) + 2, 0)"), &ends)?,
        )?);
        self.stop(
            frame,
            &count
                .clone()
                .then(Function::Greater, [Formula::count(MOST_ROWS)]),
            &Scope::default(),
            "The range is too long.",
        )?;
        let count = self.expression(frame, &count)?;
        let index = self.explode(
            frame,
            self.call(frame, "sequence", &[count], None)?,
            Type::Integer,
        )?;
        let shifted = range.unit.as_ref().map_or("a + b * c".to_owned(), |unit| {
            format!(r#"DATEADD(a, b * c, "{unit}")"#)
        });
        let value = Formula::column(self.scratch_formula(
            frame,
            "value",
            &apply_rule(
                &shifted,
                &[range.from.clone(), range.by.clone(), index.clone()],
            )?,
        )?);
        let inside = apply_rule(
            "IF(c > 0, a <= b, a >= b)",
            &[value.clone(), range.to.clone(), range.by.clone()],
        )?;
        self.filter(
            frame,
            &apply_rule("a or COALESCE(b, 0) = 0", &[inside.clone(), index])?,
            &Scope::default(),
        )?;
        self.compute(
            frame,
            &[Set::new(&range.name, inside.then(Function::If, [value]))],
            &Scope::default(),
        )
    }
}
