//! The functions and constants of pandas, numpy and Python's own modules.

use chrono::NaiveDate;
use itertools::Itertools;

use super::arguments::Args;
use super::dates::seconds_in;
use super::files::{file_name, split_extension};
use super::kind::Dtype;
use super::series::{Series, Shape};
use super::value::Val;
use super::{Interpreter, R, stops, unknown};

/// Functions that are their first argument's method.
const METHODS: [&str; 12] = [
    "merge",
    "melt",
    "pivot",
    "pivot_table",
    "unique",
    "clip",
    "isin",
    "cumsum",
    "mean",
    "sum",
    "min",
    "max",
];

fn date_of(args: Args) -> R {
    let parts = args.bind(["year", "month", "day", "hour", "minute", "second"])?;
    let [year, month, day, hour, minute, second] =
        parts.map(|it| it.or(Val::Int(0)).count().map(|it| it as u32));
    let (date, time) = (
        NaiveDate::from_ymd_opt(year? as i32, month?, day?),
        (hour?, minute?, second?),
    );
    date.and_then(|it| it.and_hms_opt(time.0, time.1, time.2))
        .map_or_else(|| stops("there is no such date"), |it| Ok(Val::Moment(it)))
}

impl Interpreter<'_> {
    pub(super) fn library_value(&mut self, path: String) -> Val {
        match path.as_str() {
            "numpy.nan" | "numpy.NaN" | "math.nan" | "pandas.NA" | "pandas.NaT" => Val::NAN,
            "numpy.inf" | "math.inf" => Val::Float(f64::INFINITY),
            "numpy.pi" | "math.pi" => Val::Float(std::f64::consts::PI),
            "re.I" | "re.IGNORECASE" => Val::Int(super::patterns::IGNORE_CASE),
            "re.M" | "re.MULTILINE" => Val::Int(8),
            "re.S" | "re.DOTALL" => Val::Int(16),
            "sys.argv" => Val::list(["script.py".into()]),
            _ => Val::Named(path),
        }
    }

    pub(super) fn library(&mut self, path: &str, mut args: Args) -> R {
        let (module, name) = path.rsplit_once('.').unwrap_or_default();
        match (module, name) {
            ("pandas", _) => self.pandas_function(name, args),
            ("numpy", _) => self.numpy_function(name, args),
            ("re", _) => self.regex_function(name, args),
            ("str", _) => {
                let text = args.shift("self");
                self.call(&text.member(name), args)
            }
            ("math", "isnan") => self.pandas_function("isna", args),
            ("math", _) => self
                .number_function(name, &args.one("x")?, false)?
                .map_or_else(|| unknown(path), Ok),
            ("datetime", "datetime") => date_of(args),
            ("datetime", "date") => date_of(args).and_then(|it| self.day(&it)),
            ("datetime.date", "today") => self.today(),
            ("datetime", "timedelta") => self.span(args),
            ("datetime.datetime" | "pandas.Timestamp", "now" | "today") => self.now(),
            ("datetime.datetime", "strptime") => {
                let [text, format] = args.bind(["string", "format"])?;
                if let Val::Series(cell) = &text {
                    self.reject_missing(cell, "TypeError")?;
                }
                self.parse_dates(Args {
                    named: vec![("format".to_owned(), format)],
                    ..Args::of([text])
                })
            }
            (
                "pandas.api.types",
                "is_numeric_dtype" | "is_string_dtype" | "is_datetime64_any_dtype",
            ) => {
                let dtype = args.one("arr_or_dtype")?.series()?.kind.dtype;
                Ok(Val::Bool(match name {
                    "is_numeric_dtype" => dtype.is_number() || dtype == Dtype::Bool,
                    "is_string_dtype" => dtype == Dtype::Text,
                    _ => dtype == Dtype::Moment,
                }))
            }
            ("pandas.api.types", "CategoricalDtype") => self.pandas_function(name, args),
            ("pathlib", "Path") | ("os.path", "join") => {
                let parts = args
                    .positional
                    .iter()
                    .map(|it| it.text().map(str::to_owned))
                    .collect::<R<Vec<_>>>()?;
                Ok(if name == "Path" { Val::Path } else { Val::Str }(
                    parts.join("/"),
                ))
            }
            ("pathlib.Path", "cwd" | "home") => Ok(Val::Path(".".to_owned())),
            ("os", "getcwd") | ("os.path", "dirname") => Ok(".".into()),
            ("os.path", "abspath" | "expanduser" | "realpath") => args.one("path"),
            ("os.path", "basename") => Ok(file_name(args.one("path")?.text()?).into()),
            ("os.path", "splitext") => {
                let path = args.one("path")?;
                let (start, extension) = split_extension(path.text()?);
                Ok(Val::Tuple(vec![start.into(), extension.into()]))
            }
            ("os.path", "exists" | "isfile" | "isdir") => {
                Ok(self.exists(args.one("path")?.text()?))
            }
            ("os", "makedirs" | "mkdir" | "chdir") => Ok(Val::None),
            ("os", "listdir") => self.matching_files("*", Val::Str),
            ("glob", "glob") => self.matching_files(args.one("pathname")?.text()?, Val::Str),
            ("argparse", "ArgumentParser") => Ok(Val::Options(Default::default())),
            ("logging", "getLogger") => Ok(Val::Named("logging".to_owned())),
            ("sys", "exit") => self.builtin("exit", args),
            _ => unknown(path),
        }
    }

    fn as_method(&mut self, module: &str, name: &str, mut args: Args) -> R {
        let owner = args
            .shift("left")
            .or(args.take("data"))
            .or(args.take("frame"));
        match METHODS.contains(&name) && matches!(owner, Val::Frame(_) | Val::Series(_)) {
            true => self.call(&owner.member(name), args),
            false => unknown(format!("{module}.{name}")),
        }
    }

    fn pandas_function(&mut self, name: &str, mut args: Args) -> R {
        match name {
            "read_csv" | "read_table" | "read_excel" => self.read(name, args),
            "ExcelWriter" => Ok(Val::Workbook(args.shift("path").text()?.to_owned())),
            "to_datetime" => self.parse_dates(args),
            "Timestamp" if args.positional.len() == 1 => self.parse_dates(args),
            "Timestamp" => date_of(args),
            "Timedelta" | "to_timedelta" => self.span(args),
            "DateOffset" => match args.named.as_slice() {
                [(unit, count)] if unit == "months" => count.int().map(Val::Months),
                [(unit, count)] if unit == "years" => {
                    Ok(Val::Months(count.int()?.saturating_mul(12)))
                }
                _ => self.span(args),
            },
            "to_numeric" => {
                let [value, errors] = args.bind(["arg", "errors"])?;
                let coerce = errors.choice(&["raise", "coerce"])? == "coerce";
                self.on_values(&value, &mut |it, series| it.parse_numbers(series, coerce))
            }
            "isna" | "isnull" | "notna" | "notnull" => match args.one("obj")? {
                value @ (Val::Series(_) | Val::Frame(_)) => self
                    .on_values(&value, &mut |it, series| {
                        it.test_missing(series, name.starts_with("is"))
                    }),
                constant => Ok(Val::Bool(constant.is_missing() == name.starts_with("is"))),
            },
            "concat" => self.concat(args),
            "crosstab" => self.crosstab(args),
            "get_dummies" => self.dummies(args),
            "cut" | "qcut" => self.cut(name == "qcut", args).map(Val::from),
            "Categorical" => {
                let [values, categories, _] = args.bind(["values", "categories", "ordered"])?;
                Ok(Series {
                    shape: Shape::Positional,
                    ..self.categorical(&values.series()?, &categories)?
                }
                .into())
            }
            "CategoricalDtype" => args
                .bind(["categories", "ordered"])
                .map(|[categories, _]| categories.member("dtype")),
            "Grouper" => args
                .bind(["*key", "*freq"])
                .map(|both| Val::Tuple(both.into()).member("Grouper")),
            "NamedAgg" => args
                .bind(["column", "aggfunc"])
                .map(|pair| Val::Tuple(pair.into())),
            "DataFrame" => self.new_frame(args).map(Val::from),
            "Series" => self.new_series(args),
            _ => self.as_method("pandas", name, args),
        }
    }

    fn new_frame(&mut self, args: Args) -> R<super::frame::Frame> {
        let [data, names] = args.bind(["data", "*columns"])?;
        let labelled = |pairs: Vec<(Val, Val)>| {
            pairs
                .into_iter()
                .map(|(key, value)| Ok((key.label()?, value)))
                .collect::<R<Vec<_>>>()
        };
        let frame = match &data {
            Val::Absent if !names.is_given() => self.blank_rows(0)?,
            Val::Frame(_) => data.frame()?,
            Val::Series(it) if !it.is_single() => {
                self.series_frame(it, &it.name.clone().map_or(Val::Int(0).label(), Ok)?)?
            }
            Val::Dict(_) => self.frame_of(labelled(data.pairs()?)?)?,
            Val::EachRow(frame, row) => {
                let rows = self.rows_frame(frame, row)?;
                self.renumbered(&rows)
            }
            _ => {
                let rows = data.items()?;
                let labels = match rows.first() {
                    Some(Val::Dict(_)) => {
                        let keys = rows
                            .iter()
                            .map(|row| Val::list(row.items()?).labels())
                            .collect::<R<Vec<_>>>()?;
                        keys.concat()
                            .iter()
                            .unique()
                            .map(|it| Val::of_label(it))
                            .collect()
                    }
                    _ => names.items()?,
                };
                let mut columns = Vec::new();
                for (at, label) in (0..).zip(labels) {
                    let cells = rows.iter().map(|row| match row {
                        Val::Dict(_) => self.entry(row, &label, Some(Val::NAN)),
                        _ => self.item(row, &Val::Int(at)),
                    });
                    columns.push((label.label()?, Val::list(cells.collect::<R<Vec<_>>>()?)));
                }
                self.frame_of(columns)?
            }
        };
        if names.is_given() {
            self.select(&frame, &names.labels()?)
        } else {
            Ok(frame)
        }
    }

    fn new_series(&mut self, args: Args) -> R {
        let [data, index] = args.bind(["data", "index"])?;
        let (keys, values): (Vec<Val>, Vec<Val>) = match (&data, &index) {
            (_, Val::Index(frame)) if !data.is_sequence() => {
                return self.in_rows(&data, frame).map(Val::from);
            }
            (Val::Dict(_), Val::Absent) => data.pairs()?.into_iter().unzip(),
            (_, Val::Absent) => (
                (0..data.items()?.len() as i64).map(Val::Int).collect(),
                data.items()?,
            ),
            _ => (index.items()?, data.items()?),
        };
        Ok(Val::Record(
            keys.iter()
                .map(Val::label)
                .collect::<R<Vec<_>>>()?
                .into_iter()
                .zip(values)
                .collect(),
        ))
    }

    fn numpy_function(&mut self, name: &str, mut args: Args) -> R {
        match name {
            "where" | "select" => {
                let [tests, values, otherwise] =
                    args.bind(["condlist", "choicelist", "default"])?;
                let (tests, values) = if name == "where" {
                    (vec![tests], vec![values])
                } else {
                    (tests.items()?, values.items()?)
                };
                let otherwise = if matches!(otherwise, Val::Absent) {
                    Val::Int(0)
                } else {
                    otherwise
                };
                let all = || values.iter().chain([&otherwise]);
                // numpy makes texts of them all, or fails.
                if all().any(|it| matches!(it, Val::Str(_)))
                    && all().any(|it| it.number().is_some())
                {
                    return stops("numpy cannot put texts and numbers in one array");
                }
                // Beside numbers, true and false become 1 and 0.
                let has_numbers = all().any(|it| {
                    matches!(it, Val::Int(_) | Val::Float(_))
                        || it.series().is_ok_and(|it| it.dtype().is_number())
                });
                let mut as_array = |value: &Val| match value {
                    Val::Bool(flag) if has_numbers => Ok(Val::Int((*flag).into())),
                    Val::Series(it) if has_numbers && it.is_bool() => {
                        self.numeric(it, name).map(Val::from)
                    }
                    other => Ok(other.clone()),
                };
                let (values, otherwise) = (
                    values.iter().map(&mut as_array).collect::<R<Vec<_>>>()?,
                    as_array(&otherwise)?,
                );
                let like = self.leader(&tests.iter().collect::<Vec<_>>())?;
                let tests = tests
                    .iter()
                    .map(|test| self.mask(test, &like.frame))
                    .collect::<R<Vec<_>>>()?;
                let chosen =
                    self.cases(&like, tests.into_iter().zip(values).collect(), &otherwise)?;
                Ok(Series {
                    shape: Shape::Positional,
                    name: None,
                    ..chosen
                }
                .into())
            }
            "round" | "around" => {
                let [value, places] = args.bind(["a", "decimals"])?;
                let places = places.or(Val::Int(0)).int()?;
                self.on_values(&value, &mut |it, series| it.round(series, places, true))
            }
            "minimum" | "maximum" => args
                .bind(["x1", "x2"])
                .and_then(|[a, b]| self.extreme(&a, &b, name == "maximum", true)),
            "power" => args
                .bind(["x1", "x2"])
                .and_then(|[a, b]| self.binary("**", &a, &b)),
            "isnan" => self.pandas_function("isna", args),
            "median" | "std" | "var" => {
                let values = args.shift("a").series()?;
                // Of these, only the median does not skip what a series is missing.
                let shape = if name == "median" {
                    Shape::Positional
                } else {
                    values.shape
                };
                if name != "median" && !args.named.iter().any(|(known, _)| known == "ddof") {
                    args.named.push(("ddof".to_owned(), Val::Int(0)));
                }
                self.call(&Val::from(Series { shape, ..values }).member(name), args)
            }
            "int64" | "float64" => self.builtin(name.trim_end_matches("64"), args),
            "timedelta64" => args.bind(["value", "unit"]).and_then(|[count, unit]| {
                Ok(Val::Span(
                    count.int()?.saturating_mul(seconds_in(unit.text()?)?),
                ))
            }),
            "arange" => self.builtin("range", args),
            "array" => match args.one("object")? {
                Val::Series(it) => self.series_method(&it, "to_numpy", Args::default()),
                other => other.items().map(Val::Labels),
            },
            "average" => {
                let [values, weights] = args.bind(["a", "*weights"])?;
                let product = self.binary("*", &values, &weights)?.series()?;
                if self.has_missing(&product)? {
                    return unknown("np.average with missing values");
                }
                let sums = [product.into(), weights].map(|it| self.call_method(&it, "sum", []));
                let [total, weight] = sums;
                self.binary("/", &total?, &weight?)
            }
            _ if METHODS.contains(&name) => self.as_method("numpy", name, args),
            _ => {
                let value = args.shift("x");
                args.none()?;
                self.number_function(name, &value, true)?
                    .map_or_else(|| unknown(format!("numpy.{name}")), Ok)
            }
        }
    }
}
