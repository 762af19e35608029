//! Values that depend on a test: labels, flags and bands.

use itertools::Itertools;
use reins_intent::{Kind, Node};
use reins_script::spelling::read_boolean;
use reins_script::{Formula, Function, Value};
use rust_decimal::Decimal;

use super::Term;
use crate::literal::{Quantity, count, number_formula, quantity_in};
use crate::lower::test::limits;
use crate::lower::{Lowering, doubt, option};
use crate::profile::{Nature, Profile};
use crate::refusal::{Failure, Lowered};

impl Lowering<'_> {
    pub(super) fn label(&mut self, node: &Node) -> Lowered<Term> {
        Ok(match node.kind {
            Kind::If => self.cases(node)?,
            Kind::Flag => Term::new(
                self.test(&node.children[0])?
                    .then(Function::Coalesce, [Formula::value(false)]),
                Nature::YesNo,
            ),
            Kind::Coalesce => {
                let first = self.value(&node.children[0], Profile::any)?;
                let rest: Vec<Formula> = node.children[1..]
                    .iter()
                    .map(|other| self.cell_value(other, first.column.as_deref()))
                    .try_collect()?;
                Term::new(first.formula.then(Function::Coalesce, rest), first.nature)
            }
            Kind::Bands => Term::text(self.bands(node)?),
            _ => Term::new(
                self.text(&node.children[0])?
                    .then(Function::Text, [])
                    .then(Function::YesNo, []),
                Nature::YesNo,
            ),
        })
    }

    /// A value that is to be written into a column, or into a new one.
    pub(in crate::lower) fn cell_value(
        &mut self,
        node: &Node,
        column: Option<&Profile>,
    ) -> Lowered<Formula> {
        if node.kind != Kind::Val {
            let term = self.value(node, Profile::any)?;
            return Ok(term.column.map_or(term.formula, |column| column.cell()));
        }
        let text = self.cell_text(node, column)?;
        let is_number = column.is_none_or(|column| column.nature == Nature::Number)
            && !(text.starts_with('0') && text.len() > 1 && !text.contains('.'));
        Ok(text
            .parse::<Decimal>()
            .ok()
            .filter(|_| is_number)
            .map_or_else(|| Formula::value(text.as_str()), number_formula))
    }

    /// A literal as a column would spell it: "zero" is 0, and "lapsed" is the Lapsed that is there already.
    pub(in crate::lower) fn cell_text(
        &mut self,
        leaf: &Node,
        column: Option<&Profile>,
    ) -> Lowered<String> {
        let said = self.literal(leaf);
        if self.is_quoted(leaf) {
            return Ok(said);
        }
        let number = Quantity::read(&said).filter(|quantity| quantity.unit().is_none());
        Ok(match (column, number) {
            (Some(column), Some(number))
                if column.nature == Nature::Number && !said.starts_with('0') =>
            {
                number.number.to_string()
            }
            (_, Some(number))
                if number.number.is_zero() && said.starts_with('z')
                    || said == "one" && column.is_none() =>
            {
                number.number.to_string()
            }
            (Some(column), _)
                if column.nature == Nature::Date
                    && crate::period::Period::read(
                        &said,
                        reins_script::spelling::DateOrder::DayFirst,
                    )
                    .is_some() =>
            {
                match self.day_of(leaf)? {
                    Formula::Value(day) => day.to_string(),
                    Formula::Call(Function::Live, ref day) if let Formula::Value(day) = &day[0] => {
                        day.to_string()
                    }
                    _ => said,
                }
            }
            (Some(column), _) if !said.contains(char::is_uppercase) => {
                let same_flag = column
                    .cells
                    .iter()
                    .find(|cell| column.is_flag() && read_boolean(cell) == read_boolean(&said));
                let spelt = column
                    .spellings(&said)
                    .and_then(|spellings| spellings.iter().exactly_one().ok())
                    .filter(|own| own.eq_ignore_ascii_case(&said));
                spelt
                    .or(same_flag)
                    .cloned()
                    .unwrap_or_else(|| self.sign_or_word(leaf))
            }
            _ => self.sign_or_word(leaf),
        })
    }

    /// Of the names of signs, only a few are likelier in a cell than the word itself.
    fn sign_or_word(&self, leaf: &Node) -> String {
        match self.separator(leaf) {
            sign if ["-", "?", "*"].contains(&sign.as_str())
                && !leaf.text.contains(char::is_uppercase) =>
            {
                sign
            }
            _ => leaf.text.clone(),
        }
    }

    fn cases(&mut self, node: &Node) -> Lowered<Term> {
        let target = self.step.this.clone();
        let (mut arguments, mut tested) = (Vec::new(), Vec::new());
        for case in node.all(Kind::Case) {
            arguments.push(self.test(&case.children[0])?);
            let subject = self.step.subject.clone();
            tested.extend(subject.clone());
            arguments.push(
                self.cell_value(
                    &case.children[1],
                    target
                        .as_deref()
                        .filter(|_| case.children[1].kind != Kind::Val),
                )?,
            );
            self.step.subject = subject;
        }
        let otherwise = option(node, Kind::Else)
            .map(|other| self.cell_value(other, None))
            .transpose()?;
        let tests_blanks = node
            .walk()
            .iter()
            .any(|inner| matches!(inner.kind, Kind::Blank | Kind::Empty | Kind::EmptyCell));
        let gappy = tested
            .iter()
            .find(|column| column.has_blanks && column.is_ordered() && !tests_blanks);
        if let (Some(column), Some(Formula::Value(label))) = (gappy, &otherwise) {
            let options = [
                (format!("They get \"{label}\""), false),
                ("They stay blank".to_owned(), true),
            ];
            if self.choose(
                &format!("What about the rows with no {}?", column.name),
                options,
            )? {
                arguments.splice(
                    0..0,
                    [column.cell().then(Function::IsBlank, []), Formula::BLANK],
                );
            }
        }
        // Labels of several types, such as 1 and "none", share a column of text.
        let is_text = |formula: &Formula| matches!(formula, Formula::Value(Value::Text(_)));
        arguments.extend(otherwise.or_else(|| target.map(|column| column.cell())));
        let nature = if arguments.iter().any(is_text) {
            Nature::Text
        } else {
            Nature::Number
        };
        Ok(Term::new(Formula::call(Function::If, arguments), nature))
    }

    fn bands(&mut self, node: &Node) -> Lowered<Formula> {
        let column = self.column(&node.children[0], Profile::is_measure)?;
        let (value, labels) = (
            column.cell(),
            node.all(Kind::Val)
                .map(|leaf| self.literal(leaf))
                .collect_vec(),
        );
        if let [low, high] = &labels[..] {
            let options = limits(&column, true)
                .into_iter()
                .map(|(_, limit)| (format!("{high} above {limit}"), limit));
            self.doubt(doubt::REAL);
            let limit = self.choose_or(
                &format!("Where does “{high}” start?"),
                options,
                |answer| Some(quantity_in(answer)?.number),
            )?;
            let side = |function: Function, label: &str| {
                [
                    value.clone().then(function, [number_formula(limit)]),
                    Formula::value(label),
                ]
            };
            return Ok(Formula::call(
                Function::If,
                side(Function::Greater, high)
                    .into_iter()
                    .chain(side(Function::LessOrEqual, low)),
            ));
        }
        let pieces = option(node, Kind::Pieces).and_then(|leaf| {
            count(&leaf.text).or(leaf
                .text
                .to_lowercase()
                .starts_with("quartile")
                .then_some(4))
        });
        if let Some(pieces) = pieces
            .or(Some(labels.len()))
            .filter(|pieces| (2..=100).contains(pieces))
        {
            // Equal shares of the rows are one way among several.
            self.doubt(doubt::REAL);
            let band = |at: usize| {
                let limit = value.clone().then(
                    Function::Percentile,
                    [number_formula(
                        (Decimal::from(at) / Decimal::from(pieces))
                            .round_dp(4)
                            .normalize(),
                    )],
                );
                [
                    value.clone().then(Function::LessOrEqual, [limit]),
                    labels
                        .get(at - 1)
                        .map_or(Formula::count(at), |label| Formula::value(label.as_str())),
                ]
            };
            return Ok(Formula::call(Function::If, (1..=pieces).flat_map(band)));
        }
        let width = match option(node, Kind::Width) {
            Some(leaf) => Quantity::read(&leaf.text)
                .map(|width| width.number)
                .or(leaf.text.starts_with("decade").then_some(Decimal::TEN))
                .ok_or(Failure::Misread)?,
            None => {
                let (low, high) = column
                    .sorted()
                    .first()
                    .and_then(Value::as_f64)
                    .zip(column.sorted().last().and_then(Value::as_f64))
                    .ok_or(Failure::Misread)?;
                let unit =
                    Decimal::try_from(10f64.powf(((high - low).max(1.0) / 2.0).log10().floor()))
                        .map_err(|_| Failure::Misread)?;
                let options = [1, 2, 5]
                    .map(|times| unit * Decimal::from(times))
                    .map(|width| (width.to_string(), width));
                self.choose_or("How wide should the bands be?", options, |answer| {
                    Some(quantity_in(answer)?.number)
                })?
            }
        };
        let low = value.then(Function::Floor, [number_formula(width)]);
        let last = if column.kind == reins_script::Type::Integer {
            width - Decimal::ONE
        } else {
            width
        };
        let band = Formula::call(
            Function::Concat,
            [
                low.clone(),
                Formula::value("-"),
                low.then(Function::Add, [number_formula(last)]),
            ],
        );
        Ok(column
            .cell()
            .then(Function::NotBlank, [])
            .then(Function::If, [band]))
    }
}
