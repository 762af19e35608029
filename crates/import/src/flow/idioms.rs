//! The everyday steps that say the same as a formula. `emit` tries them on the data first.

use reins_script::steps::{
    Action, AddColumn, Band, Bin, Case, ChangeCase, Convert, DateForm, Fill, Filler, Pair, Recode,
    Replace, SetColumns, Target, Trim, Unconverted, Unlisted,
};
use reins_script::{Columns, Formula, Function, Place, SortKey, Step, Value};

/// A formula that is to become the column `name`.
pub(super) struct Assignment<'a> {
    pub name: &'a str,
    pub is_new: bool,
    pub per: Vec<String>,
    pub order: Vec<SortKey>,
    pub is_strict: bool,
}

fn step(action: impl Into<Action>) -> Step {
    Step::new("", action)
}

fn text(formula: &Formula) -> Option<String> {
    match formula {
        Formula::Value(value) => Some(value.as_text().into_owned()),
        _ => None,
    }
}

/// Whether a filter is better said as a removal, and its condition then.
pub(super) fn removal(condition: &Formula) -> (bool, Formula) {
    if let Formula::Call(Function::Not, inner) = condition
        && let [Formula::Call(Function::Coalesce, parts)] = inner.as_slice()
        && let [removed, Formula::Value(Value::Boolean(false))] = parts.as_slice()
    {
        return (true, removed.clone());
    }
    (false, condition.clone())
}

/// Without the `TEXT` around columns, which most functions do not need.
pub(super) fn without_text(formula: &Formula) -> Formula {
    match (formula, formula.typed_text()) {
        (_, Some(name)) => Formula::column(name),
        (Formula::Call(function, arguments), _) => {
            Formula::call(*function, arguments.iter().map(without_text))
        }
        _ => formula.clone(),
    }
}

/// Without the `TEXT` that the checker would put back by itself.
pub(super) fn without_implied_text(formula: &Formula) -> Formula {
    use Function::*;
    let Formula::Call(function, arguments) = formula else {
        return formula.clone();
    };
    let takes_text = [
        Strip,
        Trim,
        Upper,
        Lower,
        Proper,
        Title,
        SentenceCase,
        Substitute,
        RegexReplace,
        RegexMatch,
        RegexExtract,
        SplitPart,
        TextBefore,
        TextAfter,
        Left,
        Right,
        Mid,
        Len,
        Ampersand,
        Contains,
        StartsWith,
        EndsWith,
        Value,
        DateValue,
        DateTimeValue,
        PadLeft,
    ];
    let argument = |argument: &Formula| match argument.typed_text() {
        Some(name) if takes_text.contains(function) => Formula::column(name),
        _ => without_implied_text(argument),
    };
    Formula::call(*function, arguments.iter().map(argument))
}

