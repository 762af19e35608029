//! Values that look at other rows: totals, ranks and running figures, with their groups and order.

use itertools::Itertools;
use reins_intent::{Kind, Node};
use reins_script::steps::Measure;
use reins_script::{Formula, Function, SortKey};
use rust_decimal::Decimal;

use super::Term;
use crate::literal::{Quantity, count, number_formula, ordinal, quantity_in};
use crate::lower::{Lowering, children_in, doubt, option, value_nodes};
use crate::profile::{Nature, Profile};
use crate::refusal::{Failure, Lowered};

fn function_of(kind: Kind) -> Function {
    match kind {
        Kind::Mean => Function::Average,
        Kind::Median => Function::Median,
        Kind::Min => Function::Min,
        Kind::Max => Function::Max,
        Kind::Mode => Function::Mode,
        Kind::Stdev => Function::Stdev,
        Kind::Variance => Function::Var,
        Kind::Count => Function::Count,
        Kind::Distinct => Function::CountUnique,
        Kind::First => Function::First,
        Kind::Last => Function::Last,
        Kind::List => Function::JoinAll,
        Kind::WeightedMean => Function::WeightedAverage,
        Kind::Percentile => Function::Percentile,
        _ => Function::Sum,
    }
}

impl Lowering<'_> {
    pub(super) fn total(&mut self, node: &Node) -> Lowered<Term> {
        if let Some(column) = self.summed_up_already(node) {
            self.step.subject = Some(column.clone());
            return Ok(Term::of(&column));
        }
        let only = option(node, Kind::Where)
            .map(|test| self.test(test))
            .transpose()?;
        let terms = self.operands(node)?;
        if terms.len() < 2 || node.kind == Kind::WeightedMean {
            self.set_window(node)?;
        }
        let nature = match node.kind {
            Kind::Min | Kind::Max | Kind::Mode | Kind::First | Kind::Last => {
                terms.first().map_or(Nature::Number, |term| term.nature)
            }
            Kind::List => Nature::Text,
            _ => Nature::Number,
        };
        let mut arguments: Vec<Formula> =
            terms.iter().map(|term| self.readable(term)).try_collect()?;
        let formula = match (arguments.is_empty(), only) {
            (true, Some(only)) => only.then(Function::CountIf, []),
            (true, None) => Formula::call(Function::Rows, []),
            (false, only) => {
                if let Some(only) = only {
                    arguments[0] = only.then(Function::If, [arguments[0].clone()]);
                }
                arguments.extend(self.parameter(node)?);
                Formula::call(function_of(node.kind), arguments)
            }
        };
        Ok(Term::new(
            formula,
            if nature.is_date() {
                Nature::Date
            } else if nature.is_number() {
                Nature::Number
            } else {
                nature
            },
        ))
    }

    /// What a total is taken of. A count of rows has nothing.
    pub(in crate::lower) fn operands(&mut self, node: &Node) -> Lowered<Vec<Term>> {
        let mut terms = Vec::new();
        for operand in value_nodes(node)
            .into_iter()
            .filter(|operand| operand.kind != Kind::Val || node.kind != Kind::Percentile)
        {
            let is_rows = operand.kind == Kind::Unsaid
                || operand.kind == Kind::Col
                    && self.names_rows(&operand.text)
                    && self.step.sheet.column(&operand.text).is_none();
            match node.kind {
                _ if operand.kind.class() == "Columns" => {
                    let selection = self.select(&[operand], Profile::is_number)?;
                    let is_taken = |column: &&std::rc::Rc<Profile>| {
                        !selection.is_sweeping() || column.is_measure()
                    };
                    terms.extend(selection.columns.iter().filter(is_taken).map(Term::of));
                }
                Kind::Count if is_rows => {}
                // "The judges" may be several columns.
                Kind::Sum | Kind::Mean | Kind::Min | Kind::Max
                    if operand.kind == Kind::Col
                        && !self.step.is_summing
                        && crate::link::columns(&operand.text, &self.step.sheet)
                            .iter()
                            .filter(|(_, column)| column.is_number())
                            .count()
                            > 1 =>
                {
                    terms.extend(
                        self.select(&[operand], Profile::is_number)?
                            .columns
                            .iter()
                            .map(Term::of),
                    );
                }
                Kind::Min | Kind::Max => terms.push(self.value(operand, Profile::is_ordered)?),
                Kind::Count
                | Kind::Distinct
                | Kind::Mode
                | Kind::First
                | Kind::Last
                | Kind::List => {
                    let term = self.value(operand, Profile::any)?;
                    terms.push(term.column.as_ref().map_or(term.clone(), |column| Term {
                        formula: column.cell(),
                        nature: Nature::Text,
                        ..term.clone()
                    }));
                }
                _ => terms.push(self.number_term(operand)?),
            }
        }
        if terms.is_empty() && node.kind != Kind::Count {
            Err(Failure::Misread)
        } else {
            Ok(terms)
        }
    }

    fn parameter(&mut self, node: &Node) -> Lowered<Option<Formula>> {
        Ok(match node.kind {
            Kind::List => Some(Formula::value(self.list_separator(node).as_str())),
            Kind::Percentile => {
                let said = &node.children[1].text;
                let percent = Quantity::read(said)
                    .map(|quantity| quantity.number)
                    .or(ordinal(said).map(Decimal::from))
                    .ok_or(Failure::Misread)?;
                Some(number_formula(if percent < Decimal::ONE {
                    percent
                } else {
                    (percent / Decimal::ONE_HUNDRED).normalize()
                }))
            }
            _ => None,
        })
    }

    /// A comma that is only named gets the space that usually follows it.
    pub(in crate::lower) fn list_separator(&mut self, node: &Node) -> String {
        match option(node, Kind::Sep).map(|leaf| (self.separator(leaf), leaf.text.len())) {
            Some((sign, 2..)) if sign == "," || sign == ";" => {
                let options = [("Yes", format!("{sign} ")), ("No", sign.clone())];
                self.choose(&format!("Should a space follow each “{sign}”?"), options)
                    .unwrap_or(sign)
            }
            Some((sign, _)) => sign,
            None => ", ".to_owned(),
        }
    }

    /// After a summary, "the total" or "the count" is the column that holds it.
    fn summed_up_already(&self, node: &Node) -> Option<std::rc::Rc<Profile>> {
        let is_alike = |measure: &Measure| match (node.kind, measure) {
            (Kind::Count, Measure::Rows | Measure::Count(_) | Measure::RowsWhere(_))
            | (Kind::Distinct, Measure::Distinct(_)) => true,
            (_, Measure::Formula(Formula::Call(function, _))) => {
                *function == function_of(node.kind)
            }
            (kind, measure) => matches!(
                (kind, measure),
                (Kind::Sum, Measure::Sum(_))
                    | (Kind::Mean, Measure::Mean(_))
                    | (Kind::Median, Measure::Median(_))
            ),
        };
        let measure = self
            .last_summary()?
            .measures
            .iter()
            .filter(|summary| is_alike(&summary.of))
            .exactly_one()
            .ok()?;
        self.step
            .sheet
            .column(&measure.name)
            .filter(|_| self.step.this.is_none() && !self.step.is_summing)
            .cloned()
    }

    pub(super) fn over_rows(&mut self, node: &Node) -> Lowered<Term> {
        if node.kind == Kind::Rank {
            let key = self.sort_key(&node.children[0], true)?;
            self.set_groups_of(node)?;
            let function = if node.has(Kind::Dense) {
                Function::DenseRank
            } else {
                Function::Rank
            };
            return Ok(Term::number(
                Formula::column(key.column)
                    .then(function, (!key.descending).then(|| Formula::value(true))),
            ));
        }
        let first = node.children.first().unwrap_or(node);
        let term = match node.kind {
            Kind::RowNumber => Term::number(Formula::call(Function::Row, [])),
            Kind::Previous | Kind::Next => {
                let column = self.column(first, Profile::any)?;
                Term::new(
                    column.cell().then(
                        if node.kind == Kind::Next {
                            Function::Next
                        } else {
                            Function::Previous
                        },
                        [],
                    ),
                    column.nature,
                )
            }
            Kind::RunningTotal if first.kind == Kind::Count => {
                Term::number(Formula::call(Function::Row, []))
            }
            Kind::RunningTotal => Term::number(self.number(first)?.then(Function::RunningSum, [])),
            Kind::Share => {
                let part = self.number(first)?;
                let whole = match &part {
                    Formula::Column(_) => part.clone().then(Function::Sum, []),
                    Formula::Call(Function::CountIf, _) => Formula::call(Function::Rows, []),
                    _ => return Err(Failure::Misread),
                };
                let share = part.then(Function::Divide, [whole]);
                let options = [
                    ("As a percentage, such as 25", true),
                    ("As a fraction, such as 0.25", false),
                ];
                if self.choose("How should the share be written?", options)? {
                    Term::counting(share.then(Function::Multiply, [Formula::count(100)]), "%")
                } else {
                    Term::number(share)
                }
            }
            _ => {
                let value = self.number(first)?;
                let rows = match node.child(Kind::Val) {
                    Some(leaf) => count(&leaf.text)
                        .filter(|rows| (1..=400).contains(rows))
                        .ok_or(Failure::Misread)?,
                    None => self.choose_or(
                        "Over how many rows?",
                        [3, 7, 5, 12].map(|rows| (rows.to_string(), rows)),
                        |answer| quantity_in(answer)?.number.try_into().ok(),
                    )?,
                };
                let earlier = (1..rows)
                    .map(|distance| {
                        value
                            .clone()
                            .then(Function::Previous, [Formula::count(distance)])
                    })
                    .collect_vec();
                Term::number(if node.kind == Kind::MovingMean {
                    value.then(Function::MovingAverage, [Formula::count(rows)])
                } else {
                    value.then(Function::Sum, earlier)
                })
            }
        };
        self.set_window(node)?;
        Ok(term)
    }

    /// Takes the groups and the order that a node gives.
    pub(in crate::lower) fn set_window(&mut self, node: &Node) -> Lowered<()> {
        let subject = self.step.subject.clone();
        let order: Vec<SortKey> = children_in(node, &["Key"])
            .map(|key| self.sort_key(key, false))
            .try_collect()?;
        self.set_groups_of(node)?;
        self.step.order.extend(order);
        self.step.subject = subject;
        Ok(())
    }

    fn set_groups_of(&mut self, node: &Node) -> Lowered<()> {
        let groups = self.groups(node, Kind::Per)?;
        self.set_groups(groups)
    }

    /// A step has one set of groups. A total that names none takes those of the others.
    pub(in crate::lower) fn set_groups(&mut self, groups: Vec<String>) -> Lowered<()> {
        match &self.step.per {
            Some(known) if !known.is_empty() && !groups.is_empty() && *known != groups => {
                return Err(Failure::Misread);
            }
            Some(known) if *known != groups => {
                let groups = if groups.is_empty() {
                    known.clone()
                } else {
                    groups
                };
                self.doubt(doubt::REAL);
                self.step.per = Some(groups);
            }
            _ => self.step.per = Some(groups),
        }
        Ok(())
    }

    /// The columns of a node's `per`, `by` or `across`, if it has that.
    pub(in crate::lower) fn groups(&mut self, node: &Node, kind: Kind) -> Lowered<Vec<String>> {
        (node.child(kind)).map_or(Ok(Vec::new()), |keys| self.group_keys(keys))
    }

    /// The columns of a `per` or a `by`. A key that must be computed gets a column.
    pub(in crate::lower) fn group_keys(&mut self, node: &Node) -> Lowered<Vec<String>> {
        let (mut keys, subject) = (Vec::new(), self.step.subject.take());
        let this = self.step.this.take();
        for key in &node.children {
            let term = match key.kind {
                Kind::DatePart => self.date_part(key, true)?,
                Kind::Unsaid => self.value(key, Profile::is_category)?,
                _ => self.value(key, |column| !column.is_measure() || column.is_category())?,
            };
            keys.push(match term.column {
                Some(column) => column.name.clone(),
                None => self.add_scaffolding(&self.name_for(key), term.formula)?,
            });
        }
        (self.step.subject, self.step.this) = (subject, this);
        Ok(keys.into_iter().unique().collect())
    }

    /// `must_ask` says that an unsaid direction has no usual meaning, as in a rank or a top ten.
    pub(in crate::lower) fn sort_key(&mut self, key: &Node, must_ask: bool) -> Lowered<SortKey> {
        let subject = &key.children[0];
        let want = match (key.kind, subject.kind) {
            (Kind::Oldest | Kind::Newest, _) => Profile::tells_age,
            (_, Kind::Hint) => Profile::is_ordered,
            (Kind::Desc, Kind::Unsaid) => Profile::is_measure,
            (_, Kind::Col) if must_ask || key.kind == Kind::Desc => Profile::is_ordered,
            _ => Profile::any,
        };
        // A key that is not said is not the one before it.
        self.step.subject = None;
        let term = self.value(subject, want)?;
        let is_age =
            term.nature.is_number() && !term.column.as_ref().is_some_and(|column| column.is_year());
        let has_order = term
            .column
            .as_ref()
            .is_some_and(|column| column.column.is_sequence());
        let formula = if has_order {
            term.formula.clone()
        } else {
            self.readable(&term)?
        };
        let column = self.add_scaffolding("sort key", formula)?;
        let descending = match key.kind {
            Kind::Oldest => {
                is_age
                    && term
                        .column
                        .as_ref()
                        .is_some_and(|column| column.tells_age())
            }
            Kind::Newest => {
                !(is_age
                    && term
                        .column
                        .as_ref()
                        .is_some_and(|column| column.tells_age()))
            }
            Kind::Key if must_ask => self.choose(
                &format!("Which {column} comes first?"),
                [("The largest", true), ("The smallest", false)],
            )?,
            kind => kind == Kind::Desc,
        };
        Ok(SortKey::new(column, descending))
    }
}
