//! What a step of a tree promises of the result, as checks. The scope holds the result's tables.

use std::rc::Rc;

use itertools::Itertools;
use reins_intent::{Kind, Node};
use reins_script::check::kinds::{
    Distinct, Extremes, Forbidden, HasFormat, Order, Relation, Rows, SameRows, SameTotal, Unique,
};
use reins_script::check::{Format, Limit, Rule};
use reins_script::steps::Standard;
use reins_script::{Check, Formula, Function, SortKey};
use reins_table::{Table, Tables};

use super::rules::{is_inexact, nearly};
use super::test::negate;
use super::{Lowering, Request, children_in, column_nodes, doubt, option, value_nodes};
use crate::choice::{Choices, Point};
use crate::link::{self, Fit};
use crate::literal::count;
use crate::profile::Profile;
use crate::refusal::{Failure, Lowered};

#[derive(Clone, Default)]
pub(crate) struct Promise {
    pub checks: Vec<Check>,
    /// Every right script for the step meets them.
    pub is_certain: bool,
    /// The step says more than they test.
    pub is_partial: bool,
    /// From 0 to 1: how well the step's words suit the result.
    pub fit: f32,
    /// The columns that "it" means afterwards.
    pub focus: Vec<String>,
    /// Columns that get other values than they had.
    changed: Vec<String>,
    reorders: bool,
    regroups: bool,
}

impl Promise {
    /// What was promised before this step need not hold after it. A description is of a table that
    /// is there, so a regrouping counts only if the table shows it.
    pub fn overrules(&self, earlier: &Check, is_request: bool) -> bool {
        let is_changed = earlier
            .columns()
            .iter()
            .any(|name| self.changed.iter().any(|changed| changed == name));
        self.regroups && (is_request || !self.checks.is_empty())
            || is_changed && !matches!(earlier.rule, Rule::Present(_) | Rule::HasType(_))
            || self.reorders && matches!(earlier.rule, Rule::Order(_))
    }
}

impl Request<'_> {
    /// With the points that it left open. `focus` holds the columns that "it" means.
    pub fn promise(
        &self,
        step: &Node,
        clause: &Node,
        choices: &Choices<'_>,
        focus: &[String],
        start: &Tables,
    ) -> Option<(Promise, Vec<Point>)> {
        let mut lowering = Lowering::new(self, choices).ok()?;
        lowering.focus = focus.to_vec();
        Some((lowering.promise(step, clause, start), lowering.points))
    }
}

