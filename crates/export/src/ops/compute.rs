//! Primitives that write cells.

use itertools::Itertools;
use reins_script::plan::{Scope, Set};
use reins_script::spelling::DecimalMark;
use reins_script::steps::Unlisted;
use reins_script::{Formula, Function, Problem, Type};

use crate::dialect::{Expression, refusal};
use crate::frame::{Frame, FrameColumn};
use crate::over_rows::WindowScope;
use crate::rewrite::apply_rule;
use crate::writer::{Outcome, Writer};

impl Writer<'_> {
    pub(super) fn compute(&mut self, frame: &mut Frame, sets: &[Set], scope: &Scope) -> Outcome {
        let mut over = WindowScope::new(scope);
        let mut waiting = Vec::new();
        for (index, set) in sets.iter().enumerate() {
            let (held, value) = self.compute_cells(frame, set, &mut over)?;
            let reads = |formula: &Formula| formula.columns().contains(&set.name.as_str());
            let mut later = sets[index + 1..].iter().flat_map(|later| {
                [&later.formula]
                    .into_iter()
                    .chain(&later.only)
                    .chain(&scope.per)
            });
            // Every formula must see the columns as they were.
            if frame.find(&set.name).is_some() && later.any(reads) {
                waiting.push((held, self.scratch(frame, "new", value)?));
            } else {
                self.assign(frame, held, value)?;
            }
        }
        waiting.into_iter().try_for_each(|(held, scratch)| {
            self.assign(frame, held, self.reference(frame, &scratch)?)
        })
    }

    fn compute_cells(
        &mut self,
        frame: &mut Frame,
        set: &Set,
        over: &mut WindowScope<'_>,
    ) -> Result<(FrameColumn, Expression), Problem> {
        if let (Formula::Column(source), None, false) = (&set.formula, &set.only, set.typed) {
            return Ok((
                FrameColumn {
                    name: set.name.clone(),
                    ..frame.column(source)?.clone()
                },
                self.reference(frame, source)?,
            ));
        }
        let formula = self.hoist(frame, &set.formula, over, None)?;
        let only = set
            .only
            .as_ref()
            .map(|only| self.hoist(frame, only, &mut WindowScope::new(&Scope::default()), None))
            .transpose()?;
        let Some(old) = frame
            .find(&set.name)
            .cloned()
            .filter(|_| only.is_some() || set.typed)
        else {
            let formula = only.map_or(formula.clone(), |only| only.then(Function::If, [formula]));
            let value =
                self.expression_as(frame, &formula, frame.kind(&formula)?.unwrap_or_default())?;
            let value = if value.kind == Some(Type::Decimal) {
                self.call(frame, "exact", std::slice::from_ref(&value), value.kind)?
            } else {
                value
            };
            return Ok((
                FrameColumn {
                    unit: set.unit,
                    ..FrameColumn::computed(&set.name, value.kind)
                },
                value,
            ));
        };
        let has_commas = old
            .spelling
            .is_some_and(|spelling| spelling.decimal_mark == Some(DecimalMark::Comma));
        if !set.typed && old.unit.is_some_and(|unit| has_commas || unit.is_written()) {
            return Err(refusal(format!(
                "it cannot write computed values among the amounts of {}. Convert them to numbers first",
                set.name
            )));
        }
        // Cells that stay keep their spelling, so the new ones join them as text.
        self.as_text(frame, &set.name, |spelling| {
            set.typed || spelling.decimal_mark != Some(DecimalMark::Comma)
        })?;
        let kind = if set.typed {
            old.kind
        } else {
            frame
                .kind(&formula)?
                .map_or(old.kind, |kind| kind.unify(old.kind))
        };
        let new = if set.typed
            || !matches!(&formula, Formula::Column(name) if frame.column(name)?.spelling.is_some())
        {
            formula
        } else {
            self.expression(frame, &formula)
                .and_then(|value| self.scratch(frame, "value", value))
                .map(Formula::Column)?
        };
        let (new, kept) = (
            new.then(Function::Text, []),
            Formula::column(&set.name).then(Function::Text, []),
        );
        let value = self.expression_as(
            frame,
            &only.map_or(new.clone(), |only| only.then(Function::If, [new, kept])),
            Type::Text,
        )?;
        Ok((
            FrameColumn {
                kind,
                ..frame.column(&set.name)?.clone()
            },
            value,
        ))
    }

    pub(super) fn recode(
        &mut self,
        frame: &mut Frame,
        name: &str,
        pairs: &[(String, String)],
        unlisted: Unlisted,
        only: Option<&Formula>,
    ) -> Outcome {
        let pair = |(from, to): &(String, String)| {
            self.dialect
                .fill("lookup.pair", &[self.text(from), self.text(to)], &[])
        };
        let mapping: Vec<String> = pairs
            .iter()
            .unique_by(|(from, _)| from)
            .map(pair)
            .collect::<Result<_, _>>()?;
        let cell = Formula::column(name).then(Function::Text, []);
        let key = [
            self.expression(frame, &cell)?,
            self.text_constant(frame, "")?,
        ];
        let found = self.call(
            frame,
            "lookup",
            &[
                self.call(frame, "COALESCE", &key, None)?,
                mapping.join(", ").into(),
            ],
            Some(Type::Text),
        )?;
        // An empty text is a listed value that becomes blank; a null is one that is not listed.
        let parts = [
            Formula::column(self.scratch(frame, "recoded", found)?),
            cell,
            only.cloned().unwrap_or(Formula::value(true)),
        ];
        if unlisted == Unlisted::Stop {
            self.stop(
                frame,
                &apply_rule("c and ISBLANK(a) and NOTBLANK(b)", &parts)?,
                &Scope::default(),
                &format!("The recoding of {name} does not list every value."),
            )?;
        }
        let recoded = apply_rule(
            if unlisted == Unlisted::Blank {
                "CONCAT(a)"
            } else {
                "CONCAT(COALESCE(a, b))"
            },
            &parts,
        )?;
        self.compute(
            frame,
            &[Set {
                only: only.cloned(),
                ..Set::typed(name, recoded)
            }],
            &Scope::default(),
        )
    }
}
