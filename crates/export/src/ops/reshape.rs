//! Primitives that change what a row stands for.

use itertools::Itertools;
use reins_script::plan::{Range, Scope, Set};
use reins_script::{Formula, Problem, SortKey, Spelling, Type};

use crate::dialect::Expression;
use crate::expression::applied;
use crate::frame::{Frame, Held};
use crate::over_rows::Over;
use crate::writer::{Writer, Written};

const MOST_ROWS: usize = 200_000_000;

impl Writer<'_> {
    pub(super) fn group(&mut self, frame: &mut Frame, by: &[String], values: &[Set]) -> Written {
        // Keys group by their meaning, and are shown as they were first typed.
        let (mut keys, mut sets) = (Vec::new(), Vec::new());
        for name in by {
            if frame
                .column(name)
                .is_ok_and(|held| held.spelling.is_some() && held.kind != Type::Text)
            {
                keys.push(self.scratch_formula(frame, "key", &Formula::column(name))?);
                sets.push(Set::new(name, Formula::column(name).then("FIRST", [])));
            } else {
                keys.push(name.clone());
            }
        }
        sets.extend_from_slice(values);
        let (scope, mut summaries, mut results) = (Scope::new(&keys, &[]), Vec::new(), Vec::new());
        let mut over = Over::new(&scope);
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
                Some((function, held)) => applied(
                    &format!("{function}(IF(NOTBLANK(a), TEXT(a)))"),
                    &[Formula::column(&held.name)],
                )?,
                None => set.formula.clone(),
            };
            let mut collect = |writer: &mut Writer<'_>, frame: &mut Frame, value: Expression| {
                let held = Held::computed(&writer.scratch_name(frame, "summary"), value.kind);
                summaries.push((held.clone(), value));
                // Known to the frame from here on, so that the formula around it can be typed.
                frame.set(held.clone());
                Ok(Formula::Column(held.name))
            };
            results.push((
                self.hoisted(frame, &formula, &mut over, Some(&mut collect))?,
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
        let mut renames = Vec::new();
        for (set, (formula, picked)) in sets.iter().zip(results) {
            let name = match formula {
                Formula::Column(name) if name == set.name => name,
                formula => self
                    .typed(frame, &formula, frame.kind(&formula)?.unwrap_or_default())
                    .and_then(|value| self.scratch(frame, "result", value))?,
            };
            if let Some((_, held)) = picked {
                frame.set(Held {
                    name: name.clone(),
                    ..held
                });
            }
            renames.push((name, set.name.clone()));
        }
        self.rename(frame, &renames)?;
        self.keep(
            frame,
            &by.iter()
                .chain(values.iter().map(|set| &set.name))
                .cloned()
                .collect_vec(),
        )
    }

    fn summarise(
        &mut self,
        frame: &mut Frame,
        keys: &[String],
        mut summaries: Vec<(Held, Expression)>,
    ) -> Written {
        if summaries.is_empty() {
            let count = self.hoisted_count(frame, keys)?;
            summaries.push(count);
        }
        let value = |(held, value): &(Held, Expression)| {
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
    fn hoisted_count(
        &mut self,
        frame: &mut Frame,
        keys: &[String],
    ) -> Result<(Held, Expression), Problem> {
        let mut count = Expression::default();
        let mut collect = |_: &mut Writer<'_>, _: &mut Frame, value: Expression| {
            count = value;
            Ok(Formula::BLANK)
        };
        self.hoisted(
            frame,
            &Formula::call("ROWS", []),
            &mut Over::new(&Scope::new(keys, &[])),
            Some(&mut collect),
        )?;
        Ok((
            Held::computed(&self.scratch_name(frame, "rows"), count.kind),
            count,
        ))
    }

    pub(super) fn pivot(
        &mut self,
        frame: &mut Frame,
        (rows, column): (&[String], &String),
        value: &Set,
        empty: &Formula,
        sorted: bool,
    ) -> Written {
        self.group(
            frame,
            &[rows, std::slice::from_ref(column)].concat(),
            std::slice::from_ref(value),
        )?;
        let order = |frame: &Frame, names: &[String]| {
            let follows = |name: &&String| {
                sorted || frame.find(name).is_some_and(|held| !held.order.is_empty())
            };
            names
                .iter()
                .take_while(follows)
                .map(|name| SortKey::new(name, false))
                .collect_vec()
        };
        let label = self.scratch_formula(
            frame,
            "label",
            &applied(
                r#"COALESCE(TEXT(a), "(blank)")"#,
                &[Formula::column(column)],
            )?,
        )?;
        let variable = self.variable("headings");
        let mut headings = self.copy(frame, variable)?;
        self.filter(
            &mut headings,
            &applied("ROW() = 1", &[])?,
            &Scope::new(std::slice::from_ref(&label), &[]),
        )?;
        self.sort(&mut headings, &order(frame, std::slice::from_ref(column)))?;
        if *empty != Formula::BLANK {
            self.add_empty_cells(frame, &headings, (rows, &label), &value.name, empty)?;
        }
        self.spread(frame, &headings, rows, &label, &value.name)?;
        self.sort(frame, &order(frame, rows))
    }

    /// Adds a cell for each row and heading that has none. It comes after the others, and so gives way to them.
    fn add_empty_cells(
        &mut self,
        frame: &mut Frame,
        headings: &Frame,
        (rows, label): (&[String], &String),
        value: &str,
        empty: &Formula,
    ) -> Written {
        let (variable, labels) = (self.variable("empty"), self.variable("labels"));
        let (mut cells, mut labels) = (self.copy(frame, variable)?, self.copy(headings, labels)?);
        self.group(&mut cells, rows, &[])?;
        self.keep(&mut labels, std::slice::from_ref(label))?;
        self.plain_join(&mut cells, &labels, &[], "inner")?;
        self.compute(
            &mut cells,
            &[Set::new(value, empty.clone())],
            &Scope::default(),
        )?;
        self.append(frame, cells)?;
        self.filter(
            frame,
            &applied("ROW() = 1", &[])?,
            &Scope::new(&[rows, std::slice::from_ref(label)].concat(), &[]),
        )
    }

    /// A column for each label, in the order of `headings`, whatever the labels are next time.
    fn spread(
        &mut self,
        frame: &mut Frame,
        headings: &Frame,
        rows: &[String],
        label: &str,
        value: &str,
    ) -> Written {
        let cells = self.as_alike(frame, &[value.to_owned()], &[])?;
        self.keep(
            frame,
            &[rows, &[label.to_owned(), value.to_owned()]].concat(),
        )?;
        let keys: Vec<Expression> = rows
            .iter()
            .map(|name| self.reference(frame, name))
            .collect::<Result<_, _>>()?;
        let per =
            self.dialect
                .fill(if rows.is_empty() { "per.none" } else { "per" }, &keys, &[])?;
        self.emit(
            "pivot",
            frame,
            &[self.name(label), self.name(value)],
            &[
                ('k', &self.name_list(rows)),
                ('p', &per),
                ('u', &headings.name),
            ],
        )?;
        frame.columns.truncate(rows.len());
        frame.scratch.clear();
        frame.columns.extend(
            self.seen
                .into_iter()
                .flatten()
                .skip(rows.len())
                .map(|seen| Held {
                    name: seen.name.clone(),
                    order: Vec::new(),
                    ..cells.clone()
                }),
        );
        Ok(())
    }

    pub(super) fn unpivot(
        &mut self,
        frame: &mut Frame,
        columns: &[String],
        name: &str,
        value: &str,
    ) -> Written {
        let cells = self.as_alike(frame, columns, &[])?;
        // A column of nothing but N/A is text by itself, and missing beside numbers.
        let seen = self
            .seen
            .into_iter()
            .flatten()
            .find(|seen| seen.name == value && seen.kind.is_some());
        let cells = seen.map_or(cells, Held::remembered);
        // The new columns may take the names of old ones.
        let (names, values) = (
            self.scratch_name(frame, "names"),
            self.scratch_name(frame, "values"),
        );
        let texts = columns
            .iter()
            .map(|column| self.dialect.text(column))
            .join(", ");
        self.emit(
            "unpivot",
            frame,
            &[
                self.name(&names),
                self.name(&values),
                self.text(&names),
                self.text(&values),
            ],
            &[('k', &self.name_list(columns)), ('n', &texts)],
        )?;
        frame
            .columns
            .retain(|column| !columns.contains(&column.name));
        frame.columns.extend([
            Held::computed(&names, None),
            Held {
                name: values.clone(),
                ..cells
            },
        ]);
        self.rename(
            frame,
            &[(names, name.to_owned()), (values, value.to_owned())],
        )
    }

    pub(super) fn transpose(&mut self, frame: &mut Frame, bare: bool) -> Written {
        let mut body = frame.names();
        let first = (!bare && !body.is_empty()).then(|| body.remove(0));
        let heading = first.as_ref().map_or(Formula::BLANK, Formula::column);
        let wanted = applied(
            r#"COALESCE(STRIP(a), "column_" & (ROW() + b))"#,
            &[heading, Formula::count(usize::from(!bare))],
        )?;
        let wanted = self.scratch_formula(frame, "heading", &wanted)?;
        let distinct = applied(
            r#"IF(ROW() > 1, a & "_" & ROW(), a)"#,
            &[Formula::column(&wanted)],
        )?;
        let label = self
            .value(frame, &distinct, &Scope::new(&[wanted], &[]))
            .and_then(|value| self.scratch(frame, "label", value))?;
        self.keep(frame, &[body.clone(), vec![label.clone()]].concat())?;
        let variable = self.variable("headings");
        let headings = self.copy(frame, variable)?;
        let (name, value) = (
            first.unwrap_or_else(|| self.scratch_name(frame, "source")),
            self.scratch_name(frame, "turned"),
        );
        self.unpivot(frame, &body, &name, &value)?;
        self.spread(
            frame,
            &headings,
            std::slice::from_ref(&name),
            &label,
            &value,
        )?;
        if bare {
            frame.columns.splice(
                1..1,
                self.seen
                    .into_iter()
                    .flatten()
                    .take(1)
                    .map(Held::remembered),
            );
            self.drop(frame, &[name])?;
        }
        Ok(())
    }

    /// A row for each item of a list, in a new scratch column; a row with no items stays.
    pub(super) fn explode(
        &mut self,
        frame: &mut Frame,
        items: Expression,
        kind: Type,
    ) -> Result<Formula, Problem> {
        let name = self.scratch_name(frame, "item");
        let held_as = self
            .dialect
            .word(&format!("type.{}", crate::expression::held_as(kind)));
        self.emit(
            "explode",
            frame,
            &[self.name(&name), items, held_as.into()],
            &[('n', &self.dialect.text(&name))],
        )?;
        frame.set(Held::computed(&name, Some(kind)));
        Ok(Formula::Column(name))
    }

    pub(super) fn pieces(
        &mut self,
        frame: &mut Frame,
        cell: &Formula,
        separator: &str,
    ) -> Result<Formula, Problem> {
        let arguments = [
            self.value(frame, cell, &Scope::default())?,
            self.quoted(frame, separator)?,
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
    ) -> Written {
        let chosen = only
            .map(|only| {
                self.scratch_formula(frame, "chosen", only)
                    .map(Formula::Column)
            })
            .transpose()?;
        let cell = Formula::column(column).then("TEXT", []);
        let piece = self.pieces(
            frame,
            &chosen
                .clone()
                .map_or(cell.clone(), |chosen| chosen.then("IF", [cell])),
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
        frame.set(Held::typed(column, Type::Text, Spelling::default()));
        Ok(())
    }

    pub(super) fn range(&mut self, frame: &mut Frame, range: &Range) -> Written {
        let ends = [range.from.clone(), range.to.clone(), range.by.clone()];
        let span = range.unit.as_ref().map_or("(b - a)".to_owned(), |unit| {
            format!(r#"DATEDIF(a, b, "{unit}")"#)
        });
        // One more than can fit, since a month's end may fall short of its start's day.
        let count = Formula::column(self.scratch_formula(
            frame,
            "count",
            &applied(&format!("MAX(INT({span} / c) + 2, 0)"), &ends)?,
        )?);
        self.stop(
            frame,
            &count.clone().then(">", [Formula::count(MOST_ROWS)]),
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
            &applied(
                &shifted,
                &[range.from.clone(), range.by.clone(), index.clone()],
            )?,
        )?);
        let inside = applied(
            "IF(c > 0, a <= b, a >= b)",
            &[value.clone(), range.to.clone(), range.by.clone()],
        )?;
        self.filter(
            frame,
            &applied("a or COALESCE(b, 0) = 0", &[inside.clone(), index])?,
            &Scope::default(),
        )?;
        self.compute(
            frame,
            &[Set::new(&range.name, inside.then("IF", [value]))],
            &Scope::default(),
        )
    }
}
