//! New columns. A formula that a plainer step can say gets that step.

use itertools::Itertools;
use reins_intent::{Kind, Node};
use reins_script::steps::{
    AddColumn, Concatenate, CopyColumn, Cut, Extract, InsertColumn, Piece, Running, ScaleMean,
    Split, Window,
};
use reins_script::{Action, Columns, Formula, Function, Place, SortKey, Value};

use crate::literal::count;
use crate::lower::{Lowering, doubt, option, value_nodes};
use crate::profile::{Nature, Profile};
use crate::refusal::{Failure, Lowered};

/// Where a column has both, a semicolon parts the pieces and the commas are their own.
const SEPARATORS: [&str; 10] = ["\n", ";", "|", ",", " - ", "/", "_", " ", "-", ":"];

impl Lowering<'_> {
    pub(super) fn add_column(&mut self, node: &Node) -> Lowered<()> {
        let given = node
            .child(Kind::Name)
            .map(|leaf| self.literal(leaf).trim_end_matches(':').to_owned())
            .filter(|name| !name.is_empty());
        let Some(value) = value_nodes(node).into_iter().next() else {
            return self.add_named_only(node, given.ok_or(Failure::Misread)?);
        };
        self.step.this = None;
        if let Some(least) = option(node, Kind::Answered) {
            let least = count(&least.text).filter(|_| value.kind == Kind::Mean);
            let scale = ScaleMean {
                columns: self.selection(value, Profile::is_number)?.said,
                name: self.new_column_name(given.as_deref().unwrap_or("score")),
                least: Some(least.ok_or(Failure::Misread)?),
                place: self.place(node, &[])?.unwrap_or_default(),
            };
            return self.emit(scale);
        }
        let formula = self.cell_value(value, None)?;
        let formula = if node.has(Kind::BlanksAsZero) {
            blanks_as_zero(&formula)
        } else {
            formula
        };
        let wanted = given.clone().unwrap_or_else(|| self.name_for(value));
        if given.is_some_and(|name| self.step.sheet.column(&name).is_some()) {
            let options = [
                (format!("Into {wanted}, in place of its values"), true),
                ("Into a new column".to_owned(), false),
            ];
            if self.choose("Where should the result go?", options)? {
                return self.set_to_formula(Columns::named([wanted]), formula);
            }
        }
        let (name, place, (per, order)) = (
            self.new_column_name(&wanted),
            self.place(node, &[])?.unwrap_or_default(),
            self.take_window(),
        );
        let plain = plainer_step(
            &formula,
            name.clone(),
            place.clone(),
            per.clone(),
            order.clone(),
        )
        .filter(|_| self.step.only.is_none());
        self.emit(plain.unwrap_or_else(|| {
            AddColumn {
                name,
                formula,
                per,
                order,
                place,
            }
            .into()
        }))
    }

    /// "Add the town" is a lookup if another table has towns.
    fn add_named_only(&mut self, node: &Node, name: String) -> Lowered<()> {
        let is_elsewhere = self.given_sheets().iter().any(|sheet| {
            sheet.name != self.step.sheet.name && !crate::link::columns(&name, sheet).is_empty()
        });
        if is_elsewhere {
            self.doubt(doubt::REAL);
            let bring = Node::new(Kind::Bring, vec![Node::leaf(Kind::Col, &name, 0..0)]);
            return self.join(&Node::new(Kind::Join, vec![bring]));
        }
        self.doubt(doubt::GRAVE);
        let place = self.place(node, &[])?.unwrap_or_default();
        self.emit(InsertColumn {
            name: self.new_column_name(&name),
            place,
        })
    }

    pub(super) fn split(&mut self, node: &Node) -> Lowered<()> {
        let column = self.column(&node.children[0], Profile::is_text)?;
        if column.nature == Nature::Number && !node.has(Kind::Sep) && !node.has(Kind::AfterChars) {
            return self.split_by_sign(node, &column);
        }
        let (at, found) = match option(node, Kind::AfterChars) {
            Some(leaf) => (
                Cut::Positions(vec![count(&leaf.text).ok_or(Failure::Misread)?]),
                2,
            ),
            None => {
                let separator = self.separator_in(node, &column)?;
                let pieces = column
                    .cells
                    .iter()
                    .map(|cell| {
                        cell.split(&separator)
                            .filter(|piece| !piece.trim().is_empty())
                            .count()
                    })
                    .collect_vec();
                // Most names have two words, but a list is as long as its longest.
                let usual = pieces
                    .iter()
                    .counts()
                    .into_iter()
                    .max_by_key(|(pieces, cells)| (*cells, **pieces))
                    .map(|(pieces, _)| *pieces);
                let found = if separator == " " {
                    usual
                } else {
                    pieces.iter().max().copied()
                };
                (Cut::Separator(separator), found.unwrap_or(2).max(2))
            }
        };
        let mut names = node
            .all(Kind::Name)
            .map(|leaf| self.literal(leaf))
            .collect_vec();
        // Names that a space parts have the first name first, in whatever order they were asked for.
        if at == Cut::Separator(" ".to_owned())
            && names.len() == 2
            && names[1].to_lowercase().starts_with("first")
        {
            names.reverse();
        }
        // In "first and last name", the last word is that of both.
        if let [first, last] = &mut names[..]
            && !first.contains(' ')
            && first.eq_ignore_ascii_case("first")
            && let Some((_, noun)) = last.split_once(' ')
        {
            *first = format!("{first} {noun}");
        }
        let pieces = option(node, Kind::Pieces)
            .and_then(|leaf| count(&leaf.text))
            .unwrap_or(if names.len() > 1 { names.len() } else { found });
        names.extend((names.len() + 1..=pieces.min(100)).map(|at| format!("{}_{at}", column.name)));
        let names = names
            .iter()
            .map(|name| self.new_column_name(name))
            .collect();
        self.emit(Split {
            column: column.name.clone(),
            at,
            names,
            extra: Default::default(),
            place: Place::Last,
        })?;
        self.leave_open("extra");
        Ok(())
    }

    /// Amounts part into those below zero and those above, as debits and credits do.
    fn split_by_sign(&mut self, node: &Node, column: &Profile) -> Lowered<()> {
        let (one, other) = node
            .all(Kind::Name)
            .map(|leaf| self.literal(leaf))
            .collect_tuple()
            .ok_or(Failure::Misread)?;
        let options = [[&one, &other], [&other, &one]].map(|names| (names[0].clone(), names));
        let names = self.choose(
            "Which column takes the negative amounts, without their sign?",
            options,
        )?;
        for (name, side) in names
            .into_iter()
            .zip([Function::Less, Function::GreaterOrEqual])
        {
            let formula = column
                .cell()
                .then(side, [Formula::count(0)])
                .then(Function::If, [column.cell().then(Function::Abs, [])]);
            self.emit(AddColumn {
                name: self.new_column_name(name),
                formula,
                ..Default::default()
            })?;
        }
        Ok(())
    }

    /// The separator that a node gives, or else the one that most cells have.
    pub(super) fn separator_in(&mut self, node: &Node, column: &Profile) -> Lowered<String> {
        let holding = |sign: &str| {
            column
                .cells
                .iter()
                .filter(|cell| cell.trim().contains(sign))
                .count()
        };
        if let Some(leaf) = option(node, Kind::Sep) {
            let said = self.separator(leaf);
            self.doubt(if holding(&said) == 0 {
                doubt::GRAVE
            } else {
                1.0
            });
            return Ok(said);
        }
        let most = SEPARATORS
            .iter()
            .map(|sign| holding(sign))
            .max()
            .unwrap_or(0);
        let usual = SEPARATORS
            .into_iter()
            .find(|sign| holding(sign) * 2 >= most && most > 0);
        usual.map(str::to_owned).ok_or_else(|| {
            Failure::Unsuited(format!(
                "I see nothing to split {} at. Say which sign parts its pieces.",
                column.name
            ))
        })
    }
}

