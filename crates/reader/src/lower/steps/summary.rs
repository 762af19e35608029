//! Summaries, pivots and rows of totals.

use itertools::Itertools;
use reins_intent::{Kind, Node};
use reins_script::steps::{
    AddColumn, DropColumns, Measure, Pivot, Round, Summarise, Summary, Total, TotalRow,
};
use reins_script::{Columns, Formula, Function, Place};

use crate::lower::value::Precision;
use crate::lower::{Lowering, doubt, option, value_nodes};
use crate::profile::Profile;
use crate::refusal::{Failure, Lowered};

/// The plain measure that a formula is, if any.
fn measure_of(formula: Formula) -> Measure {
    let Formula::Call(function, arguments) = &formula else {
        return Measure::Formula(formula);
    };
    let name = |at: usize| arguments[at].columns()[0].to_owned();
    match (function, &arguments[..]) {
        (Function::Rows, []) => Measure::Rows,
        (Function::CountIf, [test]) => Measure::RowsWhere(test.clone()),
        (Function::Sum, [Formula::Column(_)]) => Measure::Sum(name(0)),
        (Function::Average, [Formula::Column(_)]) => Measure::Mean(name(0)),
        (Function::Median, [Formula::Column(_)]) => Measure::Median(name(0)),
        (Function::Min, [Formula::Column(_)]) => Measure::Min(name(0)),
        (Function::Max, [Formula::Column(_)]) => Measure::Max(name(0)),
        (Function::Count, [Formula::Column(_)]) => Measure::Count(name(0)),
        (Function::CountUnique, [Formula::Column(_)]) => Measure::Distinct(name(0)),
        (Function::First, [Formula::Column(_)]) => Measure::First(name(0)),
        (Function::Last, [Formula::Column(_)]) => Measure::Last(name(0)),
        (Function::Mode, [Formula::Column(_)]) => Measure::Mode(name(0)),
        (Function::Stdev, [Formula::Column(_)]) => Measure::Stdev(name(0)),
        (Function::JoinAll, [Formula::Column(_), Formula::Value(separator)]) => Measure::List {
            column: name(0),
            separator: separator.as_text().into_owned(),
        },
        (Function::WeightedAverage, [Formula::Column(_), Formula::Column(_)]) => {
            Measure::WeightedMean {
                column: name(0),
                weight: name(1),
            }
        }
        _ => Measure::Formula(formula),
    }
}

/// A total of several columns is a figure for each.
fn spread(value: &Node) -> Vec<Node> {
    match value.kind {
        Kind::Rounded => spread(&value.children[0])
            .into_iter()
            .map(|inner| {
                Node::new(
                    Kind::Rounded,
                    [inner]
                        .into_iter()
                        .chain(value.children[1..].iter().cloned())
                        .collect(),
                )
            })
            .collect(),
        kind if kind.class() == "Total"
            && !matches!(kind, Kind::WeightedMean | Kind::Percentile)
            && value_nodes(value).len() > 1 =>
        {
            let options = value
                .children
                .iter()
                .filter(|child| child.kind.class() == "Option")
                .cloned();
            value_nodes(value)
                .into_iter()
                .map(|operand| {
                    Node::new(
                        kind,
                        [operand.clone()]
                            .into_iter()
                            .chain(options.clone())
                            .collect(),
                    )
                })
                .collect()
        }
        _ => vec![value.clone()],
    }
}

