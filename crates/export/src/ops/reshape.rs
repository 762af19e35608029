//! Turning rows into columns, and columns into rows.

use itertools::Itertools;
use reins_script::plan::{Scope, Set};
use reins_script::{Formula, SortKey};

use crate::dialect::Expression;
use crate::frame::{Frame, FrameColumn};
use crate::rewrite::apply_rule;
use crate::writer::{Outcome, Writer};

impl Writer<'_> {
    pub(super) fn pivot(
        &mut self,
        frame: &mut Frame,
        (rows, column): (&[String], &String),
        value: &Set,
        empty: &Formula,
        sorted: bool,
    ) -> Outcome {
        self.group(
            frame,
            &[rows, std::slice::from_ref(column)].concat(),
            std::slice::from_ref(value),
        )?;
        let order = |frame: &Frame, names: &[String], sorted: bool| {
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
            &apply_rule(
                r#"COALESCE(TEXT(a), "(blank)")"#,
                &[Formula::column(column)],
            )?,
        )?;
        let variable = self.variable("headings");
        let mut headings = self.copy(frame, variable)?;
        self.filter(
            &mut headings,
            &apply_rule("ROW() = 1", &[])?,
            &Scope::new(std::slice::from_ref(&label), &[]),
        )?;
        let is_sequence = frame.schema().field(&frame.name, column)?.is_sequence();
        self.sort(
            &mut headings,
            &order(frame, std::slice::from_ref(column), sorted || is_sequence),
        )?;
        if *empty != Formula::BLANK {
            self.add_empty_cells(frame, &headings, (rows, &label), &value.name, empty)?;
        }
        let seen = self.seen.into_iter().flatten().map(|seen| &seen.name);
        let names = seen.filter(|name| !rows.contains(name)).cloned().collect();
        self.spread(frame, (&headings, names), rows, &label, &value.name)?;
        self.sort(frame, &order(frame, rows, sorted))
    }

    /// Adds a cell for each row and heading that has none. It comes after the others, and so gives way to them.
    fn add_empty_cells(
        &mut self,
        frame: &mut Frame,
        headings: &Frame,
        (rows, label): (&[String], &String),
        value: &str,
        empty: &Formula,
    ) -> Outcome {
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
            &apply_rule("ROW() = 1", &[])?,
            &Scope::new(&[rows, std::slice::from_ref(label)].concat(), &[]),
        )
    }

    /// A column for each label, in the order of `headings`, whatever the labels are next time.
    /// `names` are those that it gave when the script last ran.
    fn spread(
        &mut self,
        frame: &mut Frame,
        (headings, names): (&Frame, Vec<String>),
        rows: &[String],
        label: &str,
        value: &str,
    ) -> Outcome {
        let cells = self.unify_as_text(frame, &[value.to_owned()], &[])?;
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
        frame
            .columns
            .extend(names.into_iter().map(|name| FrameColumn {
                name,
                order: Vec::new(),
                ..cells.clone()
            }));
        Ok(())
    }

    pub(super) fn unpivot(
        &mut self,
        frame: &mut Frame,
        columns: &[String],
        name: &str,
        value: &str,
    ) -> Outcome {
        let cells = self.unify_as_text(frame, columns, &[])?;
        // A column of nothing but N/A is text by itself, and missing beside numbers.
        let seen = self
            .seen
            .into_iter()
            .flatten()
            .find(|seen| seen.name == value && seen.kind.is_some());
        let cells = seen.map_or(cells, FrameColumn::from_input);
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
            FrameColumn::computed(&names, None),
            FrameColumn {
                name: values.clone(),
                ..cells
            },
        ]);
        self.rename(
            frame,
            &[(names, name.to_owned()), (values, value.to_owned())],
        )
    }

    pub(super) fn transpose(&mut self, frame: &mut Frame, bare: bool) -> Outcome {
        let mut body = frame.names();
        let first = (!bare && !body.is_empty()).then(|| body.remove(0));
        let heading = first.as_ref().map_or(Formula::BLANK, Formula::column);
        let wanted = apply_rule(
            r#"COALESCE(STRIP(a), "column_" & (ROW() + b))"#,
            &[heading, Formula::count(usize::from(!bare))],
        )?;
        let wanted = self.scratch_formula(frame, "heading", &wanted)?;
        let distinct = apply_rule(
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
        let seen = self.seen.into_iter().flatten().skip(1);
        self.spread(
            frame,
            (&headings, seen.map(|seen| seen.name.clone()).collect()),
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
                    .map(FrameColumn::from_input),
            );
            self.drop(frame, &[name])?;
        }
        Ok(())
    }
}
