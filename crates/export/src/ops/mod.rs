//! The plan's primitives as statements.

mod combine;
mod compute;
mod explode;
mod group;
mod remembered;
mod reshape;

use reins_script::Place;
use reins_script::plan::{Op, Plan, Scope, TotalRows};
use reins_script::spelling::DecimalMark;
use reins_script::{Formula, Function, Problem, Spelling, Type, Unit};

use crate::dialect::refusal;
use crate::frame::{Frame, FrameColumn};
use crate::writer::{Outcome, Writer};

impl Writer<'_> {
    /// Carries out the plan in a variable, and gives its columns the types that the data decided.
    pub fn result(&mut self, plan: &Plan, variable: String) -> Result<Frame, Problem> {
        let mut frame = self.plan(plan, variable)?;
        for column in &mut frame.columns {
            let seen = self
                .seen
                .into_iter()
                .flatten()
                .find(|seen| seen.name == column.name && seen.kind.is_some());
            if let (Some(seen), Some(_)) = (seen, column.spelling) {
                *column = FrameColumn {
                    order: column.order.clone(),
                    ..FrameColumn::from_input(seen)
                };
            }
        }
        Ok(frame)
    }

    /// Carries out a plan whose result serves another.
    pub fn side(&mut self, plan: &Plan) -> Result<Frame, Problem> {
        let variable = self.variable("other");
        self.plan(plan, variable)
    }

    fn plan(&mut self, plan: &Plan, variable: String) -> Result<Frame, Problem> {
        // The sides go first: they may read the table that this plan is about to change in place.
        let mut sides = Vec::new();
        for op in &plan.ops {
            let plans = op.access().sides;
            sides.push(
                plans
                    .iter()
                    .map(|plan| self.side(plan))
                    .collect::<Result<Vec<_>, _>>()?,
            );
        }
        let mut frame = match plan
            .from
            .as_ref()
            .and_then(|table| self.tables.get(table))
            .cloned()
        {
            Some(source) => self.copy(&source, variable)?,
            None => Frame {
                name: variable,
                ..Frame::default()
            },
        };
        for (op, sides) in plan.ops.iter().zip(sides) {
            self.combines_rows |= op.combines_rows();
            self.op(&mut frame, op, sides)?;
            self.drop_scratch(&mut frame)?;
            self.check_names(&frame)?;
        }
        Ok(frame)
    }

    fn op(&mut self, frame: &mut Frame, op: &Op, sides: Vec<Frame>) -> Outcome {
        match op {
            Op::Keep(names) => self.keep(frame, names),
            Op::Drop(names) => self.drop(frame, names),
            Op::Rename(pairs) => self.rename(frame, pairs),
            Op::Move { columns, place } => self.place(frame, columns, place),
            Op::Compute { sets, scope } => self.compute(frame, sets, scope),
            Op::Recode {
                column,
                pairs,
                unlisted,
                only,
            } => self.recode(frame, column, pairs, *unlisted, only.as_ref()),
            // The remembered columns hold the spelling that this settles.
            Op::Interpret { column, .. } => self.as_text(frame, column, |_| true),
            Op::Order { column, values } => frame.column(column).cloned().map(|held| {
                frame.set(FrameColumn {
                    order: values.clone(),
                    ..held
                })
            }),
            Op::Filter { condition, scope } => self.filter(frame, condition, scope),
            Op::Dedupe {
                columns,
                blank_keys,
            } => self.dedupe(frame, columns, *blank_keys),
            Op::Sort(keys) => self.sort(frame, keys),
            Op::Totals(TotalRows::Count | TotalRows::Mark) => Ok(()),
            Op::Totals(TotalRows::LeaveOut) => Err(refusal(
                "it cannot find rows of totals. Remove them by their labels, with a filter",
            )),
            Op::Stop(stop) => self.stop(
                frame,
                &stop.condition,
                &Scope::default(),
                &format!("{}. {}", stop.expected, stop.remedy),
            ),
            Op::ExpectOne(condition) => self.expect_one(frame, condition),
            Op::Edit { .. } => Err(refusal(
                "it takes hand edits only once they have run, and to at most 200 rows. Download the edited table, and export the steps after it",
            )),
            Op::Identity(_) => Err(refusal(
                "it cannot tell which rows were one row. Combine them by a key",
            )),
            Op::Rows(count) => self.emit("rows", frame, &[count.to_string().into()], &[]),
            Op::Group { by, values } => self.group(frame, by, values),
            Op::Pivot {
                rows,
                column,
                value,
                empty,
                sorted,
            } => self.pivot(frame, (rows, column), value, empty, *sorted),
            Op::Unpivot {
                columns,
                name,
                value,
            } => self.unpivot(frame, columns, name, value),
            Op::Explode {
                column,
                separator,
                only,
            } => self.split_rows(frame, column, separator, only.as_ref()),
            Op::Range(range) => self.range(frame, range),
            Op::Transpose { bare } => self.transpose(frame, *bare),
            Op::Indicators { column, separator } => self.indicators(frame, column, separator),
            Op::Header(row) => self.header(frame, *row),
            Op::DropWhere(tests) => self.drop_where(frame, tests),
            Op::SortColumns {
                columns,
                row,
                descending,
            } => self.sort_columns(frame, columns, *row, *descending),
            Op::Join(join) => sides
                .into_iter()
                .try_for_each(|right| self.join(frame, right, join)),
            Op::Append(_) => sides
                .into_iter()
                .try_for_each(|part| self.append(frame, part)),
            Op::Reconcile(_)
            | Op::Test { .. }
            | Op::FuzzyJoin(_)
            | Op::FuzzyDedupe { .. }
            | Op::Entities(_)
            | Op::Rewrite { .. }
            | Op::SplitName { .. }
            | Op::Categorise(_) => Err(refusal(
                "it has no such step. Run that step in Reins, and export the steps after it",
            )),
        }
    }

    fn expect_one(&mut self, frame: &Frame, condition: &Formula) -> Outcome {
        let variable = self.variable("found");
        let mut found = self.copy(frame, variable)?;
        self.filter(&mut found, condition, &Scope::default())?;
        self.emit(
            "expect",
            &found,
            &[
                "1".to_owned().into(),
                self.text(&format!("The step expects one row where {condition}.")),
            ],
            &[],
        )
    }

    fn dedupe(&mut self, frame: &mut Frame, columns: &[String], blank_keys: bool) -> Outcome {
        let no_key = Formula::all(
            columns
                .iter()
                .map(|name| Formula::column(name).then(Function::IsBlank, [])),
        );
        let is_first = Formula::call(Function::Row, []).then(Function::Equal, [Formula::count(1)]);
        self.filter(
            frame,
            &Formula::any(
                [is_first]
                    .into_iter()
                    .chain((!blank_keys).then_some(no_key)),
            ),
            &Scope::new(columns, &[]),
        )
    }

    fn place(&mut self, frame: &mut Frame, columns: &[String], place: &Place) -> Outcome {
        let names = frame.names();
        let arranged = place.arrange(names.iter().map(String::as_str), columns);
        self.arrange(
            frame,
            &arranged.into_iter().map(str::to_owned).collect::<Vec<_>>(),
        )
    }

    /// Holds the columns as text in one spelling, so that their cells can share a column.
    fn unify_as_text(
        &mut self,
        frame: &mut Frame,
        names: &[String],
        others: &[FrameColumn],
    ) -> Result<FrameColumn, Problem> {
        let all: Vec<FrameColumn> = names
            .iter()
            .filter_map(|name| frame.find(name))
            .chain(others)
            .cloned()
            .collect();
        let kind = all
            .iter()
            .map(|held| held.kind)
            .reduce(Type::unify)
            .unwrap_or_default();
        let spellings: Vec<_> = all
            .iter()
            .filter(|held| held.kind != Type::Text)
            .map(|held| held.spelling.unwrap_or_default())
            .collect();
        let in_unit = spellings.iter().find(|spelling| spelling.unit.is_some());
        let is_comma = |spelling: &Spelling| spelling.decimal_mark == Some(DecimalMark::Comma);
        if let Some(typed) = in_unit.filter(|_| kind != Type::Text) {
            let fits = |held: &FrameColumn| {
                let own = held.spelling.unwrap_or_default();
                let is_alike = own
                    .unit
                    .or(held.unit)
                    .map_or(!typed.unit.is_some_and(Unit::is_written), |unit| {
                        Some(unit) == typed.unit
                    });
                is_alike
                    && is_comma(&own) == is_comma(typed)
                    && (own.unit.is_none() || own.negative_credits == typed.negative_credits)
            };
            if !all.iter().all(fits) {
                return Err(refusal(
                    "it cannot put amounts that are written in different ways in one column. Convert them to numbers first",
                ));
            }
        }
        let shared = spellings
            .first()
            .copied()
            .filter(|first| spellings.iter().all(|spelling| spelling == first))
            .or(in_unit.copied().filter(|_| kind != Type::Text))
            .unwrap_or_default();
        for name in names {
            self.as_text(frame, name, |own| {
                if kind == Type::Text {
                    own.decimal_mark.is_none()
                } else {
                    *own == shared
                }
            })?;
        }
        let order = all
            .iter()
            .map(|held| held.order.clone())
            .find(|order| !order.is_empty())
            .unwrap_or_default();
        Ok(FrameColumn {
            order,
            ..FrameColumn::as_typed(names.first().map_or("", String::as_str), kind, shared)
        })
    }
}
