//! Joins and appends.

use itertools::Itertools;
use reins_script::plan::{Join, Scope, Set};
use reins_script::steps::{JoinKind, Matches, renamed_in};
use reins_script::{Formula, Function, Problem, Type};

use crate::frame::Frame;
use crate::rewrite::apply_rule;
use crate::writer::{Outcome, Writer};

type Keys = Vec<(String, String)>;

impl Writer<'_> {
    pub(super) fn append(&mut self, frame: &mut Frame, mut part: Frame) -> Outcome {
        let mut columns = Vec::new();
        for held in part.columns.clone() {
            let name = std::slice::from_ref(&held.name);
            columns.push(match frame.find(&held.name).cloned() {
                Some(own) if own.kind == held.kind && own.spelling == held.spelling => own,
                Some(own) => self
                    .unify_as_text(&mut part, name, &[own])
                    .and_then(|_| self.unify_as_text(frame, name, std::slice::from_ref(&held)))?,
                None => held,
            });
        }
        columns.into_iter().for_each(|held| frame.set(held));
        self.emit("append", frame, &[], &[('u', &part.name)])
    }

    /// The join that every target has. The sides share no names.
    pub(super) fn plain_join(
        &mut self,
        frame: &mut Frame,
        right: &Frame,
        keys: &[(String, String)],
        kind: &str,
    ) -> Outcome {
        let key = |(own, other): &(String, String)| {
            self.dialect
                .fill("join.key", &[self.name(own), self.name(other)], &[])
        };
        let keys = keys
            .iter()
            .map(key)
            .collect::<Result<Vec<_>, _>>()?
            .join(&self.dialect.word("join.separator"));
        let keys = if keys.is_empty() {
            self.dialect.word("join.none")
        } else {
            keys
        };
        let filters = ["semi", "anti"].contains(&kind);
        if !filters {
            frame.columns.extend(right.columns.iter().cloned());
            frame.scratch.extend(right.scratch.iter().cloned());
        }
        let letters = [
            ('u', right.name.as_str()),
            ('k', &keys),
            ('j', &self.dialect.word(&format!("join.{kind}"))),
        ];
        self.emit(
            if filters { "join.filter" } else { "join" },
            frame,
            &[],
            &letters,
        )
    }

    /// Columns that compare as the keys do: as values if they are of a kind, and else as text.
    fn key_columns(
        &mut self,
        frame: &mut Frame,
        right: &mut Frame,
        keys: &[(String, String)],
    ) -> Result<Keys, Problem> {
        let mut columns = Vec::new();
        for (own, other) in keys {
            let kind = frame.column(own)?.kind.unify(right.column(other)?.kind);
            let mut column = |side: &mut Frame, name: &str, hint: &str| {
                if side.column(name)?.kind == Type::Text {
                    return Ok(name.to_owned());
                }
                let cell = if kind == Type::Text {
                    Formula::column(name).then(Function::Text, [])
                } else {
                    Formula::column(name)
                };
                self.expression_as(side, &cell, kind)
                    .and_then(|value| self.scratch(side, hint, value))
            };
            columns.push((
                column(frame, own, "key")?,
                column(right, other, "other_key")?,
            ));
        }
        Ok(columns)
    }

    pub(super) fn join(&mut self, frame: &mut Frame, mut right: Frame, join: &Join) -> Outcome {
        let spare: Keys = join
            .keys
            .iter()
            .map(|(_, other)| other)
            .unique()
            .map(|other| (other.clone(), self.scratch_name(&mut right, "other")))
            .collect();
        self.rename(&mut right, &spare)?;
        let pairs: Keys = join
            .keys
            .iter()
            .map(|(own, other)| (own.clone(), renamed_in(&spare, other)))
            .collect();
        let mut keys = self.key_columns(frame, &mut right, &pairs)?;
        let row = Formula::call(Function::Row, []);
        let keeps_right = matches!(join.kind, JoinKind::Right | JoinKind::Full);
        let is_plain = join.condition.is_none()
            && (join.matches == Matches::All
                || !keeps_right && join.matches == Matches::First && !keys.is_empty());
        let number = (!is_plain || join.kind == JoinKind::Right)
            .then(|| self.scratch_formula(frame, "number", &row))
            .transpose()?;
        let other_number = (!is_plain || keeps_right)
            .then(|| self.scratch_formula(&mut right, "other_number", &row))
            .transpose()?;
        if let (Some(number), Some(other_number), false) = (&number, &other_number, is_plain) {
            keys =
                self.join_through_pairs(frame, &mut right, &keys, join, (number, other_number))?;
        } else if join.matches == Matches::First {
            let per: Vec<String> = keys.iter().map(|(_, other)| other.clone()).collect();
            self.filter(
                &mut right,
                &apply_rule("ROW() = 1", &[])?,
                &Scope::new(&per, &[]),
            )?;
        }
        let kind = match join.kind {
            JoinKind::Left => "left",
            JoinKind::Inner | JoinKind::Cross => "inner",
            JoinKind::Full | JoinKind::Right => "full",
            JoinKind::Semi => "semi",
            JoinKind::Anti => "anti",
        };
        self.plain_join(frame, &right, &keys, kind)?;
        if let (JoinKind::Right, Some(other_number)) = (join.kind, &other_number) {
            self.filter(
                frame,
                &Formula::column(other_number).then(Function::NotBlank, []),
                &Scope::default(),
            )?;
        }
        for (own, other) in pairs.iter().filter(|_| keeps_right) {
            let held = self.unify_as_text(frame, &[own.clone(), other.clone()], &[])?;
            let either = apply_rule(
                "COALESCE(TEXT(a), TEXT(b))",
                &[Formula::column(own), Formula::column(other)],
            )?;
            self.expression(frame, &either)
                .and_then(|value| self.assign(frame, held, value))?;
        }
        Ok(())
    }

    /// Finds the pairs of rows that match, and gives the right side each pair's left row as its key.
    fn join_through_pairs(
        &mut self,
        frame: &Frame,
        right: &mut Frame,
        keys: &[(String, String)],
        join: &Join,
        (number, other_number): (&String, &String),
    ) -> Result<Keys, Problem> {
        let variable = self.variable("pairs");
        let mut pairs = self.copy(frame, variable)?;
        self.plain_join(&mut pairs, right, keys, "inner")?;
        if let Some(condition) = &join.condition {
            self.filter(&mut pairs, condition, &Scope::default())?;
        }
        let per = Scope::new(std::slice::from_ref(number), &[]);
        match join.matches {
            _ if matches!(join.kind, JoinKind::Semi | JoinKind::Anti) => {}
            Matches::All => {}
            Matches::First => self.filter(&mut pairs, &apply_rule("ROW() = 1", &[])?, &per)?,
            Matches::Stop => self.stop(
                &mut pairs,
                &apply_rule("ROWS() > 1", &[])?,
                &per,
                "The step expects one match for each row, but a row has several.",
            )?,
        }
        let (of_left, of_right) = (
            self.scratch_name(right, "pair_left"),
            self.scratch_name(right, "pair_right"),
        );
        self.compute(
            &mut pairs,
            &[
                Set::new(&of_left, Formula::column(number)),
                Set::new(&of_right, Formula::column(other_number)),
            ],
            &Scope::default(),
        )?;
        self.keep(&mut pairs, &[of_left.clone(), of_right.clone()])?;
        pairs.scratch.clear();
        self.plain_join(right, &pairs, &[(other_number.clone(), of_right)], "left")?;
        Ok(vec![(number.clone(), of_left)])
    }
}
