//! The methods of texts, which `.str` has for a column and Python for one cell.

use itertools::Itertools;
use reins_script::{Formula, Function};

use super::arguments::Args;
use super::formulas::{all_of, any_of, lit, only};
use super::kind::{Dtype, Kind, Null};
use super::patterns::{IGNORE_CASE, anchors, with_flags};
use super::series::{Series, Shape};
use super::value::Val;
use super::{Interpreter, R, stops, unknown};

const TESTS: [(&str, &str); 8] = [
    ("isdigit", r"^\d+$"),
    ("isdecimal", r"^\d+$"),
    ("isnumeric", r"^\d+$"),
    ("isspace", r"^\s+$"),
    ("isalpha", r"^[^\W\d_]+$"),
    ("isalnum", r"^[^\W_]+$"),
    ("isupper", ""),
    ("islower", ""),
];

impl Interpreter<'_> {
    /// A formula that is blank for an empty text, with this value there.
    pub(super) fn with_empty(
        &mut self,
        text: &Series,
        formula: Formula,
        of_empty: Formula,
    ) -> R<Formula> {
        let empty = self.empty_rows(text)?;
        Ok(if self.any_row(&text.frame, &empty)? {
            fx!("IF(a, b, c)", empty, of_empty, formula)
        } else {
            formula
        })
    }

    /// Whether the text holds the part, in the same letter case.
    pub(super) fn holds_part(&mut self, text: &Series, part: &Val) -> R<Formula> {
        let part = self.operand(part, text)?;
        if *part.dtype() != Dtype::Text {
            return part.unfit("looking in a text");
        }
        let found = fx!("FIND(b, a) > 0", text.formula, part.formula);
        let exact = any_of([
            found,
            all_of([self.empty_rows(&part)?, self.present(text)?]),
        ]);
        let is_lower = matches!(&text.formula, Formula::Call(Function::Lower, _));
        if is_lower {
            self.shorter_test(
                &text.frame,
                fx!("CONTAINS(a, b)", text.formula, part.formula),
                exact,
            )
        } else {
            Ok(exact)
        }
    }

    /// A test with pandas' answer for a missing text.
    fn text_test(&mut self, text: &Series, test: Formula, if_missing: &Val) -> R {
        Ok(match (if_missing, text.kind.null) {
            (Val::Bool(true), _) => text.condition(any_of([text.missing()?, test])),
            (Val::Bool(false), _) => text.condition(test),
            (Val::Absent, Null::Na) => self.unknown_where(text, test, text.missing()?)?,
            (Val::Absent, Null::Object) if !text.is_single() && self.has_missing(text)? => text
                .of_type(
                    only(self.present(text)?, fx!("COALESCE(a, false)", test)),
                    Dtype::Flag,
                ),
            (Val::Absent, _) => text.condition(test),
            (other, _) => return other.unexpected(),
        }
        .into())
    }

    fn strip(&mut self, text: &Series, name: &str, characters: &Val) -> R<Formula> {
        let listed = characters
            .is_given()
            .then(|| characters.text())
            .transpose()?;
        let class = listed.map_or(r"\s".to_owned(), |it| format!("[{}]", regex::escape(it)));
        let pattern = match name {
            _ if listed == Some("") => return Ok(text.formula.clone()),
            "lstrip" => format!("^{class}+"),
            "rstrip" => format!("{class}+$"),
            _ => format!("^{class}+|{class}+$"),
        };
        let exact = fx!(
            r#"REGEXREPLACE(a, b, "")"#,
            text.formula,
            lit(pattern.as_str())
        );
        match (name, listed) {
            // Reins' own also takes away characters of no width.
            ("strip", None) => self.shorter(&text.frame, fx!("STRIP(a)", text.formula), exact),
            ("strip", Some(listed)) => Ok(fx!("STRIP(a, b)", text.formula, lit(listed))),
            _ => Ok(exact),
        }
    }

    fn replace_text(&mut self, text: &Series, args: Args) -> R<Series> {
        let [old, new, count, case, flags, regex] =
            args.bind(["pat", "repl", "n", "*case", "*flags", "*regex"])?;
        if let Val::Dict(_) = old {
            let replace = |it: &mut Self, text: Series, (old, new)| {
                it.replace_text(
                    &text,
                    Args {
                        named: vec![("regex".to_owned(), regex.clone())],
                        ..Args::of([old, new])
                    },
                )
            };
            return old
                .pairs()?
                .into_iter()
                .try_fold(text.clone(), |text, pair| replace(self, text, pair));
        }
        let flags = flags.or(Val::Int(0)).int()? | if case.flag(true)? { 0 } else { IGNORE_CASE };
        let count = count.or(Val::Int(-1)).int()?;
        if regex.flag(false)? || flags != 0 {
            let old = if regex.flag(false)? {
                old
            } else {
                Val::Str(regex::escape(old.text()?))
            };
            if count != -1 {
                return unknown("a limit to replacing a pattern");
            }
            return self.substitute(
                text,
                &with_flags(&old, &Val::Int(flags), anchors(""))?,
                &new,
            );
        }
        let (old, new) = (self.operand(&old, text)?, self.operand(&new, text)?);
        if *old.dtype() != Dtype::Text
            || *new.dtype() != Dtype::Text
            || old.formula == Formula::BLANK
        {
            return unknown("replace with anything but texts");
        }
        let template = match count {
            -1 => "SUBSTITUTE(a, b, c)",
            1 => "IF(FIND(b, a) > 0, TEXTBEFORE(a, b) & c & TEXTAFTER(a, b), a)",
            _ => return unknown("a limit to replacing"),
        };
        self.text_from(text, fx!(template, text.formula, old.formula, new.formula))
    }

    fn pad(&mut self, text: &Series, name: &str, args: Args) -> R<Series> {
        let (width, is_left, filler) = match name {
            "zfill" => (args.one("width")?, true, "0".into()),
            "pad" => {
                let [width, side, filler] = args.bind(["width", "side", "fillchar"])?;
                (width, side.choice(&["left", "right"])? == "left", filler)
            }
            _ => args
                .bind(["width", "fillchar"])
                .map(|[width, filler]| (width, name == "rjust", filler))?,
        };
        let (width, filler) = (
            width.count()?.min(super::operators::LONGEST),
            filler.or(" ".into()).text()?.to_owned(),
        );
        let function = if is_left {
            Function::PadLeft
        } else {
            Function::PadRight
        };
        let mut formula = text
            .formula
            .clone()
            .then(function, [Formula::count(width), lit(filler.as_str())]);
        if name == "zfill" {
            let signed = fx!(
                r#"IF(REGEXMATCH(a, "^[-+]."), LEFT(a) & PADLEFT(MID(a, 2), b - 1), c)"#,
                text.formula,
                Formula::count(width),
                formula
            );
            formula = self.shorter(&text.frame, formula, signed)?;
        }
        let formula = self.with_empty(text, formula, lit(filler.repeat(width).as_str()))?;
        self.text_from(text, formula)
    }

    pub(super) fn slice_text(&mut self, text: &Series, [start, end, step]: &[Val; 3]) -> R<Series> {
        if step.is_given() {
            return unknown("a slice with a step");
        }
        let own = &text.formula;
        let formula = match (start.clone().or(Val::Int(0)), end) {
            (Val::Int(0), Val::Int(end @ 0..)) => fx!("LEFT(a, b)", own, lit(*end)),
            (Val::Int(start @ 0..), Val::None | Val::Absent) => {
                fx!("MID(a, b)", own, lit(start.saturating_add(1)))
            }
            (Val::Int(start), Val::None | Val::Absent) => {
                fx!("RIGHT(a, b)", own, lit(start.saturating_neg()))
            }
            (Val::Int(start @ 0..), Val::Int(end @ 0..)) => fx!(
                "MID(a, b, c)",
                own,
                lit(start.saturating_add(1)),
                lit(end - start)
            ),
            (start, end) => {
                let [start, end] = [&start, end].map(|bound| match bound {
                    Val::None | Val::Absent => Ok(fx!("LEN(a)", own)),
                    Val::Int(at @ 0..) => Ok(lit(*at)),
                    Val::Int(at) => Ok(fx!("MAX(LEN(a) - b, 0)", own, lit(at.saturating_neg()))),
                    other => self
                        .operand(other, text)
                        .map(|it| fx!("IF(b < 0, MAX(LEN(a) + b, 0), b)", own, it.formula)),
                });
                fx!("MID(LEFT(a, c), b + 1)", own, start?, end?)
            }
        };
        self.text_from(text, formula)
    }

    /// `text[key]`, of a text or of its pieces.
    pub(super) fn text_item(&mut self, text: &Series, key: &Val) -> R {
        let item = match (text.dtype(), key) {
            (Dtype::Pieces(_), Val::Slice(bounds)) if text.is_single() && !bounds[2].is_given() => {
                let end = bounds[1].is_given().then(|| bounds[1].int()).transpose()?;
                return self.slice_pieces(text, bounds[0].clone().or(Val::Int(0)).int()?, end);
            }
            (Dtype::Pieces(_), Val::Slice(bounds)) => {
                return self.sliced_pieces(text, bounds).map(Val::from);
            }
            (Dtype::Pieces(_), _) => {
                let piece = self.piece(text, key.int()?)?;
                let null = if piece.is_single() {
                    Null::Nan
                } else {
                    Null::Object
                };
                Series {
                    kind: Kind {
                        null,
                        ..piece.kind.clone()
                    },
                    ..piece
                }
            }
            (Dtype::Text | Dtype::Category(_), Val::Slice(bounds)) => {
                self.reject_missing(text, "TypeError")?;
                return self.slice_text(text, bounds).map(Val::from);
            }
            (Dtype::Text | Dtype::Category(_), _) => {
                self.reject_missing(text, "TypeError")?;
                let formula = match key.int()? {
                    0 => fx!("LEFT(a)", text.formula),
                    -1 => fx!("RIGHT(a)", text.formula),
                    at @ 0.. => fx!("MID(a, b, 1)", text.formula, lit(at.saturating_add(1))),
                    at => fx!(
                        "IF(LEN(a) >= b, LEFT(RIGHT(a, b)))",
                        text.formula,
                        lit(at.saturating_neg())
                    ),
                };
                text.of_type(formula, Dtype::Text)
            }
            _ => return text.unfit("[…]"),
        };
        self.reject_missing(&item, "IndexError")?;
        Ok(item.into())
    }

    pub(super) fn text_length(&mut self, text: &Series) -> R<Series> {
        if matches!(text.dtype(), Dtype::Pieces(_)) {
            return self.piece_count(text);
        }
        let formula = self.with_empty(text, fx!("LEN(a)", text.formula), lit(0))?;
        self.typed(text, formula, Dtype::Int)
    }

    /// `separator.join(items)`.
    pub(super) fn join(&mut self, separator: &str, items: &Val) -> R {
        match items {
            Val::Series(it) if it.is_single() && matches!(it.dtype(), Dtype::Pieces(_)) => {
                return self.join_pieces(it, separator).map(Val::from);
            }
            Val::Series(it) if it.is_single() && separator.is_empty() => return Ok(items.clone()),
            Val::Series(it) if it.is_single() => {
                return unknown("join on the characters of a cell");
            }
            Val::Series(_) | Val::Listed(_) | Val::Distinct(_) | Val::Sorted(_) => {
                return self.join_rows(items, separator).map(Val::from);
            }
            _ => {}
        }
        let items = self
            .iterate_sometimes(items)?
            .into_iter()
            .map(Val::split_sometimes)
            .collect_vec();
        if items.iter().all(|(when, _)| when.is_none()) {
            let mut parts =
                Itertools::intersperse(items.into_iter().map(|(_, item)| item), separator.into());
            return parts.try_fold(Val::from(""), |whole, part| self.binary("+", &whole, &part));
        }
        let like = self.row_test(Formula::BLANK)?;
        let (mut parts, mut marked) = (Vec::new(), Vec::new());
        for (when, item) in items {
            let (when, item) = (when.unwrap_or(lit(true)), self.operand(&item, &like)?);
            if *item.dtype() != Dtype::Text {
                return item.unfit("join");
            }
            self.on_rows(&when, |it| it.reject_missing(&item, "TypeError"))?;
            marked.push(only(
                when.clone(),
                fx!("a & b", lit(separator), item.formula),
            ));
            parts.push(only(when, item.formula));
        }
        let exact = fx!(
            "MID(a, b)",
            Formula::call(Function::Concat, marked),
            Formula::count(separator.chars().count() + 1)
        );
        let formula = self.shorter(
            &like.frame,
            lit(separator).then(Function::TextJoin, parts),
            exact,
        )?;
        self.text_missing(&like, formula, lit(false)).map(Val::from)
    }

    pub(super) fn constant_text_method(&mut self, text: &str, name: &str, args: Args) -> R {
        match name {
            "format" => self.format_method(text, &args),
            "join" => self.join(text, &args.one("iterable")?),
            _ => self.on_unit(&text.into(), |it, cell| it.text_method(cell, name, args)),
        }
    }

    fn concatenate(&mut self, text: &Series, args: Args) -> R {
        let [others, separator, filler] = args.bind(["others", "sep", "na_rep"])?;
        let separator = separator.or("".into());
        let filled = |it: &mut Self, part: &Series| {
            if filler.is_given() {
                it.fill(part, &filler)
            } else {
                Ok(part.clone())
            }
        };
        let first = filled(self, text)?;
        let others = match &others {
            Val::Absent | Val::None => {
                let present = self.call_method(&first.into(), "dropna", [])?;
                return self.join(separator.text()?, &present);
            }
            Val::Frame(_) => self.all_columns(&others.frame()?)?,
            listed => listed
                .one_or_several()?
                .iter()
                .map(Val::series)
                .collect::<R<_>>()?,
        };
        others.iter().try_fold(Val::from(first), |whole, part| {
            let (whole, part) = (self.binary("+", &whole, &separator)?, filled(self, part)?);
            self.binary("+", &whole, &part.into())
        })
    }

    pub(super) fn text_method(&mut self, text: &Series, name: &str, mut args: Args) -> R {
        match (text.dtype(), name) {
            (Dtype::Pieces(_), "join") if !text.is_single() => {
                return self
                    .join_pieces(text, args.one("sep")?.text()?)
                    .map(Val::from);
            }
            (Dtype::Pieces(_), "len" | "get") if !text.is_single() => {}
            (Dtype::Text | Dtype::Category(_), _) => self.reject_missing(text, "AttributeError")?,
            (Dtype::Null, _) if text.shape == Shape::Cell => {
                self.reject_missing(text, "AttributeError")?
            }
            (Dtype::Mixed(_) | Dtype::Pieces(_) | Dtype::Unknown(_), _) => return text.unfit(name),
            (dtype, _) => {
                return stops(format!(
                    "{name} is for text, and this holds {}",
                    dtype.words()
                ));
            }
        }
        let own = &text.formula;
        let formula = match name {
            "lower" => args.none().map(|()| fx!("LOWER(a)", own))?,
            "casefold" => self.shorter(
                &text.frame,
                fx!("LOWER(a)", own),
                fx!(r#"SUBSTITUTE(LOWER(UPPER(a)), "ς", "σ")"#, own),
            )?,
            "upper" => args.none().map(|()| fx!("UPPER(a)", own))?,
            "title" => self.shorter(&text.frame, fx!("PROPER(a)", own), fx!("TITLE(a)", own))?,
            "capitalize" => self.shorter(
                &text.frame,
                fx!("SENTENCECASE(a)", own),
                fx!("UPPER(LEFT(a)) & LOWER(MID(a, 2))", own),
            )?,
            "strip" | "lstrip" | "rstrip" => self.strip(text, name, &args.one("to_strip")?)?,
            "removeprefix" | "removesuffix" => {
                let part = regex::escape(args.one("prefix")?.text()?);
                let pattern = if name == "removeprefix" {
                    format!("^{part}")
                } else {
                    format!("{part}$")
                };
                fx!(r#"REGEXREPLACE(a, b, "")"#, own, lit(pattern.as_str()))
            }
            "replace" => return self.replace_text(text, args).map(Val::from),
            "zfill" | "pad" | "rjust" | "ljust" => {
                return self.pad(text, name, args).map(Val::from);
            }
            "slice" => {
                return self
                    .slice_text(text, &args.bind(["start", "stop", "step"])?)
                    .map(Val::from);
            }
            "get" => return self.text_item(text, &args.one("i")?),
            "len" => return self.text_length(text).map(Val::from),
            "split" | "rsplit" => return self.split(text, name == "rsplit", args),
            "extract" => return self.extract(text, args),
            "cat" => return self.concatenate(text, args),
            "get_dummies" => {
                return self.piece_dummies(text, args.one("sep")?.or("|".into()).text()?);
            }
            "findall" => {
                let [pattern, flags] = args.bind(["pat", "flags"])?;
                return self
                    .find_all(text, &with_flags(&pattern, &flags, anchors(""))?)
                    .map(Val::from);
            }
            "partition" if text.is_single() => {
                let separator = lit(args.one("sep")?.text()?);
                let parts = [
                    "IF(FIND(b, a) > 0, TEXTBEFORE(a, b), a)",
                    "IF(FIND(b, a) > 0, b)",
                    "TEXTAFTER(a, b)",
                ];
                return parts
                    .iter()
                    .map(|it| self.text_from(text, fx!(it, own, separator)).map(Val::from))
                    .collect::<R<_>>()
                    .map(Val::Tuple);
            }
            "count" | "find" => {
                let part = args.one("pat")?;
                let (number, of_empty) = match name {
                    "find" => (
                        only(
                            fx!("NOTBLANK(a)", own),
                            fx!("COALESCE(FIND(b, a), 0) - 1", own, lit(part.text()?)),
                        ),
                        -1,
                    ),
                    _ if text.is_single() => (fx!("OCCURRENCES(a, b)", own, lit(part.text()?)), 0),
                    _ => (self.count_matches(text, part.text()?)?, 0),
                };
                return self
                    .with_empty(text, number, lit(of_empty))
                    .and_then(|it| self.typed(text, it, Dtype::Int))
                    .map(Val::from);
            }
            "contains" | "match" | "fullmatch" => {
                let is_pattern = args.take("regex").flag(true)?;
                let [part, case, flags, if_missing] = args.bind(["pat", "case", "flags", "na"])?;
                let is_plain = name == "contains"
                    && !flags.is_given()
                    && part
                        .text()
                        .is_ok_and(|it| !it.is_empty() && (!is_pattern || regex::escape(it) == it));
                let test = match case.flag(true)? {
                    true if is_plain => self.holds_part(text, &part)?,
                    false if is_plain => fx!("CONTAINS(a, b)", own, lit(part.text()?)),
                    _ if !is_pattern => return unknown("contains with these options"),
                    is_cased => {
                        let flags =
                            flags.or(Val::Int(0)).int()? | if is_cased { 0 } else { IGNORE_CASE };
                        self.matches(text, &with_flags(&part, &Val::Int(flags), anchors(name))?)?
                    }
                };
                return self.text_test(text, test, &if_missing);
            }
            "startswith" | "endswith" => {
                let [parts, if_missing] = args.bind(["pat", "*na"])?;
                let template = if name == "startswith" {
                    "LEFT(a, b) = c"
                } else {
                    "RIGHT(a, b) = c"
                };
                let test = |part: &Val| match part.text()? {
                    "" => self.present(text),
                    part => Ok(fx!(
                        template,
                        own,
                        Formula::count(part.chars().count()),
                        lit(part)
                    )),
                };
                let test = any_of(
                    parts
                        .one_or_several()?
                        .iter()
                        .map(test)
                        .collect::<R<Vec<_>>>()?,
                );
                return self.text_test(text, test, &if_missing);
            }
            _ => {
                let test = match TESTS.iter().find(|(known, _)| *known == name) {
                    Some(("isupper", _)) => fx!("a = UPPER(a) and a <> LOWER(a)", own),
                    Some(("islower", _)) => fx!("a = LOWER(a) and a <> UPPER(a)", own),
                    // To Python, `²` is a digit and `½` a number, and to a pattern neither is.
                    Some(_)
                        if self
                            .cells(text)?
                            .text()
                            .position(|cell| {
                                cell.contains(|c: char| c.is_numeric() && !c.is_ascii())
                            })
                            .is_some() =>
                    {
                        return unknown(format!("{name} on digits of this kind"));
                    }
                    Some((_, pattern)) => fx!("REGEXMATCH(a, b)", own, lit(*pattern)),
                    None => return unknown(format!("{name} of a text")),
                };
                return self.text_test(text, test, &Val::Absent);
            }
        };
        self.text_from(text, formula).map(Val::from)
    }
}