impl Assignment<'_> {
    fn columns(&self) -> Columns {
        Columns::named([self.name])
    }

    fn is_own(&self, formula: &Formula) -> bool {
        !self.is_new && *formula == Formula::column(self.name)
    }

    /// The one step that always fits.
    pub fn plain(&self, formula: &Formula) -> Step {
        let (formula, per, order) = (formula.clone(), self.per.clone(), self.order.clone());
        match self.is_new {
            true => step(AddColumn {
                name: self.name.to_owned(),
                formula,
                per,
                order,
                place: Place::Last,
            }),
            false => step(SetColumns {
                columns: self.columns(),
                formula,
                per,
                order,
            }),
        }
    }

    /// The formula as everyday steps, if it is a chain of them on the column itself.
    pub fn everyday(&self, formula: &Formula) -> Option<Vec<Step>> {
        if self.is_own(formula) {
            return Some(Vec::new());
        }
        if let Some(only) = self.bands(formula).or_else(|| self.some_rows(formula)) {
            return Some(vec![only]);
        }
        let (inner, last) = self.peel(formula)?;
        let converts = matches!(last, Action::Convert(_));
        let before = self
            .everyday(inner)
            .or_else(|| converts.then(|| vec![self.plain(inner)]))?;
        Some([before, vec![step(last)]].concat())
    }

    /// The outermost function as a step on the column, and what that step starts from.
    fn peel<'f>(&self, formula: &'f Formula) -> Option<(&'f Formula, Action)> {
        let Formula::Call(function, arguments) = formula else {
            return None;
        };
        let (inner, rest) = arguments.split_first()?;
        let columns = self.columns();
        let case = |case| {
            ChangeCase {
                columns: self.columns(),
                case,
            }
            .into()
        };
        let action = match (function, rest) {
            (Function::Strip, []) => Trim {
                inside: false,
                columns,
            }
            .into(),
            (Function::Trim, []) => Trim {
                inside: true,
                columns,
            }
            .into(),
            (Function::Lower, []) => case(Case::Lower),
            (Function::Upper, []) => case(Case::Upper),
            (Function::Proper, []) => case(Case::Title),
            (Function::SentenceCase, []) => case(Case::Sentence),
            (Function::Substitute | Function::RegexReplace, [find, with]) => {
                let pattern = *function == Function::RegexReplace;
                Replace {
                    pattern,
                    find: text(find)?,
                    with: text(with)?,
                    columns,
                    any_case: false,
                }
                .into()
            }
            (Function::Value, []) => self.convert(Target::Number, None),
            (Function::DateValue, [] | [_]) => self.convert(Target::Date, rest.first()),
            (Function::DateTimeValue, [] | [_]) => self.convert(Target::DateTime, rest.first()),
            (Function::Switch, _) => self.recode(inner, rest)?,
            (Function::Coalesce, [filler]) => self.fill(self.filler(inner, filler)?),
            (Function::FillDown, []) => self.fill(Filler::Previous),
            (Function::FillUp, []) => self.fill(Filler::Next),
            _ => return None,
        };
        Some((inner, action))
    }

    fn convert(&self, to: Target, pattern: Option<&Formula>) -> Action {
        let order = match pattern.and_then(text).as_deref() {
            None => DateForm::Unstated,
            Some("DMY") => DateForm::DayFirst,
            Some("MDY") => DateForm::MonthFirst,
            Some(pattern) => DateForm::Pattern(pattern.to_owned()),
        };
        let unconverted = if self.is_strict {
            Unconverted::Stop
        } else {
            Unconverted::Blank
        };
        Convert {
            columns: self.columns(),
            to,
            order,
            unconverted,
            ..Convert::default()
        }
        .into()
    }

    fn recode(&self, inner: &Formula, cases: &[Formula]) -> Option<Action> {
        let (pairs, otherwise) = cases.as_chunks::<2>();
        let unlisted = match otherwise {
            [] => Unlisted::Blank,
            [same] if same == inner => Unlisted::Keep,
            _ => return None,
        };
        let pair = |[from, to]: &[Formula; 2]| {
            Some(Pair {
                from: text(from)?,
                to: text(to)?,
            })
        };
        let pairs = pairs.iter().map(pair).collect::<Option<_>>()?;
        Some(
            Recode {
                columns: self.columns(),
                list: None,
                pairs,
                unlisted,
            }
            .into(),
        )
    }

    fn filler(&self, inner: &Formula, filler: &Formula) -> Option<Filler> {
        let summaries = [
            (Function::Average, Filler::Mean),
            (Function::Median, Filler::Median),
            (Function::Mode, Filler::Mode),
        ];
        let of_itself =
            |(function, _): &(Function, Filler)| *filler == inner.clone().then(*function, []);
        let summary = summaries
            .into_iter()
            .find(of_itself)
            .map(|(_, filler)| filler);
        let other = || self.is_own(inner).then(|| Filler::Formula(filler.clone()));
        text(filler).map(Filler::Value).or(summary).or_else(other)
    }

    fn fill(&self, with: Filler) -> Action {
        Fill {
            columns: self.columns(),
            with,
            per: self.per.clone(),
            ..Fill::default()
        }
        .into()
    }

    /// `IF(condition, new, itself)`.
    fn some_rows(&self, formula: &Formula) -> Option<Step> {
        let Formula::Call(Function::If, arguments) = formula else {
            return None;
        };
        let [condition, new, old] = arguments.as_slice() else {
            return None;
        };
        let fits = self.is_own(old) && !formula.uses_other_rows();
        fits.then(|| self.plain(new).only_where(condition.clone()))
    }

    /// `IF(x > 0 and x <= 10, "low", …)`, with nothing for other values.
    fn bands(&self, formula: &Formula) -> Option<Step> {
        let Formula::Call(Function::If, arguments) = formula else {
            return None;
        };
        let ((cases, []), [column]) = (arguments.as_chunks::<2>(), &formula.columns()[..]) else {
            return None;
        };
        let band = |[test, label]: &[Formula; 2]| {
            let mut band = Band {
                label: text(label)?,
                ..Band::default()
            };
            let limits = match test {
                Formula::Call(Function::And, limits) => limits.as_slice(),
                only => std::slice::from_ref(only),
            };
            for limit in limits {
                let Formula::Call(function, sides) = limit else {
                    return None;
                };
                let [Formula::Column(_), edge @ Formula::Value(_)] = sides.as_slice() else {
                    return None;
                };
                *match function {
                    Function::Greater => &mut band.above,
                    Function::GreaterOrEqual => &mut band.from,
                    Function::Less => &mut band.below,
                    Function::LessOrEqual => &mut band.up_to,
                    _ => return None,
                } = Some(edge.clone());
            }
            Some(band)
        };
        let bands = cases
            .iter()
            .map(band)
            .collect::<Option<_>>()
            .filter(|_| self.is_new)?;
        let (column, name) = ((*column).to_owned(), self.name.to_owned());
        Some(step(Bin {
            column,
            name,
            bands,
            place: Place::Last,
        }))
    }
}

/// One step for two that do the same to different columns.
pub(super) fn merge(first: &Step, second: &Step) -> Option<Step> {
    let is_by_column = matches!(
        first.action,
        Action::Trim(_)
            | Action::ChangeCase(_)
            | Action::Replace(_)
            | Action::Convert(_)
            | Action::Recode(_)
    ) || matches!(&first.action, Action::Fill(fill) if !matches!(fill.with, Filler::Formula(_)));
    let (mut a, mut b) = (first.to_json(), second.to_json());
    let mut columns = a.as_object_mut()?.remove("columns")?.as_array()?.clone();
    let more = b.as_object_mut()?.remove("columns")?.as_array()?.clone();
    if !is_by_column
        || a != b
        || first.into.is_some()
        || more.iter().any(|name| columns.contains(name))
    {
        return None;
    }
    columns.extend(more);
    a["columns"] = columns.into();
    Step::from_json(a).ok()
}