impl Lowering<'_> {
    pub(super) fn summarise(&mut self, node: &Node) -> Lowered<()> {
        let nested = node
            .walk()
            .into_iter()
            .find(|inner| inner.kind == Kind::Per);
        let by = node
            .child(Kind::By)
            .or(nested)
            .map(|by| self.group_keys(by))
            .transpose()?
            .unwrap_or_default();
        let (mut measures, mut shares) = (Vec::new(), Vec::new());
        for child in node
            .children
            .iter()
            .filter(|child| child.kind == Kind::Named || value_nodes(node).contains(child))
        {
            let (value, name) = match child.kind {
                Kind::Named => (&child.children[0], Some(self.literal(&child.children[1]))),
                _ => (child, None),
            };
            // A share of the whole is taken once the groups have their figures.
            let share = [value, value.children.first().unwrap_or(value)]
                .into_iter()
                .find(|share| {
                    share.kind == Kind::Share
                        && !by.is_empty()
                        && !share.children[0].has(Kind::Where)
                });
            let own = self.summaries(share.map_or(value, |share| &share.children[0]), &by)?;
            let is_extra = !measures.iter().any(|known: &Summary| known.of == own[0].of);
            match (share, name) {
                (Some(_), name) => shares.push((value, own[0].of.clone(), name, is_extra)),
                (None, Some(name)) if own.len() == 1 => {
                    measures.push(Summary {
                        name,
                        ..own[0].clone()
                    });
                    continue;
                }
                _ => {}
            }
            measures.extend(own.into_iter().filter(|_| is_extra));
        }
        if measures.is_empty() {
            measures = self.summaries(&Node::new(Kind::Unsaid, Vec::new()), &by)?;
        }
        let mut taken = by.clone();
        for measure in &mut measures {
            measure.name = reins_script::wording::unused(&measure.name, |name| {
                taken.iter().any(|own| own == name)
            });
            taken.push(measure.name.clone());
        }
        (self.step.per, self.step.scaffolding) = (None, Vec::new());
        self.emit(Summarise {
            sorted: self.is_by_time(node.child(Kind::By).or(nested), &by),
            by,
            measures: measures.clone(),
        })?;
        shares
            .into_iter()
            .try_for_each(|(value, of, name, is_extra)| {
                let figure = measures
                    .iter()
                    .find(|measure| measure.of == of)
                    .ok_or(Failure::Misread)?;
                self.add_share(value, &figure.name, name, is_extra)
            })
    }

    /// Months, weeks and bands are expected in their order, where other groups come as they appear.
    fn is_by_time(&self, said: Option<&Node>, keys: &[String]) -> bool {
        let mut columns = keys.iter().filter_map(|key| self.step.sheet.column(key));
        said.is_some_and(|said| said.has(Kind::DatePart))
            || columns.any(|key| key.column.is_sequence())
    }

    fn add_share(
        &mut self,
        value: &Node,
        figure: &str,
        name: Option<String>,
        drops_figure: bool,
    ) -> Lowered<()> {
        let whole = Formula::column(figure).then(Function::Sum, []);
        let share = Formula::column(figure)
            .then(Function::Divide, [whole])
            .then(Function::Multiply, [Formula::count(100)]);
        let formula = if value.kind == Kind::Rounded {
            self.rounded(value, share)?
        } else {
            share
        };
        let name = self.new_column_name(name.as_deref().unwrap_or("percent"));
        self.emit(AddColumn {
            name,
            formula,
            place: Place::Last,
            ..Default::default()
        })?;
        if drops_figure
            && self.choose(
                &format!("Should {figure} be shown too?"),
                [("No", true), ("Yes", false)],
            )?
        {
            self.emit(DropColumns {
                columns: Columns::named([figure]),
            })?;
        }
        Ok(())
    }

    /// The figures that one value of a summary asks for.
    pub(in crate::lower) fn summaries(
        &mut self,
        value: &Node,
        by: &[String],
    ) -> Lowered<Vec<Summary>> {
        self.step.is_summing = true;
        let mut found = Vec::new();
        for value in spread(value) {
            let total = [&value, value.children.first().unwrap_or(&value)]
                .into_iter()
                .find(|total| total.kind.class() == "Total");
            if let Some(total) = total.filter(|total| {
                total
                    .children
                    .first()
                    .is_some_and(|first| first.kind.class() == "Columns")
            }) {
                for column in self
                    .operands(total)?
                    .into_iter()
                    .filter_map(|term| term.column)
                    .filter(|column| !by.contains(&column.name))
                {
                    let each =
                        Node::new(total.kind, vec![Node::leaf(Kind::Col, &column.name, 0..0)]);
                    let each = if value.kind == Kind::Rounded {
                        Node::new(
                            value.kind,
                            [each]
                                .into_iter()
                                .chain(value.children[1..].iter().cloned())
                                .collect(),
                        )
                    } else {
                        each
                    };
                    found.extend(self.summaries(&each, by)?);
                }
            } else if value.kind.class() == "Columns" {
                let how = self.choose(
                    "How should they be summed up?",
                    [("The total", Kind::Sum), ("The average", Kind::Mean)],
                )?;
                found.extend(self.summaries(&Node::new(how, vec![value]), by)?);
            } else if value
                .walk()
                .iter()
                .any(|inner| inner.kind.class() == "Total")
            {
                self.step.subject = None;
                let formula = self.value(&value, Profile::any)?.formula;
                let counts_key = matches!(&formula, Formula::Call(Function::Count, counted) if counted.iter().flat_map(Formula::columns).all(|name| by.iter().any(|key| key == name)));
                found.push(Summary {
                    of: if counts_key {
                        Measure::Rows
                    } else {
                        measure_of(formula)
                    },
                    name: self.name_for(&value),
                });
                self.step.per = None;
            } else {
                found.push(self.ask_summary(&value, by)?);
            }
        }
        self.step.is_summing = false;
        if found.is_empty() {
            Err(Failure::Misread)
        } else {
            Ok(found)
        }
    }

    /// "Fees by doctor" does not say how they are summed up, and "by site" not even what.
    fn ask_summary(&mut self, value: &Node, by: &[String]) -> Lowered<Summary> {
        let rows = (
            "The number of rows".to_owned(),
            Summary {
                of: Measure::Rows,
                name: "count".to_owned(),
            },
        );
        let ways = |name: &str, formula: Formula| {
            [("total", Function::Sum), ("average", Function::Average)].map(|(word, function)| {
                (
                    format!("The {word} {name}"),
                    Summary {
                        of: measure_of(formula.clone().then(function, [])),
                        name: format!("{word} {name}"),
                    },
                )
            })
        };
        let is_rows = value.kind == Kind::Unsaid
            || value.kind == Kind::Col
                && self.names_rows(&value.text)
                && self
                    .linked_columns(&value.text, Profile::is_measure)
                    .iter()
                    .all(|column| !column.is_measure());
        if is_rows {
            let measures = self
                .step
                .sheet
                .such(|column| column.is_measure() && !by.contains(&column.name));
            let options = measures
                .iter()
                .flat_map(|column| ways(&column.name, column.cell()));
            return self.choose(
                "What should each group show?",
                [rows].into_iter().chain(options),
            );
        }
        let term = self.value(value, Profile::is_measure)?;
        let name = term
            .column
            .as_ref()
            .map_or_else(|| self.name_for(value), |column| column.name.clone());
        let question = format!("How should {name} be summed up?");
        if term.nature.is_number() {
            return self.choose(
                &question,
                ways(&name, term.formula).into_iter().chain([rows]),
            );
        }
        let list = Measure::Formula(
            term.formula
                .clone()
                .then(Function::JoinUnique, [Formula::value(", ")]),
        );
        let options = [
            ("Its different values, listed", list),
            (
                "How many different values it has",
                measure_of(term.formula.then(Function::CountUnique, [])),
            ),
        ];
        self.choose(
            &question,
            options
                .map(|(label, of)| {
                    (
                        label.to_owned(),
                        Summary {
                            of,
                            name: name.clone(),
                        },
                    )
                })
                .into_iter()
                .chain([rows]),
        )
    }

    pub(super) fn pivot(&mut self, node: &Node) -> Lowered<()> {
        let unsaid = Node::new(Kind::Across, vec![Node::new(Kind::Unsaid, Vec::new())]);
        let column = self
            .group_keys(node.child(Kind::Across).unwrap_or(&unsaid))?
            .remove(0);
        let mut rows = self.groups(node, Kind::By)?;
        let said = value_nodes(node)
            .into_iter()
            .next()
            .unwrap_or(&unsaid.children[0]);
        let (value, places) = match said.kind {
            Kind::Rounded => (&said.children[0], Some(self.precision(said)?)),
            _ => (said, None),
        };
        let keys = rows.iter().cloned().chain([column.clone()]).collect_vec();
        let plain = (value.kind == Kind::Col)
            .then(|| self.linked_columns(&value.text, Profile::any))
            .and_then(|linked| linked.into_iter().exactly_one().ok());
        let of = match plain.filter(|held| !held.is_number()) {
            Some(held) => Measure::Only(held.name.clone()),
            None => self.summaries(value, &keys)?.remove(0).of,
        };
        if !node.has(Kind::By) {
            let others = self
                .step
                .sheet
                .such(|own| own.name != column && !own.is_measure());
            rows = vec![
                self.pick("What should each row stand for?", others)?
                    .name
                    .clone(),
            ];
        }
        let empty = option(node, Kind::IfEmpty)
            .map(|leaf| self.cell_value(leaf, None))
            .transpose()?;
        let sorted = self.is_by_time(node.child(Kind::By), &rows)
            || node
                .child(Kind::Across)
                .is_some_and(|across| across.has(Kind::DatePart));
        let adds_up = matches!(of, Measure::Rows | Measure::Sum(_) | Measure::Count(_));
        (self.step.per, self.step.scaffolding) = (None, Vec::new());
        self.emit(Pivot {
            rows: rows.clone(),
            column,
            of,
            empty,
            sorted,
        })?;
        if let Some(Precision::Places(places)) = places {
            self.emit(Round {
                columns: Columns::Except(rows.clone()),
                places,
                ..Default::default()
            })?;
        }
        if node.has(Kind::Totals) {
            // A total of averages would mean nothing.
            self.doubt(if adds_up { 1.0 } else { doubt::GRAVE });
            let cells = self
                .step
                .sheet
                .such(|own| !rows.contains(&own.name))
                .iter()
                .map(|own| own.cell())
                .chain([Formula::count(0)])
                .collect_vec();
            self.emit(AddColumn {
                name: self.new_column_name("Total"),
                formula: Formula::call(Function::Sum, cells),
                ..Default::default()
            })?;
            self.emit(TotalRow {
                of: Total::Sum,
                columns: Columns::Except(rows),
                label: "Total".to_owned(),
            })?;
        }
        Ok(())
    }

    pub(super) fn total_row(&mut self, node: &Node) -> Lowered<()> {
        let total = node
            .children
            .iter()
            .find(|child| child.kind.class() == "Total");
        let (of, label) = match total.map(|total| total.kind) {
            None | Some(Kind::Sum) => (Total::Sum, "Total"),
            Some(Kind::Mean) => (Total::Mean, "Average"),
            Some(Kind::Median) => (Total::Median, "Median"),
            Some(Kind::Min) => (Total::Min, "Lowest"),
            Some(Kind::Max) => (Total::Max, "Highest"),
            Some(_) => return Err(Failure::Misread),
        };
        let nodes = [Some(node), total]
            .into_iter()
            .flatten()
            .flat_map(crate::lower::column_nodes)
            .filter(|column| column.kind != Kind::Unsaid)
            .collect_vec();
        let mut selection = self.select(&nodes, Profile::is_measure)?;
        if nodes.is_empty() {
            selection =
                crate::lower::families::Selection::of(self.step.sheet.such(Profile::is_measure));
        }
        self.emit(TotalRow {
            of,
            columns: selection.said,
            label: label.to_owned(),
        })
    }
}
