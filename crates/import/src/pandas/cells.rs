//! Functions that are applied to each value or row, and the methods of one value or one row.

use super::arguments::Args;
use super::frame::Frame;
use super::frame_methods::is_hidden;
use super::kind::Dtype;
use super::series::{Series, Shape};
use super::value::Val;
use super::{Interpreter, R, refuse};

impl Interpreter<'_> {
    pub(super) fn cell_method(&mut self, cell: &Series, name: &str, args: Args) -> R {
        match (cell.dtype(), name) {
            (Dtype::Moment | Dtype::Day | Dtype::Span, _) => self.date_method(cell, name, args),
            (dtype, "round" | "astype") if dtype.is_number() && self.is_numpy() => {
                self.series_method(cell, name, args)
            }
            (dtype, "item") if dtype.is_number() => Ok(cell.clone().into()),
            (dtype, "is_integer") if dtype.is_number() => {
                Ok(cell.condition(fx!("a = INT(a)", cell.formula)).into())
            }
            _ => self.text_method(cell, name, args),
        }
    }

    /// A row with its cells as they are in the table.
    pub(super) fn row_of(&mut self, frame: &Frame, is_series: bool) -> R<(Val, bool)> {
        let columns = self
            .labels(frame)
            .into_iter()
            .map(|label| (self.column(frame, &label), label))
            .collect::<Vec<_>>();
        // A row of nothing but numbers is an array, of floats if it has any.
        let dtypes = || {
            columns
                .iter()
                .flat_map(|(column, _)| column)
                .map(Series::dtype)
        };
        let is_array = is_series && dtypes().all(Dtype::is_number);
        let has_floats = is_array && dtypes().any(|it| *it == Dtype::Float);
        let mut fields = Vec::new();
        for (column, label) in columns {
            let cell = column.and_then(|it| self.cell_of(&it));
            let cell = cell.map(|it| {
                if has_floats {
                    it.of_type(it.formula.clone(), Dtype::Float)
                } else {
                    it
                }
            });
            fields.push((label, cell.map_or_else(Val::Unknown, Val::from)));
        }
        Ok((Val::Record(fields), is_array))
    }

    /// What a function gave for each row, as several columns.
    pub(super) fn rows_frame(&mut self, frame: &Frame, row: &Val) -> R<Frame> {
        let (mut keys, mut columns) = (Vec::new(), Vec::new());
        // A key gets its column at the first row that has it.
        for (label, value) in row.pairs()? {
            let first = match &value {
                Val::Sometimes(when, _) => self.rows_where(frame, when)?.first().copied(),
                _ => Some(0),
            };
            keys.extend(first.map(|first| (first, label, value)));
        }
        keys.sort_by_key(|(first, ..)| *first);
        for (_, label, value) in keys {
            columns.push((
                label.label()?,
                self.leave_row(&value, frame, Shape::Labelled)?.into(),
            ));
        }
        self.frame_of(columns)
    }

    fn applied(&mut self, frame: &Frame, result: &Val, name: Option<String>) -> R {
        match result {
            Val::Record(_) => self.rows_frame(frame, result).map(Val::from),
            _ => Ok(Series {
                name,
                ..self.leave_row(result, frame, Shape::Labelled)?
            }
            .into()),
        }
    }

    /// `apply` and `map` of a series. `args` are those that the function gets besides.
    pub(super) fn apply_to_values(&mut self, series: &Series, function: &Val, mut args: Args) -> R {
        if matches!(series.dtype(), Dtype::Category(_)) && self.has_missing(series)? {
            return series.unfit("apply with missing values");
        }
        let skips_missing = args.take("na_action").is_given();
        args.positional = args.take("args").or(Val::list([])).items()?;
        let (cell, present) = (
            self.cell_of(series)?,
            if skips_missing {
                self.present(series)?
            } else {
                super::formulas::lit(true)
            },
        );
        let result = self.for_each_row(&series.frame, false, |it| {
            let result = it.on_rows(&present, |it| {
                it.call(function, args.after(cell.clone().into()))
            })?;
            if skips_missing {
                it.choose(&cell.condition(present.clone()), &result, &Val::NAN)
            } else {
                Ok(result)
            }
        })?;
        self.applied(&series.frame, &result, series.name.clone())
    }

    pub(super) fn apply_to_rows(&mut self, frame: &Frame, function: &Val, mut args: Args) -> R {
        let expands = args.take("result_type").is_given();
        args.positional = args.take("args").or(Val::list([])).items()?;
        let (row, is_numpy) = self.row_of(frame, true)?;
        let result =
            match self.for_each_row(frame, is_numpy, |it| it.call(function, args.after(row)))? {
                listed if expands && listed.is_sequence() => {
                    Val::dict((0..).map(Val::Int).zip(listed.items()?)).as_record()?
                }
                other if expands => other.as_record()?,
                other => other,
            };
        self.applied(frame, &result, None)
    }

    pub(super) fn record_attribute(
        &mut self,
        fields: &[(String, Val)],
        name: &str,
    ) -> R<Option<Val>> {
        Ok(
            match (fields.iter().find(|(label, _)| label == name), name) {
                (_, "index") => Some(Val::Labels(
                    fields
                        .iter()
                        .map(|(label, _)| Val::of_label(label))
                        .collect(),
                )),
                (_, "values") => Some(Val::list(fields.iter().map(|(_, value)| value.clone()))),
                // A row of `apply` or `iterrows` is a series, whose own attributes hide its cells.
                (Some(_), _)
                    if self.rowwise.is_some()
                        && fields[0].0 != "Index"
                        && (name == "name" || is_hidden(name)) =>
                {
                    return refuse(format!(
                        "row.{name} is not the row's cell. Write row[\"{name}\"] for that."
                    ));
                }
                (found, _) => found.map(|(_, value)| value.clone()),
            },
        )
    }

    /// A method of a row, or of a value for each column.
    pub(super) fn record_method(&mut self, fields: &[(String, Val)], name: &str, args: Args) -> R {
        match name {
            "reset_index" | "to_frame" | "to_csv" | "to_excel" | "rename" | "rename_axis"
            | "sort_values"
                if self.rowwise.is_none() =>
            {
                let (labels, values): (Vec<Val>, Vec<Val>) =
                    Val::Record(fields.to_vec()).pairs()?.into_iter().unzip();
                let listed = self.frame_of(vec![
                    ("label".to_owned(), Val::list(labels)),
                    ("value".to_owned(), Val::list(values)),
                ])?;
                let mut listed = self.set_index(&listed, &["label".to_owned()], true)?;
                listed.index[0].name = None;
                let series = Series {
                    name: None,
                    ..self.column(&listed, "value")?
                };
                self.series_method(&series, name, args)
            }
            "round" | "astype" | "isna" | "isnull" | "notna" | "notnull" => {
                let each = |(label, value): &(String, Val)| {
                    Ok((
                        label.clone(),
                        self.series_method(&value.series()?, name, args.clone())?,
                    ))
                };
                fields.iter().map(each).collect::<R<_>>().map(Val::Record)
            }
            _ => {
                let values = fields
                    .iter()
                    .map(|(_, value)| value.series())
                    .collect::<R<Vec<_>>>()?;
                args.none()
                    .and_then(|()| self.across(&values, name))
                    .map(Val::from)
            }
        }
    }
}
