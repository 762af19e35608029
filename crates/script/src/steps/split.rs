use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Scope, Set, Stop};
use crate::{Code, Formula, Function, Place, Problem};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Split {
    pub column: String,
    pub at: Cut,
    pub names: Vec<String>,
    pub extra: ExtraPieces,
    pub place: Place,
}

/// Where a text is cut.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cut {
    Separator(String),
    Pattern(String),
    Positions(Vec<usize>),
}

/// What happens when a cell has more pieces than there are new columns.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ExtraPieces {
    #[default]
    KeepInLast,
    KeepInFirst,
    Discard,
    Stop,
}

impl Kind for Split {
    const DEFINITION: Definition = Definition {
        op: "split",
        title: "Split into columns",
        group: "Cells",
        about: "Splits a column into new ones, and keeps it. Spaces around the pieces go.",
        sentence: "split {column:column} of $tables <at|separator=at {:text}|pattern=at the \
            pattern {:text}|positions=after the characters numbered (| and |{:count})> into \
            (names| and |{:new_column})<extra|keep_in_last=, keeping extra pieces in the \
            last|keep_in_first=, keeping extra pieces in the first|discard=, discarding \
            extra pieces|stop=, stopping if there are extra pieces>$place",
        hazards: &[(
            "extra",
            "Some cells have more pieces than there are new columns. What should happen to them?",
        )],
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let cell = to.column(&self.column)?;
        // Runs of spaces separate words once.
        let cell = if self.at == Cut::Separator(" ".to_owned()) {
            cell.then(Function::Trim, [])
        } else {
            cell
        };
        let count = self.names.len();
        if self.extra == ExtraPieces::Stop {
            let fixes = vec![to.replacement_fix(
                "Keep extra pieces in the last column",
                Split {
                    extra: ExtraPieces::KeepInLast,
                    ..self.clone()
                },
            )];
            let (condition, expected) = (
                self.at.after(&cell, count).then(Function::NotBlank, []),
                format!("Splitting {} expects at most {count} pieces", self.column),
            );
            to.stop(Stop {
                condition,
                column: self.column.clone(),
                code: Code::Stopped,
                expected,
                remedy: "Add a column, or keep the extra pieces.".to_owned(),
                fixes,
            })?;
        }
        let sets = self.names.iter().enumerate().map(|(index, name)| {
            Ok(Set::typed(
                name,
                self.piece(&cell, index)?.then(Function::Strip, []),
            ))
        });
        to.add(
            sets.collect::<Result<_, Problem>>()?,
            Scope::default(),
            &self.place,
        )
    }
}

impl Default for Cut {
    fn default() -> Cut {
        Cut::Separator(" ".to_owned())
    }
}

impl Cut {
    /// What is left of the cell after some cuts; blank if it has fewer.
    fn after(&self, cell: &Formula, cuts: usize) -> Formula {
        let cell = cell.clone();
        match self {
            _ if cuts == 0 => cell,
            Cut::Separator(separator) => cell.then(
                Function::TextAfter,
                [Formula::value(separator.as_str()), Formula::count(cuts)],
            ),
            Cut::Pattern(pattern) => {
                let start = Formula::value(format!("(?s)^(?:.*?(?:{pattern})){{{cuts}}}").as_str());
                cell.clone()
                    .then(Function::RegexMatch, [start.clone()])
                    .then(
                        Function::If,
                        [cell.then(Function::RegexReplace, [start, Formula::BLANK])],
                    )
            }
            Cut::Positions(positions) => {
                positions.get(cuts - 1).map_or(Formula::BLANK, |position| {
                    cell.then(Function::Mid, [Formula::count(position.saturating_add(1))])
                })
            }
        }
    }
}

impl Split {
    fn piece(&self, cell: &Formula, index: usize) -> Result<Formula, Problem> {
        let rest = self.at.after(cell, index);
        Ok(match (&self.at, self.extra) {
            (_, ExtraPieces::KeepInLast) if index + 1 == self.names.len() => rest,
            (Cut::Separator(separator), ExtraPieces::KeepInFirst) => {
                let separator = Formula::value(separator.as_str());
                let cuts = cell
                    .clone()
                    .then(Function::Occurrences, [separator.clone()]);
                let extra = cuts
                    .then(Function::Subtract, [Formula::count(self.names.len() - 1)])
                    .then(Function::Max, [Formula::count(0)]);
                let arguments = [
                    separator,
                    extra.then(Function::Add, [Formula::count(index + 1)]),
                ];
                match index {
                    0 => cell
                        .clone()
                        .then(Function::TextBefore, arguments)
                        .then(Function::Coalesce, [cell.clone()]),
                    _ => cell.clone().then(Function::SplitPart, arguments),
                }
            }
            (_, ExtraPieces::KeepInFirst) => {
                return Err(Problem::new(
                    Code::BadStep,
                    "Extra pieces can stay in the first column only when splitting at a text.",
                ));
            }
            (Cut::Separator(separator), _) => cell.clone().then(
                Function::SplitPart,
                [
                    Formula::value(separator.as_str()),
                    Formula::count(index + 1),
                ],
            ),
            (Cut::Pattern(pattern), _) => rest.then(
                Function::RegexReplace,
                [
                    Formula::value(format!("(?s)(?:{pattern}).*").as_str()),
                    Formula::BLANK,
                ],
            ),
            (Cut::Positions(positions), _) => {
                let start = index
                    .checked_sub(1)
                    .and_then(|before| positions.get(before))
                    .unwrap_or(&0);
                positions.get(index).map_or(rest.clone(), |end| {
                    rest.then(Function::Left, [Formula::count(end.saturating_sub(*start))])
                })
            }
        })
    }
}
