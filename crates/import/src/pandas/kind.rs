//! What pandas knows about a series' values: their dtype, and which are missing.

use std::rc::Rc;

use reins_script::Formula;

use super::Refused;
use super::formulas::lit;
use super::pieces::Split;

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) enum Dtype {
    /// Nothing but missing values.
    #[default]
    Null,
    Int,
    Float,
    /// Ints in some rows and floats in others.
    Number,
    /// In a formula, a blank stands for false.
    Bool,
    /// True, false or missing.
    Flag,
    Text,
    /// Texts beside other values, all held as text. The flag says that it is Python's text.
    Mixed(bool),
    Category(Rc<Vec<String>>),
    /// A list of pieces. The formula gives the text before it was split.
    Pieces(Split),
    Moment,
    Day,
    Time,
    /// Held as seconds.
    Span,
    /// Held as its first day.
    Period(char),
    /// The result of a line that was refused.
    Unknown(Refused),
}

/// What a missing value is in Python.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) enum Null {
    #[default]
    Nan,
    /// NaN in a column of objects, where a test on text gives NaN too.
    Object,
    /// `pd.NA`, which makes every comparison missing.
    Na,
    None,
    /// None in some rows, and NaN in others.
    Either,
}

/// An empty text is a blank to Reins, but not missing to pandas.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) enum Missing {
    #[default]
    Blank,
    When(Formula),
    /// A reshape has lost the difference.
    Unknown,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Kind {
    pub dtype: Dtype,
    pub null: Null,
    pub missing: Missing,
    /// For a stored column: the rows in which pandas has infinity, and Reins a blank.
    pub infinite: Option<Formula>,
}

impl Dtype {
    pub fn is_number(&self) -> bool {
        matches!(self, Dtype::Int | Dtype::Float | Dtype::Number)
    }

    pub fn is_text(&self) -> bool {
        matches!(
            self,
            Dtype::Text | Dtype::Mixed(_) | Dtype::Category(_) | Dtype::Pieces(_)
        )
    }

    pub fn is_date(&self) -> bool {
        matches!(self, Dtype::Moment | Dtype::Day)
    }

    pub fn words(&self) -> &'static str {
        match self {
            Dtype::Null => "missing values",
            Dtype::Int | Dtype::Float | Dtype::Number => "numbers",
            Dtype::Bool | Dtype::Flag => "true-or-false values",
            Dtype::Text => "text",
            Dtype::Mixed(_) | Dtype::Unknown(_) => "mixed values",
            Dtype::Category(_) => "categories",
            Dtype::Pieces(_) => "lists",
            Dtype::Moment | Dtype::Day => "dates",
            Dtype::Time => "times",
            Dtype::Span => "lengths of time",
            Dtype::Period(_) => "periods",
        }
    }
}

impl Kind {
    pub fn of(dtype: Dtype) -> Kind {
        Kind {
            dtype,
            ..Kind::default()
        }
    }

    /// What is known of a column once a reshape has moved it, and perhaps added blanks.
    pub fn carried(&self, adds_blanks: bool) -> Kind {
        let stays = self.missing == Missing::Blank
            || !adds_blanks && self.missing == Missing::When(lit(false));
        Kind {
            missing: if stays {
                self.missing.clone()
            } else {
                Missing::Unknown
            },
            ..self.clone()
        }
    }
}
