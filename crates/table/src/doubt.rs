//! What a column's cells leave open, and the answers that a person can give.

use itertools::Itertools;
use reins_script::spelling::DecimalMark;
use reins_script::steps::Meaning;
use reins_script::wording::listed;
use reins_script::{Code, Problem, Spelling, Unit};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Column;
use crate::quantities::count_units;

/// What the cells leave open about their spelling, so that a person must say.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    DateOrder,
    DecimalMark,
    Century,
    /// `2,10` may be two choices.
    List,
    /// Several units that convert into each other.
    Unit,
    /// Several that do not, as currencies.
    Currency,
    /// `14%` beside `0.15`.
    Percent,
    /// `45:10` beside `1:02:10`.
    Clock,
    /// Some cells are blank because a workbook's formulas were never worked out.
    Formulas,
}

impl Doubt {
    /// Completes “nothing shows …”.
    pub fn question(self) -> &'static str {
        match self {
            Doubt::DateOrder => "whether the day or the month comes first",
            Doubt::DecimalMark => "whether the mark separates thousands or decimals",
            Doubt::Century => "which century its years are in",
            Doubt::List => "whether the comma separates choices or decimals",
            Doubt::Unit => "which unit to count in",
            Doubt::Currency => "how one compares with another",
            Doubt::Percent => "whether a number without the sign is a fraction or a percentage",
            Doubt::Clock => "whether two parts are hours and minutes, or minutes and seconds",
            Doubt::Formulas => "what they come to",
        }
    }
}

impl Column {
    /// What is in doubt, and the problem that this is for a step that needs the values.
    pub fn doubt(&self) -> Option<(Doubt, Problem)> {
        let (row, said) = self.describe_doubt()?;
        let problem = Problem::new(Code::Ambiguous, format!("{said} Say which is meant."));
        Some((
            self.reading().doubt?,
            problem.with_evidence(vec![self.evidence(row)]),
        ))
    }

    /// A row that shows what is in doubt, and a sentence that says it.
    pub fn describe_doubt(&self) -> Option<(usize, String)> {
        let doubt = self.reading().doubt?;
        let row = self.find_telling_row(doubt).unwrap_or_default();
        let holds = match doubt {
            // A filter may have left one currency.
            Doubt::Currency => Some(self.units())
                .filter(|units| units.len() > 1)
                .map(listed)
                .map(|units| format!("amounts in {units}"))?,
            Doubt::Unit => format!("amounts in {}", listed(self.units())),
            Doubt::Formulas => "formulas that were never worked out".to_owned(),
            _ => format!("“{}”", self.cell(row)),
        };
        let question = doubt.question();
        Some((
            row,
            format!(
                "{} holds {holds}, and nothing in the column shows {question}.",
                self.name()
            ),
        ))
    }

    /// The first row whose cell shows what is in doubt.
    fn find_telling_row(&self, doubt: Doubt) -> Option<usize> {
        let certain = self.reading().certain_spelling();
        let is_telling = |cell: &str| match doubt {
            Doubt::DecimalMark | Doubt::List => cell.contains(['.', ',']),
            Doubt::Percent => {
                cell.contains(|letter| matches!(letter, '1'..='9')) && !cell.contains('%')
            }
            Doubt::Clock => cell.matches(':').count() == 1,
            Doubt::Unit | Doubt::Currency => !cell.is_empty(),
            Doubt::Formulas => cell.is_empty(),
            Doubt::DateOrder | Doubt::Century => certain.read(cell, self.kind()).is_none(),
        };
        self.text().position(is_telling)
    }

    /// The units that its cells name, the commonest first.
    pub fn units(&self) -> Vec<Unit> {
        count_units(self.text(), self.reading().spelling)
    }

    /// The choices that settle its doubt, the likeliest first, each with the meaning that it states.
    pub fn answers(&self) -> Vec<(String, Meaning)> {
        let reading = self.reading();
        let Some(doubt) = reading.doubt else {
            return Vec::new();
        };
        let cell = self.cell(self.find_telling_row(doubt).unwrap_or_default());
        let cell = cell.trim();
        let fixed = |answers: &[(&str, Meaning)]| {
            answers
                .iter()
                .map(|(text, meaning)| ((*text).to_owned(), *meaning))
                .collect()
        };
        let worth = |spelling: Spelling| {
            let value = spelling
                .read(cell, reins_script::Type::Float)
                .unwrap_or_default();
            format!("{cell} is {value}")
        };
        let marked = |(mark, meaning): (DecimalMark, Meaning)| {
            let spelling = Spelling {
                decimal_mark: Some(mark),
                ..reading.spelling
            };
            (worth(spelling), meaning)
        };
        let mut marks = [
            (DecimalMark::Point, Meaning::DecimalPoint),
            (DecimalMark::Comma, Meaning::DecimalComma),
        ];
        marks.sort_by_key(|(mark, _)| reading.spelling.decimal_mark != Some(*mark));
        match doubt {
            Doubt::DateOrder => fixed(&[
                ("Day first", Meaning::DayFirst),
                ("Month first", Meaning::MonthFirst),
            ]),
            Doubt::DecimalMark => marks.map(marked).into(),
            Doubt::List => vec![marked(marks[0])],
            Doubt::Century => fixed(&[
                ("From 1950 to 2049", Meaning::LatestYear(2049)),
                ("From 1930 to 2029", Meaning::LatestYear(2029)),
                ("In the 1900s", Meaning::LatestYear(1999)),
                ("In the 2000s", Meaning::LatestYear(2099)),
            ]),
            Doubt::Unit => {
                let units = reading
                    .spelling
                    .unit
                    .into_iter()
                    .chain(self.units())
                    .unique();
                units
                    .map(|unit| (format!("Count in {unit}"), Meaning::Unit(unit)))
                    .collect()
            }
            Doubt::Currency => fixed(&[(
                "Take the numbers as they stand",
                Meaning::Unit(Unit::anything()),
            )]),
            Doubt::Percent => {
                let mut answers = vec![
                    (
                        format!("{cell} is a fraction, so that 1 is 100%"),
                        Meaning::Unit(Unit::fraction()),
                    ),
                    (format!("{cell} is {cell}%"), Meaning::Unit(Unit::percent())),
                ];
                answers.rotate_left(usize::from(reading.spelling.unit == Some(Unit::percent())));
                answers
            }
            Doubt::Formulas => fixed(&[("Take them as blank", Meaning::BlankFormulas)]),
            Doubt::Clock => vec![
                (
                    format!("{cell} is minutes and seconds"),
                    Meaning::Unit(Unit::short_duration()),
                ),
                (
                    format!("{cell} is hours and minutes"),
                    Meaning::Unit(Unit::duration()),
                ),
            ],
        }
    }
}
