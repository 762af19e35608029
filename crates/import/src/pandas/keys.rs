//! Columns by which Reins groups and sorts rows as pandas does.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use reins_script::wording::composed;
use reins_script::{Formula, Function, Order};

use super::formulas::{all_of, lit};
use super::kind::{Dtype, Missing};
use super::series::Series;
use super::{Interpreter, R, unknown};
use crate::flow::{By, ColId};

/// Dates in this spelling are equal, and in order, whether they are read as text or as dates.
static STANDARD_DATE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\d{4}-\d\d-\d\d( \d\d:\d\d(:\d\d)?)?$").expect("it is a pattern")
});

impl Interpreter<'_> {
    /// To Reins an accent is the same whether or not it is composed with its letter, and to pandas it is not.
    pub(super) fn require_one_spelling(&mut self, all: &[&Series]) -> R<()> {
        let texts = all.iter().filter(|it| it.dtype().is_text());
        let columns = texts.map(|it| self.cells(it)).collect::<R<Vec<_>>>()?;
        let cells = columns.iter().flat_map(|it| it.text().iter().flatten());
        let different = cells.filter(|cell| !cell.is_ascii()).unique();
        match different.map(composed).duplicates().next() {
            Some(text) => unknown(format!("two spellings of the accents in “{text}”")),
            None => Ok(()),
        }
    }

    /// A column that compares with any other as the series does, but for its blanks.
    pub(super) fn key(&mut self, series: &Series) -> R<ColId> {
        self.require_finite(series)?;
        self.require_one_spelling(&[series])?;
        match series.dtype() {
            Dtype::Pieces(_) | Dtype::Mixed(_) | Dtype::Unknown(_) => return series.unfit("a key"),
            _ => {}
        }
        if let Some(id) = self.untouched(series).filter(|_| series.dtype().is_text()) {
            let cells = self.flow.cells(id, series.frame.node)?;
            let texts = || cells.text().iter().flatten();
            if cells.kind().is_day()
                && texts().all(|it| STANDARD_DATE.is_match(it))
                && texts().map(str::len).all_equal()
            {
                return Ok(id);
            }
        }
        self.store(series)
    }

    /// The rows that hold an empty text, which is not missing.
    pub(super) fn empty_rows(&self, series: &Series) -> R<Formula> {
        Ok(match series.kind.missing {
            Missing::Blank => lit(false),
            _ => all_of([fx!("ISBLANK(a)", series.formula), self.present(series)?]),
        })
    }

    /// Columns in which two rows agree just if they do in these series.
    pub(super) fn equality_keys(&mut self, all: &[Series]) -> R<Vec<ColId>> {
        let mut ids = Vec::new();
        for series in all {
            let node = series.frame.node;
            let exact = match series.dtype() {
                Dtype::Mixed(_) => self.store(series)?,
                _ => self.key(series)?,
            };
            let mut fits = |id: &ColId| {
                let blanks = |it: &mut Self, id| {
                    it.flow
                        .cells(id, node)
                        .map(|cells| cells.keys().blanks())
                        .ok()
                };
                self.flow.groups(node, &[*id]).ok() == self.flow.groups(node, &[exact]).ok()
                    && blanks(self, *id) == blanks(self, exact)
            };
            let own = series.formula.typed_text().and_then(ColId::named);
            ids.push(own.filter(|id| *id != exact && fits(id)).unwrap_or(exact));
            if self.any_row(&series.frame, &self.empty_rows(series)?)?
                && self.has_missing(series)?
            {
                ids.push(self.define(&series.condition(series.missing()?), "missing")?);
            }
        }
        Ok(ids.into_iter().unique().collect())
    }

    /// The place of each value among the categories, from 0.
    pub(super) fn category_place(&mut self, series: &Series) -> R<Series> {
        let Dtype::Category(categories) = series.dtype() else {
            return series.unfit("codes");
        };
        let cases = (0..)
            .zip(categories.iter())
            .flat_map(|(at, name): (i64, _)| [lit(name.as_str()), lit(at)]);
        let formula = series.formula.clone().then(Function::Switch, cases);
        Ok(Series {
            name: Some("order".to_owned()),
            ..series.of_type(formula, Dtype::Int)
        })
    }

    pub(super) fn order_keys(
        &mut self,
        series: &Series,
        descending: bool,
        blanks_first: bool,
    ) -> R<Vec<By>> {
        self.warn_of_text_order(series)?;
        let mut keys = Vec::new();
        let mut put_first = |it: &mut Self, rows: Formula, is_first: bool| {
            if it.any_row(&series.frame, &rows)? {
                let column = it.define(&series.condition(rows), "blank")?;
                keys.push(By {
                    column,
                    descending: is_first,
                    text_order: Order::Usual,
                });
            }
            R::Ok(())
        };
        if blanks_first {
            put_first(self, series.missing()?, true)?;
        }
        // An empty text is the smallest, and what is missing comes after it either way.
        match descending {
            false => put_first(self, self.empty_rows(series)?, true)?,
            true if self.any_row(&series.frame, &self.empty_rows(series)?)? => {
                put_first(self, series.missing()?, false)?
            }
            true => {}
        }
        let series = match series.dtype() {
            Dtype::Category(_) => self.category_place(series)?,
            _ => series.clone(),
        };
        let column = self.key(&series)?;
        let is_text =
            self.flow.cells(column, series.frame.node)?.kind() == reins_script::Type::Text;
        keys.push(By {
            column,
            descending,
            text_order: if is_text {
                Order::Unicode
            } else {
                Order::Usual
            },
        });
        Ok(keys)
    }

    /// A formula that `MIN`, `RANK` and `<` put in pandas' order.
    pub(super) fn ordinal(&mut self, series: &Series) -> R<Formula> {
        match series.dtype() {
            Dtype::Category(_) => Ok(self.category_place(series)?.formula),
            Dtype::Text if self.any_row(&series.frame, &self.empty_rows(series)?)? => {
                Ok(super::formulas::only(
                    self.present(series)?,
                    fx!(r#""0" & ORDERKEY(a, "unicode")"#, series.formula),
                ))
            }
            Dtype::Text => Ok(fx!(r#"ORDERKEY(a, "unicode")"#, series.formula)),
            Dtype::Pieces(_) | Dtype::Mixed(_) | Dtype::Unknown(_) => series.unfit("an order"),
            _ => Ok(self.strict(series)?.formula),
        }
    }
}