impl Lowering<'_> {
    fn promise(&mut self, node: &Node, clause: &Node, start: &Tables) -> Promise {
        use Kind::*;
        let mut promise = Promise {
            is_certain: matches!(node.kind, Set | Sort | Dedupe | Keep | Remove | Replace),
            reorders: matches!(
                node.kind,
                Sort | Shuffle | Reverse | Top | MoveRow | Append | InsertRow | TotalRow
            ),
            regroups: matches!(
                node.kind,
                Summarise
                    | Pivot
                    | Unpivot
                    | Transpose
                    | JoinRows
                    | TotalRow
                    | Crosstab
                    | Frequencies
                    | Reliability
                    | Codebook
                    | MakeRelational
                    | UnpivotGroups
                    | Undo
                    | Instead
                    | Also
            ),
            ..Promise::default()
        };
        let rules = self.begin_step(node, clause).and_then(|()| {
            // Of several tables that would do, the words are about the last.
            self.points.clear();
            self.promised_rules(node, start, &mut promise.changed)
        });
        // Some limit always suits the data, but the words gave none.
        let is_vague = (node.walk().iter()).any(|inner| {
            matches!(
                inner.kind,
                High | Low | Old | Recent | Near | Outlier | Bands
            )
        });
        // A rule that needs a step of its own is not one that the words gave.
        let is_plain = !is_vague && self.scope.script.steps.is_empty() && !node.has(When);
        promise.is_partial = self.step.is_partly_checked;
        promise.fit = if rules.is_ok() { self.fit } else { 0.0 };
        promise.focus = match &self.step.subject {
            Some(subject) => vec![subject.name.clone()],
            None => self.focus.clone(),
        };
        let checks = rules.unwrap_or_default().into_iter().filter(|_| is_plain);
        promise.checks = checks
            .map(|rule| Check {
                only: self.step.only.clone(),
                ..Check::new(&self.step.sheet.name, rule)
            })
            .collect();
        promise
    }

    fn promised_rules(
        &mut self,
        node: &Node,
        start: &Tables,
        changed: &mut Vec<String>,
    ) -> Lowered<Vec<Rule>> {
        let first = node.children.first().unwrap_or(node);
        if let Some(only) = option(node, Kind::Where).filter(|_| node.kind != Kind::Set) {
            self.step.only = Some(self.row_test(only)?);
        }
        Ok(match node.kind {
            Kind::Expect => self.claim(first, start)?,
            Kind::Keep => self.rules(first, true)?,
            Kind::Remove => self.rules(first, false)?,
            Kind::Sort => self.order_rule(node)?,
            Kind::Dedupe if !node.has(Kind::Fuzzy) && !node.has(Kind::Either) => {
                self.unique_rule(node)?
            }
            Kind::Top if node.has(Kind::Val) && !node.has(Kind::Per) && !node.has(Kind::Ties) => {
                self.promise_of_top(node, start)?
            }
            Kind::Fill
                if !column_nodes(node).is_empty()
                    && value_nodes(node.child(Kind::To).unwrap_or(first))
                        .iter()
                        .all(|value| value.kind != Kind::Col) =>
            {
                self.rules(
                    &Node::new(
                        Kind::Blank,
                        column_nodes(node).into_iter().cloned().collect(),
                    ),
                    false,
                )?
            }
            Kind::Set => self.promise_of_change(node, changed)?,
            Kind::Replace => self.promise_of_replacing(node, changed)?,
            Kind::Add => self.promise_of_column(node, start)?,
            Kind::Summarise if let Some(by) = node.child(Kind::By) => {
                self.step.only = None;
                self.step.is_partly_checked = true;
                let keys = by
                    .children
                    .iter()
                    .map(|key| Ok(self.column(key, Profile::any)?.name.clone()));
                let columns: Lowered<Vec<String>> = keys.collect();
                Vec::from_iter(columns.ok().map(|columns| Unique { columns }.into()))
            }
            Kind::Countries if !node.has(Kind::AddAs) => {
                let column = self.column(first, Profile::is_text)?.name.clone();
                let format = match self.country_form(node)? {
                    Standard::CountryCode2 => Format::Shape("AA".to_owned()),
                    Standard::CountryCode3 => Format::Shape("AAA".to_owned()),
                    _ => Format::Consistent,
                };
                changed.push(column.clone());
                vec![HasFormat { column, format }.into()]
            }
            // The next words may speak of "it".
            Kind::Tidy if let [column] = column_nodes(node)[..] => {
                _ = self.column(column, Profile::any);
                Vec::new()
            }
            _ => Vec::new(),
        })
    }

    /// The rows are few, and the best of a table that had more.
    fn promise_of_top(&mut self, node: &Node, start: &Tables) -> Lowered<Vec<Rule>> {
        let count =
            (node.child(Kind::Val).and_then(|leaf| count(&leaf.text))).ok_or(Failure::Misread)?;
        let limits = vec![Limit::AtMost(Formula::count(count))];
        let mut rules = vec![Rows { limits }.into()];
        let (points, before) = (self.points.len(), self.scope.clone());
        let key = children_in(node, &["Key"]).exactly_one().ok();
        let key = key
            .filter(|_| self.step.only.is_none())
            .and_then(|key| self.sort_key(key, false).ok());
        let is_plain =
            self.points.drain(points..).count() == 0 && self.scope.script.steps.is_empty();
        self.scope = before;
        let extremes = key.filter(|_| is_plain).and_then(|key| {
            let is_source = |(_, table): &(&str, &Table)| {
                table.height() > count
                    && table
                        .column(&key.column)
                        .is_ok_and(|column| column.kind().is_number())
            };
            let (other, source) = start.iter().filter(is_source).exactly_one().ok()?;
            // With no script, a table that is too long is no source of itself.
            let own = self.step.sheet.column(&key.column)?;
            (source.column(&key.column).ok()?.id() != own.column.id()).then(|| Extremes {
                column: key.column.clone(),
                count,
                lowest: !key.descending,
                other: other.to_owned(),
            })
        });
        self.step.is_partly_checked |= extremes.is_none();
        rules.extend(extremes.map(Rule::from));
        Ok(rules)
    }

    fn claim(&mut self, node: &Node, start: &Tables) -> Lowered<Vec<Rule>> {
        let source = || {
            let named = node.child(Kind::Table).and_then(|leaf| {
                start
                    .names()
                    .find(|name| name.eq_ignore_ascii_case(&leaf.text))
            });
            let own = start
                .names()
                .filter(|name| self.step.sheet.name.starts_with(name))
                .max_by_key(|name| name.len());
            named
                .or(own)
                .or(start.names().exactly_one().ok())
                .map(str::to_owned)
                .ok_or(Failure::Misread)
        };
        Ok(match node.kind {
            Kind::Unique => self.unique_rule(node)?,
            Kind::Sorted => self.order_rule(node)?,
            Kind::Consistent => vec![
                HasFormat {
                    column: self
                        .column(&node.children[0], Profile::is_text)?
                        .name
                        .clone(),
                    format: Format::Consistent,
                }
                .into(),
            ],
            Kind::Consecutive => {
                let cell = self.column(&node.children[0], Profile::is_number)?.cell();
                let next = (cell.clone().then(Function::Previous, []))
                    .then(Function::Add, [Formula::count(1)]);
                self.rules_of(cell.then(Function::Equal, [next]))
            }
            Kind::SameRows => vec![SameRows { other: source()? }.into()],
            Kind::SameTotal => {
                let (other, column) = (
                    source()?,
                    self.column(&node.children[0], Profile::is_measure)?
                        .name
                        .clone(),
                );
                vec![
                    SameTotal {
                        other,
                        other_column: column.clone(),
                        column,
                    }
                    .into(),
                ]
            }
            _ => self.rules(node, true)?,
        })
    }

    pub(super) fn unique_rule(&mut self, node: &Node) -> Lowered<Vec<Rule>> {
        let is_whole = column_nodes(node)
            .iter()
            .all(|column| matches!(column.kind, Kind::Unsaid | Kind::AllCols));
        Ok(vec![if is_whole {
            Distinct {}.into()
        } else {
            Unique {
                columns: self.selection(node, Profile::any)?.names(),
            }
            .into()
        }])
    }

    fn order_rule(&mut self, node: &Node) -> Lowered<Vec<Rule>> {
        if let [key] = &node.children[..]
            && key.children[0].kind == Kind::Col
        {
            // Amounts that are still text are in order by their numbers.
            let value = self.column(&key.children[0], Profile::any)?.cell();
            if !matches!(value, Formula::Column(_)) {
                let side = if key.kind == Kind::Desc {
                    Function::LessOrEqual
                } else {
                    Function::GreaterOrEqual
                };
                let condition = value
                    .clone()
                    .then(side, [value.then(Function::Previous, [])]);
                return Ok(vec![
                    Relation {
                        condition,
                        per: Vec::new(),
                    }
                    .into(),
                ]);
            }
        }
        let by: Vec<SortKey> = children_in(node, &["Key"])
            .map(|key| self.sort_key(key, false))
            .try_collect()?;
        let per = self.groups(node, Kind::Per)?;
        Ok(vec![Order { by, per }.into()])
    }

    fn promise_of_change(&mut self, node: &Node, changed: &mut Vec<String>) -> Lowered<Vec<Rule>> {
        let (change, only) = (
            option(node, Kind::To).ok_or(Failure::Misread)?,
            option(node, Kind::Where),
        );
        let selection = self.selection(node, super::steps::suited_to(change))?;
        let has = |kinds: &[Kind]| {
            change
                .walk()
                .iter()
                .any(|inner| kinds.contains(&inner.kind))
        };
        let is_from_others = has(&[Kind::Col])
            && !has(&[Kind::This, Kind::It, Kind::Unsaid])
            && matches!(
                change.kind,
                Kind::If | Kind::Plus | Kind::Minus | Kind::Times | Kind::Over
            );
        let mut rules = Vec::new();
        for column in selection
            .columns
            .iter()
            .filter(|column| !selection.is_sweeping() || super::steps::suited_to(change)(column))
        {
            (self.step.this, self.step.subject) = (Some(column.clone()), Some(column.clone()));
            if !matches!(
                change.kind,
                Kind::Trimmed | Kind::Squeezed | Kind::AsNumber | Kind::AsDate | Kind::AsWhole
            ) {
                changed.push(column.name.clone());
            }
            match only {
                None if is_from_others => rules.extend(self.definition(column, change)?),
                None => rules.extend(self.forms(change, &column.name)?),
                // Once the negative ones are zero, none is negative.
                Some(test)
                    if matches!(change.kind, Kind::Val | Kind::Zero | Kind::EmptyCell)
                        && self.test(test)?.columns() == [column.name.as_str()] =>
                {
                    let is_same_kind = change.kind != Kind::Val
                        || count(&change.text).is_some() == column.is_number();
                    rules.extend(self.rules(test, false)?.into_iter().filter(|_| {
                        is_same_kind && !matches!(test.kind, Kind::Ge | Kind::Le | Kind::Not)
                    }));
                }
                Some(test) if change.kind == Kind::Val && selection.columns.len() == 1 => {
                    let only = self.row_test(test)?;
                    let value = self.cell_value(change, Some(column))?;
                    if !only.columns().contains(&column.name.as_str()) {
                        self.step.only = Some(only);
                        rules.extend(self.rules_of(column.cell().then(Function::Equal, [value])));
                    }
                }
                Some(_) => {}
            }
        }
        Ok(rules)
    }

    fn promise_of_replacing(
        &mut self,
        node: &Node,
        changed: &mut Vec<String>,
    ) -> Lowered<Vec<Rule>> {
        let news = node
            .all(Kind::Pair)
            .filter_map(|pair| option(pair, Kind::To))
            .map(|new| new.text.to_lowercase())
            .collect_vec();
        let olds = node
            .all(Kind::Pair)
            .flat_map(|pair| pair.all(Kind::Val))
            .filter(|old| !news.contains(&old.text.to_lowercase()))
            .collect_vec();
        let first = self.literal(olds.first().ok_or(Failure::Misread)?);
        let columns = match column_nodes(node)
            .iter()
            .all(|column| column.kind == Kind::Unsaid)
        {
            true => self
                .step
                .sheet
                .such(|column| column.spellings(&first).is_some()),
            false => self.selection(node, Profile::any)?.columns,
        };
        changed.extend(columns.iter().map(|column| column.name.clone()));
        let values = olds.iter().map(|old| self.separator(old)).collect_vec();
        let within = values.iter().all(|value| {
            !value.contains(char::is_alphanumeric)
                && news
                    .iter()
                    .all(|new| !new.contains(value) && !new.is_empty())
        });
        let any_case = values
            .iter()
            .any(|value| value.contains(char::is_alphabetic));
        Ok(columns
            .iter()
            .map(|column| {
                Forbidden {
                    column: column.name.clone(),
                    values: values.clone(),
                    within,
                    any_case,
                }
                .into()
            })
            .collect())
    }

    /// A new column holds what its words define.
    fn promise_of_column(&mut self, node: &Node, start: &Tables) -> Lowered<Vec<Rule>> {
        let is_new = |column: &Profile| {
            start
                .iter()
                .all(|(_, table)| table.column(&column.name).is_err())
        };
        let column = match node.child(Kind::Name) {
            Some(name) => link::columns(&name.text, &self.step.sheet)
                .into_iter()
                .find(|(fit, _)| *fit <= Fit::Part)
                .map(|(_, column)| column),
            None => self.step.sheet.such(is_new).into_iter().exactly_one().ok(),
        };
        // A new column is usually among the last.
        let column = match column {
            Some(column) => column,
            None => self.pick(
                "Which column is new?",
                self.step
                    .sheet
                    .columns
                    .iter()
                    .rev()
                    .take(3)
                    .cloned()
                    .collect(),
            )?,
        };
        let Some(value) = value_nodes(node).first().copied() else {
            self.step.subject = Some(column);
            return Ok(Vec::new());
        };
        self.definition(&column, value)
    }

    /// The column holds a value that is made of other columns.
    fn definition(&mut self, column: &Rc<Profile>, value: &Node) -> Lowered<Vec<Rule>> {
        let mut rules = self.forms(value, &column.name).unwrap_or_default();
        // It is not among its own sources.
        let sheet = Rc::clone(&self.step.sheet);
        self.step.sheet = Rc::new(sheet.without(&column.name));
        let formula = self.cell_value(value, None);
        self.step.sheet = sheet;
        let (per, order) = self.take_window();
        self.step.subject = Some(column.clone());
        let Some(formula) = formula.ok().filter(|formula| {
            order.is_empty()
                && !formula.columns().contains(&column.name.as_str())
                && !formula.columns().is_empty()
        }) else {
            self.step.is_partly_checked = true;
            return Ok(rules);
        };
        // Rows may have been sorted or removed since.
        self.doubt(if formula.uses_other_rows() {
            doubt::REAL
        } else {
            1.0
        });
        let given = formula
            .columns()
            .iter()
            .filter_map(|name| self.step.sheet.column(name))
            .filter(|source| source.has_blanks)
            .map(|source| source.cell().then(Function::IsBlank, []))
            .collect_vec();
        let equal = match is_inexact(value) {
            true => nearly(column, formula),
            false => column.cell().then(Function::Equal, [formula]),
        };
        rules.push(
            Relation {
                condition: Formula::any(
                    [equal]
                        .into_iter()
                        .chain(given.into_iter().filter(|_| value.kind == Kind::If)),
                ),
                per,
            }
            .into(),
        );
        if value.kind == Kind::If
            && (value.has(Kind::Else) || value.children.len() > 1)
            && self
                .step
                .sheet
                .such(|source| {
                    source.has_blanks && source.name != column.name && source.is_ordered()
                })
                .is_empty()
        {
            rules.extend(self.rules_of(negate(column.cell().then(Function::IsBlank, []))));
        }
        Ok(rules)
    }
}