pub(super) fn blanks_as_zero(formula: &Formula) -> Formula {
    formula.map_columns(&|name| Formula::column(name).then(Function::Coalesce, [Formula::count(0)]))
}

fn plainer_step(
    formula: &Formula,
    name: String,
    place: Place,
    per: Vec<String>,
    order: Vec<SortKey>,
) -> Option<Action> {
    use Formula::{Call, Column};
    let (function, arguments) = match formula {
        Formula::Value(Value::Blank) => return Some(InsertColumn { name, place }.into()),
        Column(column) => {
            return Some(
                CopyColumn {
                    column: column.clone(),
                    from: None,
                    name,
                    place,
                }
                .into(),
            );
        }
        Formula::Value(_) => return None,
        Call(function, arguments) => (*function, &arguments[..]),
    };
    let count = |value: &Value| usize::try_from(value.as_i64()?).ok();
    let extract = |part: Piece, column: &String| {
        Some(
            Extract {
                part,
                column: column.clone(),
                name: name.clone(),
                place: place.clone(),
            }
            .into(),
        )
    };
    let of = match (function, arguments) {
        (Function::TextJoin, [Formula::Value(separator), columns @ ..])
            if columns.iter().all(|part| matches!(part, Column(_))) =>
        {
            let columns = Columns::named(columns.iter().flat_map(Formula::columns));
            return Some(
                Concatenate {
                    columns,
                    separator: separator.as_text().into_owned(),
                    name,
                    place,
                }
                .into(),
            );
        }
        (Function::Left, [Column(column), Formula::Value(length)]) => {
            return extract(Piece::First(count(length)?), column);
        }
        (Function::Right, [Column(column), Formula::Value(length)]) => {
            return extract(Piece::Last(count(length)?), column);
        }
        (Function::NumberIn, [Column(column)]) => return extract(Piece::Number, column),
        (Function::RegexExtract, [Column(column), Formula::Value(pattern)]) => {
            return extract(Piece::Pattern(pattern.as_text().into_owned()), column);
        }
        (Function::Strip, [Call(side @ (Function::TextBefore | Function::TextAfter), inner)]) => {
            let [Column(column), Formula::Value(sign)] = &inner[..] else {
                return None;
            };
            let sign = sign.as_text().into_owned();
            return extract(
                if *side == Function::TextBefore {
                    Piece::Before(sign)
                } else {
                    Piece::After(sign)
                },
                column,
            );
        }
        (Function::Row, []) => Running::RowNumber,
        (Function::Rank | Function::DenseRank, [Column(column), rest @ ..]) => Running::Rank {
            column: column.clone(),
            smallest_first: !rest.is_empty(),
            dense: function == Function::DenseRank,
        },
        (Function::RunningSum, [Column(column)]) => Running::RunningTotal(column.clone()),
        (Function::Previous, [Column(column)]) => Running::Previous(column.clone()),
        (Function::Next, [Column(column)]) => Running::Next(column.clone()),
        (Function::MovingAverage, [Column(column), Formula::Value(rows)]) => {
            Running::MovingAverage {
                column: column.clone(),
                rows: count(rows)?,
            }
        }
        _ => return None,
    };
    Some(
        Window {
            name,
            of,
            per,
            order,
            place,
        }
        .into(),
    )
}
