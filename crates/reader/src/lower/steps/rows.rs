//! Keeping, removing and ordering rows.

use itertools::Itertools;
use reins_intent::{Kind, Node};
use reins_script::steps::{
    Cell, CopyRows, Dedupe, Filter, FuzzyDedupe, InsertRow, KeepColumns, MoveRow, Sample, Sort,
    Survivor, SwapRows, Top,
};
use reins_script::{Action, Amount, Columns, Formula, Function, SortKey};

use crate::literal::{Quantity, ordinal, quantity_in};
use crate::lower::families::Selection;
use crate::lower::{Lowering, children_in, column_nodes, doubt, option};
use crate::profile::Profile;
use crate::refusal::{Failure, Lowered};

impl Lowering<'_> {
    pub(super) fn filter(&mut self, node: &Node) -> Lowered<()> {
        let (remove, test) = (node.kind == Kind::Remove, &node.children[0]);
        let both = option(node, Kind::Where)
            .map(|only| Node::new(Kind::And, vec![test.clone(), only.clone()]));
        self.filter_by(both.as_ref().unwrap_or(test), remove)
    }

    fn filter_by(&mut self, test: &Node, remove: bool) -> Lowered<()> {
        let looks_up = test.walk().iter().any(|inner| inner.kind == Kind::FoundIn);
        match test.kind {
            Kind::FoundIn => return self.keep_matched(test, !remove),
            Kind::Not if looks_up => return self.filter_by(&test.children[0], !remove),
            Kind::And if looks_up && !remove => {
                return test
                    .children
                    .iter()
                    .try_for_each(|part| self.filter_by(part, false));
            }
            _ if remove && self.drop_sparse_rows(test)? => return Ok(()),
            _ => {}
        }
        let condition = self.test(test)?;
        let (per, order) = self.take_window();
        self.emit(Filter {
            remove,
            condition,
            per,
            order,
        })
    }

    /// Tables hold no colours, but a workbook colours the rows that meet a condition.
    pub(super) fn highlight(&mut self, node: &Node) -> Lowered<()> {
        self.doubt(doubt::REAL);
        self.caveat = Some(
            "A step cannot colour rows, but it can mark them, and a sheet of the workbook can highlight the marked ones."
                .to_owned(),
        );
        let flag = Node::new(Kind::Flag, vec![node.children[0].clone()]);
        let name = Node::leaf(Kind::Name, &self.new_column_name("marked"), 0..0);
        self.add_column(&Node::new(Kind::Add, vec![name, flag]))
    }

    /// A rule changes nothing by itself. If rows break it, the person says what is to happen.
    pub(super) fn enforce(&mut self, node: &Node) -> Lowered<()> {
        let (test, this) = (&node.children[0], Node::new(Kind::This, Vec::new()));
        let change = |kind: Kind| {
            Node::new(
                Kind::To,
                vec![Node::new(
                    kind,
                    [this.clone()]
                        .into_iter()
                        .chain(test.child(Kind::Val).cloned())
                        .collect(),
                )],
            )
        };
        let set = |kind: Kind| {
            Node::new(
                Kind::Set,
                column_nodes(test)
                    .into_iter()
                    .cloned()
                    .chain([change(kind)])
                    .collect(),
            )
        };
        let remedy = match test.kind {
            Kind::IsNumber => set(Kind::AsNumber),
            Kind::IsWhole => set(Kind::AsWhole),
            Kind::IsDate => set(Kind::AsDate),
            Kind::IsUpper => set(Kind::Upper),
            Kind::IsLower => set(Kind::Lower),
            Kind::IsTitle => set(Kind::Title),
            Kind::IsTrimmed => set(Kind::Trimmed),
            Kind::IsSingleSpaced => set(Kind::Squeezed),
            Kind::HasPlaces => set(Kind::Rounded),
            Kind::Shaped => set(Kind::Formatted),
            Kind::Consistent => Node::new(Kind::Tidy, test.children.clone()),
            Kind::Unique => Node::new(Kind::Dedupe, test.children.clone()),
            Kind::Sorted => Node::new(Kind::Sort, children_in(test, &["Key"]).cloned().collect()),
            Kind::SameRows | Kind::SameTotal | Kind::Consecutive => return Ok(()),
            _ => Node::new(
                Kind::Remove,
                [Node::new(Kind::Not, vec![test.clone()])]
                    .into_iter()
                    .chain(node.child(Kind::Where).cloned())
                    .collect(),
            ),
        };
        let (before, fit, points) = (self.scope.clone(), self.fit, self.points.len());
        if self.dispatch(&remedy).is_ok() && !self.scope.has_same_tables(&before) {
            self.doubt(doubt::REAL);
            return Ok(());
        }
        self.rewind(&before.script.steps);
        self.points.truncate(points);
        self.step.scaffolding.clear();
        self.fit = fit;
        Ok(())
    }

    pub(super) fn dedupe(&mut self, node: &Node) -> Lowered<()> {
        let mut selection = self.compared_columns(node)?;
        if node.kind == Kind::UniqueValues {
            let only = self.step.only.take();
            let list = self
                .draft(KeepColumns {
                    columns: selection.said,
                })
                .into_table(self.new_table_name(&format!("{}_values", self.step.sheet.name)));
            self.push(reins_script::Step { only, ..list })?;
            return self.emit(Dedupe::default());
        }
        if selection.said == Columns::All && !node.has(Kind::AllCols) {
            selection = self.ask_what_repeats(selection)?;
        }
        if node.has(Kind::Fuzzy) {
            return self.emit(FuzzyDedupe {
                columns: selection.said,
                ..Default::default()
            });
        }
        let mut keys = selection.names();
        for (key, column) in keys
            .iter_mut()
            .zip(&selection.columns)
            .filter(|(_, column)| node.has(Kind::AnyCase) && column.is_text())
        {
            *key = self.add_scaffolding(
                &format!("plain {key}"),
                column
                    .cell()
                    .then(Function::Trim, [])
                    .then(Function::Lower, []),
            )?;
        }
        if let Some(order) = children_in(node, &["Key"]).next() {
            let order = vec![self.sort_key(order, true)?];
            // Rows with no key repeat nothing, as in a plain dedupe.
            let unkeyed = selection
                .columns
                .iter()
                .all(|column| column.has_blanks)
                .then(|| {
                    Formula::all(
                        selection
                            .columns
                            .iter()
                            .map(|column| column.cell().then(Function::IsBlank, [])),
                    )
                });
            let first = Formula::call(Function::Row, []).then(Function::Equal, [Formula::count(1)]);
            return match unkeyed {
                Some(unkeyed) => self.emit(Filter {
                    remove: false,
                    condition: Formula::any([first, unkeyed]),
                    per: keys,
                    order,
                }),
                None => self.emit(Top {
                    count: Amount::Count(1),
                    per: keys,
                    order,
                    ..Default::default()
                }),
            };
        }
        let keep = children_in(node, &["Survivor"])
            .next()
            .map(|said| survivor(said.kind));
        let sets = match () {
            () if node.has(Kind::Either) => {
                keys.into_iter().map(|key| Columns::named([key])).collect()
            }
            () if node.has(Kind::AnyCase) => vec![Columns::Named(keys)],
            () => vec![selection.said],
        };
        for columns in sets {
            self.emit(Dedupe {
                columns,
                keep: keep.unwrap_or_default(),
            })?;
            if keep.is_none() {
                self.leave_open("keep");
            }
        }
        Ok(())
    }

    /// If no two whole rows are the same, "duplicates" are rows that agree in less.
    fn ask_what_repeats(&mut self, every: Selection) -> Lowered<Selection> {
        let whole = self.scope.after(&[self.draft(Dedupe::default())]);
        if !whole.has_same_tables(&self.scope) {
            return Ok(every);
        }
        let repeats = self.step.sheet.such(|column| {
            column.distinct() < column.cells.len()
                && column.distinct() * 3 > column.cells.len() * 2
                && !column.is_measure()
                && !column.is_date()
        });
        let each = repeats.into_iter().map(|column| {
            (
                format!("The same {}", column.name),
                Selection::of(vec![column]),
            )
        });
        self.choose(
            "What makes two rows duplicates?",
            [("Every cell is the same".to_owned(), every)]
                .into_iter()
                .chain(each),
        )
    }

    fn how_many(&mut self, node: &Node, usual: Option<usize>) -> Lowered<Amount> {
        match (
            node.child(Kind::Val),
            usual.filter(|_| !node.has(Kind::Few)),
        ) {
            (Some(leaf), _) => Quantity::read(&leaf.text)
                .and_then(|quantity| quantity.as_amount())
                .ok_or(Failure::Misread),
            (None, Some(count)) => Ok(Amount::Count(count)),
            (None, None) => self.choose_or(
                "How many rows?",
                [3, 5, 10, 2, 20].map(|count| (count.to_string(), Amount::Count(count))),
                |answer| quantity_in(answer)?.as_amount(),
            ),
        }
    }

    /// Makes the step's condition a filter before it.
    fn keep_only_rows(&mut self) -> Lowered<()> {
        let filter = |condition| Filter {
            condition,
            ..Default::default()
        };
        self.step
            .only
            .take()
            .map_or(Ok(()), |only| self.emit(filter(only)))
    }

    pub(super) fn top(&mut self, node: &Node) -> Lowered<()> {
        let count = self.how_many(node, Some(1))?;
        let order = self.sort_keys(node, true)?;
        let per = self.groups(node, Kind::Per)?;
        self.keep_only_rows()?;
        let last = node.has(Kind::FromEnd);
        self.doubt(if last && !order.is_empty() {
            doubt::REAL
        } else {
            1.0
        });
        if per.is_empty() && !order.is_empty() && count != Amount::Count(1) {
            self.emit(Sort { by: order.clone() })?;
        }
        self.emit(Top {
            last,
            count,
            per,
            order,
            ties: node.has(Kind::Ties),
        })?;
        if !node.has(Kind::Ties) {
            self.leave_open("ties");
        }
        Ok(())
    }

    /// A key such as the total of each customer is about groups, which are summed up first.
    fn sort_keys(&mut self, node: &Node, must_ask: bool) -> Lowered<Vec<SortKey>> {
        let keys = children_in(node, &["Key"]).collect_vec();
        if let [key] = keys[..]
            && let Some(per) = key.children[0]
                .child(Kind::Per)
                .filter(|_| key.children[0].kind.class() == "Total" && node.kind == Kind::Top)
        {
            let mut total = key.children[0].clone();
            total.children.retain(|child| child.kind != Kind::Per);
            self.summarise(&Node::new(
                Kind::Summarise,
                vec![total, Node::new(Kind::By, per.children.clone())],
            ))?;
            return Ok(vec![self.sort_key(
                &Node::new(key.kind, vec![Node::new(Kind::It, Vec::new())]),
                must_ask,
            )?]);
        }
        let keys: Vec<SortKey> = keys
            .into_iter()
            .map(|key| self.sort_key(key, must_ask))
            .try_collect()?;
        Ok(keys
            .into_iter()
            .unique_by(|key| key.column.clone())
            .collect())
    }

    pub(super) fn order_rows(&mut self, node: &Node) -> Lowered<()> {
        let (formula, descending) = match node.kind {
            Kind::Sample => {
                let count = self.how_many(node, None)?;
                let per = self.groups(node, Kind::Per)?;
                self.keep_only_rows()?;
                return self.emit(Sample {
                    count,
                    per,
                    seed: 1,
                });
            }
            Kind::Sort => {
                self.doubt(if self.step.only.is_some() {
                    doubt::REAL
                } else {
                    1.0
                });
                self.keep_only_rows()?;
                let mut by = self.sort_keys(node, false)?;
                let mut steps = self.scope.script.steps.clone();
                let is_own = steps.len() > self.request.waiting.script.steps.len();
                // A sort straight after another would undo it, so it is meant to break the ties.
                if let Some(last) = steps
                    .pop()
                    .filter(|last| is_own && last.tables == self.step.tables)
                    && let Action::Sort(first) = last.action
                {
                    let is_opposed =
                        |key: &SortKey| by.iter().any(|own| own.column == key.column && own != key);
                    let is_clear = !first.by.iter().any(is_opposed);
                    self.doubt(if is_clear {
                        doubt::SLIGHT
                    } else {
                        doubt::GRAVE
                    });
                    let keys = first.by.into_iter().chain(by);
                    by = keys.unique_by(|key| key.column.clone()).collect();
                    self.rewind(&steps);
                }
                return self.emit(Sort { by });
            }
            Kind::Shuffle => (Formula::call(Function::Shuffle, [Formula::count(1)]), false),
            _ => (Formula::call(Function::Row, []), true),
        };
        let key = self.add_scaffolding("sort key", formula)?;
        self.emit(Sort {
            by: vec![SortKey::new(key, descending)],
        })
    }

    pub(super) fn place_rows(&mut self, node: &Node) -> Lowered<()> {
        let position = match children_in(node, &["Place"]).next() {
            Some(place) if place.kind == Kind::AtStart => Some(1),
            Some(place) if place.kind == Kind::Position => {
                Some(ordinal(&place.children[0].text).ok_or(Failure::Misread)?)
            }
            _ => None,
        };
        let tests: Vec<Formula> = children_in(node, &["Test"])
            .map(|test| self.row_test(test))
            .try_collect()?;
        match (node.kind, &tests[..]) {
            (Kind::InsertRow, _) => {
                let mut cells = Vec::new();
                for cell in node.all(Kind::Cell) {
                    let column = self.column(&cell.children[0], Profile::any)?;
                    self.step.subject = None;
                    cells.push(Cell {
                        column: column.name.clone(),
                        value: self.cell_text(&cell.children[1], Some(&column))?,
                    });
                }
                self.emit(InsertRow {
                    at: position,
                    cells,
                })
            }
            (Kind::MoveRow, [row]) if self.scope.count_rows(&self.step.sheet, row) == Some(1) => {
                self.emit(MoveRow {
                    row: row.clone(),
                    to: position.unwrap_or(self.step.sheet.height),
                })
            }
            (Kind::MoveRow, [rows]) if position.is_none_or(|position| position == 1) => {
                let key = self.add_scaffolding(
                    "sort key",
                    rows.clone()
                        .then(Function::If, [Formula::count(1), Formula::count(0)]),
                )?;
                self.emit(Sort {
                    by: vec![SortKey::new(key, position.is_some())],
                })
            }
            (Kind::SwapRows, [first, second]) => self.emit(SwapRows {
                first: first.clone(),
                second: second.clone(),
            }),
            (Kind::CopyRows, _) => {
                let leaf = option(node, Kind::Target).ok_or(Failure::Misread)?;
                let target = self
                    .table(leaf)?
                    .into_iter()
                    .next()
                    .ok_or(Failure::Misread)?;
                let copy = CopyRows {
                    one: false,
                    from: self.step.sheet.name.clone(),
                    rows: Formula::all(tests),
                    at: None,
                };
                self.push(reins_script::Step::new(&target.name, copy))
            }
            _ => Err(Failure::Misread),
        }
    }
}

pub(in crate::lower) fn survivor(kind: Kind) -> Survivor {
    match kind {
        Kind::KeepLast => Survivor::Last,
        Kind::KeepFullest => Survivor::Fullest,
        Kind::KeepNone => Survivor::None,
        _ => Survivor::First,
    }
}
