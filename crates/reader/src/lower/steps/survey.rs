//! Tables of a survey's answers, and its scales.

use itertools::Itertools;
use reins_intent::{Kind, Node};
use reins_script::Value;
use reins_script::steps::{
    Answers, Codebook, Crosstab, Frequencies, Reliability, ReverseScale, Shown,
};
use rust_decimal::Decimal;

use crate::literal::{number_formula, quantity_in};
use crate::lower::families::Selection;
use crate::lower::{Lowering, children_in, column_nodes, option};
use crate::profile::Profile;
use crate::refusal::{Failure, Lowered};

const USUAL_SCALES: [(i64, i64); 6] = [(1, 5), (1, 7), (1, 4), (0, 10), (1, 10), (0, 4)];

impl Lowering<'_> {
    fn weight(&mut self, node: &Node) -> Lowered<Option<String>> {
        self.step.subject = None;
        let named = Node::leaf(Kind::Col, "weight", 0..0);
        let said = option(node, Kind::Weight).map(|said| match said.kind {
            Kind::Unsaid => &named,
            _ => said,
        });
        said.map(|said| Ok(self.column(said, Profile::is_number)?.name.clone()))
            .transpose()
    }

    pub(super) fn crosstab(&mut self, node: &Node) -> Lowered<()> {
        let rows = self.groups(node, Kind::By)?;
        let column = self.groups(node, Kind::Across)?.remove(0);
        let said = children_in(node, &["Percentages"]).next();
        let show = match said.map(|said| said.kind) {
            None => Shown::Counts,
            Some(Kind::RowPercent) => Shown::RowPercent,
            Some(Kind::ColumnPercent) => Shown::ColumnPercent,
            Some(Kind::TotalPercent) => Shown::TotalPercent,
            Some(_) => self.choose(
                "What should add up to 100?",
                [
                    ("Each row", Shown::RowPercent),
                    ("Each column", Shown::ColumnPercent),
                    ("The whole table", Shown::TotalPercent),
                ],
            )?,
        };
        let weight = self.weight(node)?;
        self.step.scaffolding.clear();
        self.emit(Crosstab {
            rows,
            column,
            show,
            weight,
            ..Default::default()
        })?;
        self.leave_open("blanks");
        Ok(())
    }

    pub(super) fn frequencies(&mut self, node: &Node) -> Lowered<()> {
        let Selection { said, columns } = self.selection(node, Profile::any)?;
        let is_tick = |column: &Profile| column.is_flag() || column.distinct() < 2;
        let answers = match &columns[..] {
            _ if !node.has(Kind::Several) && !node.has(Kind::Sep) => Answers::Single,
            [list] => Answers::Separated(self.separator_in(node, list)?),
            _ if columns.iter().all(|column| is_tick(column)) => Answers::Ticked,
            _ => Answers::Spread,
        };
        let weight = self.weight(node)?;
        self.emit(Frequencies {
            columns: said,
            answers,
            weight,
            ..Default::default()
        })?;
        self.leave_open("blanks");
        Ok(())
    }

    pub(super) fn reverse_scale(&mut self, node: &Node) -> Lowered<()> {
        let selection = self.selection(node, Profile::is_number)?;
        let number = |said: &str| Some(quantity_in(said)?.number);
        let ends: Option<Vec<Decimal>> =
            node.all(Kind::Val).map(|leaf| number(&leaf.text)).collect();
        let given = (selection.columns.iter())
            .flat_map(|column| column.sorted())
            .filter_map(Value::as_decimal)
            .collect_vec();
        let (lowest, highest) = match ends.ok_or(Failure::Misread)?[..] {
            [one, other] => (one.min(other), one.max(other)),
            [points] if given.contains(&Decimal::ZERO) => (Decimal::ZERO, points - Decimal::ONE),
            [points] => (Decimal::ONE, points),
            // The answers need not reach the ends of their scale, so they only rule some out.
            _ => {
                let scales = USUAL_SCALES.map(|(low, high)| (low.into(), high.into()));
                let options = (scales.into_iter())
                    .filter(|(low, high)| given.iter().all(|it| low <= it && it <= high))
                    .map(|(low, high)| (format!("{low} to {high}"), (low, high)))
                    .collect_vec();
                if options.len() < 2 {
                    return Err(Failure::cannot(
                        "Say from where to where the scale runs, as in “on a scale from 0 to 10”.",
                    ));
                }
                self.choose_or("From where to where does the scale run?", options, |said| {
                    said.split_whitespace().filter_map(number).collect_tuple()
                })?
            }
        };
        self.emit(ReverseScale {
            columns: selection.said,
            lowest: number_formula(lowest),
            highest: number_formula(highest),
        })
    }

    pub(super) fn describe_columns(&mut self, node: &Node) -> Lowered<()> {
        if node.kind == Kind::Codebook {
            let columns = self.selection(node, Profile::any)?.said;
            return self.emit(Codebook { columns });
        }
        if column_nodes(node)[0].kind == Kind::Unsaid {
            return Err(Failure::cannot(
                "Say which columns are the items of the scale, as in “alpha of q1 to q5”.",
            ));
        }
        let columns = self.selection(node, Profile::is_number)?.said;
        self.emit(Reliability { columns })
    }
}
