//! `merge`, `join` and `concat`.

use itertools::Itertools;
use reins_script::Step;
use reins_script::steps::{Append, Join, JoinKind, Key};
use reins_script::wording::counted;

use super::arguments::Args;
use super::cases::common;
use super::formulas::lit;
use super::frame::{Frame, Labels, Level};
use super::kind::{Dtype, Kind, Missing};
use super::series::{Series, Shape};
use super::value::Val;
use super::{Interpreter, R, stops, unknown};
use crate::flow::plain;

/// One table of a merge.
struct Side {
    frame: Frame,
    keys: Vec<Series>,
    suffix: String,
}

/// Marks the rows that came from each side.
const MARKS: [&str; 2] = ["_in first", "_in second"];

fn lost_index(frame: Frame) -> Frame {
    Frame {
        index: vec![Level {
            name: None,
            labels: Labels::Lost(frame.node),
        }],
        ..frame
    }
}

impl Interpreter<'_> {
    fn as_frame(&mut self, value: &Val) -> R<Frame> {
        match value {
            Val::Series(it) if it.shape == Shape::Labelled => {
                self.series_frame(it, &it.name.clone().map_or(Val::Int(0).label(), Ok)?)
            }
            other => other.frame(),
        }
    }

    fn side(&mut self, frame: &Frame, on: &Val, suffix: &Val) -> R<Side> {
        // A level of the index that is named as a key comes out as a column.
        let labels = if on.is_given() {
            on.labels()?
        } else {
            Vec::new()
        };
        let levels = frame
            .index
            .iter()
            .positions(|it| {
                it.name
                    .as_ref()
                    .is_some_and(|it| labels.contains(it) && self.find(frame, it).is_none())
            })
            .collect_vec();
        let frame = if levels.is_empty() {
            frame.clone()
        } else {
            self.reset_index(frame, Some(&levels), false)?
        };
        let keys = if on.is_given() {
            self.columns(&frame, &labels)?
        } else {
            self.levels(&frame)?
        };
        Ok(Side {
            frame,
            keys,
            suffix: suffix.clone().or("".into()).text()?.to_owned(),
        })
    }

    pub(super) fn merge_frames(&mut self, left: &Frame, is_join: bool, mut args: Args) -> R<Frame> {
        let right = self.as_frame(&args.shift(if is_join { "other" } else { "right" }))?;
        let (how, ons, suffixes, indicator, validate) = if is_join {
            let [on, how, own, other] = args.bind(["on", "how", "lsuffix", "rsuffix"])?;
            (
                how.or("left".into()),
                [on, Val::Absent],
                vec![own, other],
                Val::Absent,
                Val::Absent,
            )
        } else {
            let [
                how,
                on,
                own,
                other,
                by_own,
                by_other,
                suffixes,
                indicator,
                validate,
            ] = args.bind([
                "how",
                "on",
                "left_on",
                "right_on",
                "*left_index",
                "*right_index",
                "*suffixes",
                "*indicator",
                "*validate",
            ])?;
            let is_unstated = [&on, &own, &other, &by_own, &by_other]
                .iter()
                .all(|it| !it.is_given());
            let shared = self
                .labels(left)
                .into_iter()
                .filter(|it| self.find(&right, it).is_some())
                .map(|it| Val::of_label(&it));
            let on = if how.is_text("cross") {
                Val::list([])
            } else if is_unstated {
                Val::list(shared)
            } else {
                on
            };
            let is_level = |frame: &Frame| {
                on.is_given()
                    && on
                        .labels()
                        .is_ok_and(|labels| labels.iter().any(|it| self.find(frame, it).is_none()))
            };
            if is_level(left) && is_level(&right) {
                return unknown("merging two indexes by their name");
            }
            (
                how,
                [own.or(on.clone()), other.or(on)],
                suffixes.or(Val::list(["_x".into(), "_y".into()])).items()?,
                indicator,
                validate,
            )
        };
        let how = how.choice(&["inner", "left", "right", "outer", "cross"])?;
        let [own, other] = self
            .unpack(&Val::list(suffixes), 2)?
            .try_into()
            .or_else(|_| unknown("these suffixes"))?;
        let sides = [
            self.side(left, &ons[0], &own)?,
            self.side(&right, &ons[1], &other)?,
        ];
        if sides[0].keys.len() != sides[1].keys.len() || sides[0].keys.is_empty() && how != "cross"
        {
            return stops("the keys of the two tables do not pair up");
        }
        let once = validate
            .or("".into())
            .text()
            .map(|it| [it.starts_with(['1', 'o']), it.ends_with(['1', 'e'])])?;
        for (side, _) in sides.iter().zip(once).filter(|(_, once)| *once) {
            self.require_unique(&side.frame, &side.keys)?;
        }
        let by_index = ons.each_ref().map(|on| !on.is_given());
        if by_index[0] != by_index[1] && !["left", "inner"].contains(&how)
            || by_index == [true, false]
        {
            return unknown("this merge on an index");
        }
        let indicator = match indicator {
            Val::Str(name) => Some(name),
            flag => flag.flag(false)?.then(|| "_merge".to_owned()),
        };
        self.join_sides(sides, how, by_index, indicator)
    }

    fn join_sides(
        &mut self,
        mut sides: [Side; 2],
        how: &str,
        by_index: [bool; 2],
        indicator: Option<String>,
    ) -> R<Frame> {
        let names = sides[0]
            .keys
            .iter()
            .zip(&sides[1].keys)
            .map(|(a, b)| (a.name.clone(), b.name.clone()))
            .collect_vec();
        let heights = sides
            .each_ref()
            .map(|side| self.flow.height(side.frame.node));
        let mut shared = names
            .iter()
            .filter(|(a, b)| a == b && !by_index[1])
            .filter_map(|(a, _)| a.clone())
            .collect_vec();
        let labels = sides.each_ref().map(|side| self.labels(&side.frame));
        let mut wanted = Vec::new();
        for (at, side) in sides.iter_mut().enumerate() {
            let suffixed = |it: &String| {
                if labels[1 - at].contains(it) && !shared.contains(it) {
                    format!("{it}{}", side.suffix)
                } else {
                    it.clone()
                }
            };
            let own = labels[at].iter().map(suffixed).collect_vec();
            wanted.extend(
                own.iter()
                    .filter(|it| at == 0 || !shared.contains(it))
                    .cloned(),
            );
            side.frame = self.relabel(&side.frame, own)?;
        }
        if !wanted.iter().all_unique() {
            return stops("both tables have a column of one name");
        }
        // The join keeps one copy of each key. Where that is not what pandas shows, the key is a column of its own.
        let (mut on, mut filled, mut order) = (Vec::new(), Vec::new(), Vec::new());
        for (at, (name, _)) in names.iter().enumerate() {
            let (own, other) = (sides[0].keys[at].clone(), sides[1].keys[at].clone());
            let label = if by_index[0] {
                format!("_index {at}")
            } else {
                name.clone().unwrap_or_default()
            };
            shared.extend(by_index[0].then(|| label.clone()));
            let (a, b) = self.join_keys(&own, &other)?;
            let is_plain = a.formula == own.formula && shared.contains(&label);
            let key = if is_plain {
                label.clone()
            } else {
                format!("_key {}", at + 1)
            };
            if !is_plain && shared.contains(&label) {
                let copy = format!("_other {label}");
                sides[0].frame = self.with_columns(&sides[0].frame, vec![(label.clone(), own)])?;
                let rest = if by_index[1] {
                    sides[1].frame.clone()
                } else {
                    self.without(&sides[1].frame, std::slice::from_ref(&label))?
                };
                sides[1].frame = self.with_columns(&rest, vec![(copy.clone(), other)])?;
                filled.push((label.clone(), copy));
            }
            for (side, series) in sides.iter_mut().zip([a, b]) {
                let (mut columns, id) = (self.shown(&side.frame), self.key(&series)?);
                match columns.iter_mut().find(|(known, _)| *known == key) {
                    Some(column) => column.1 = id,
                    None => columns.push((key.clone(), id)),
                }
                side.frame = self.showing(&side.frame, columns, false)?;
            }
            order.push(if shared.contains(&label) {
                label
            } else {
                key.clone()
            });
            on.push(key);
        }
        for (side, mark) in sides.iter_mut().zip(MARKS).filter(|_| indicator.is_some()) {
            side.frame = self.with_column(&side.frame, mark, &Val::Int(1))?;
        }
        let [first, second] = if how == "right" {
            [&sides[1].frame, &sides[0].frame]
        } else {
            [&sides[0].frame, &sides[1].frame]
        };
        let kind = match how {
            "inner" => JoinKind::Inner,
            "outer" => JoinKind::Full,
            "cross" => JoinKind::Cross,
            _ => JoinKind::Left,
        };
        let brought = self
            .carried_columns(second, !matches!(how, "inner" | "cross"))
            .into_iter()
            .filter(|(label, _)| !on.contains(label));
        let columns = self
            .carried_columns(first, how == "outer")
            .into_iter()
            .chain(brought)
            .collect();
        let join = Join {
            on: on
                .iter()
                .map(|key| Key::new(&plain(key), &plain(key)))
                .collect(),
            kind,
            ..Join::default()
        };
        let mut joined = self.reshaped(&[first, second], Step::new("", join), columns)?;
        self.warn_of_join(&sides, how, heights[usize::from(how == "right")], &joined)?;
        for (label, copy) in filled
            .into_iter()
            .filter(|_| ["right", "outer"].contains(&how))
        {
            let (own, other) = (self.column(&joined, &label)?, self.column(&joined, &copy)?);
            let both = self.fill(&own, &other.into())?;
            joined = self.with_columns(&joined, vec![(label, both)])?;
        }
        if let Some(name) = indicator {
            let marks = self.columns(&joined, &MARKS.map(str::to_owned))?;
            let arms = vec![
                (marks[0].missing()?, "right_only".into()),
                (marks[1].missing()?, "left_only".into()),
            ];
            let mut source = self.cases(&marks[0], arms, &"both".into())?;
            source.kind = Kind::of(Dtype::Category(
                ["left_only", "right_only", "both"]
                    .map(str::to_owned)
                    .to_vec()
                    .into(),
            ));
            joined = self.with_columns(&joined, vec![(name.clone(), source)])?;
            wanted.push(name);
        }
        if how == "outer" {
            let keys = self
                .columns(&joined, &order)?
                .into_iter()
                .map(|key| (key, false))
                .collect_vec();
            joined = self
                .sort_rows(&joined, &keys, false)
                .map(|it| self.renumbered(&it))?;
        }
        if by_index[0] {
            joined = self.set_index(&joined, &order, true)?;
            joined
                .index
                .iter_mut()
                .zip(names)
                .for_each(|(level, (name, _))| level.name = name);
        }
        let others = self
            .labels(&joined)
            .into_iter()
            .filter(|it| !wanted.contains(it))
            .collect_vec();
        let joined = self
            .without(&joined, &others)
            .and_then(|it| self.select(&it, &wanted))?;
        Ok(if by_index == [false, true] {
            lost_index(joined)
        } else {
            joined
        })
    }

    fn warn_of_join(
        &mut self,
        sides: &[Side; 2],
        how: &str,
        height: usize,
        joined: &Frame,
    ) -> R<()> {
        let (own, other) = if how == "right" {
            (&sides[1], &sides[0])
        } else {
            (&sides[0], &sides[1])
        };
        if how == "cross" {
            return Ok(());
        }
        let (at, one) = (
            self.warnings.len(),
            other.keys[0].of_type(lit(1), Dtype::Int),
        );
        let found = self.look_up(&own.keys[0], &own.keys, &other.keys, &one)?;
        self.warnings.truncate(at);
        let unmatched = self.rows_where(&found.frame, &found.missing()?)?.len();
        let lost = if how == "inner" { unmatched } else { 0 };
        if lost > 0 {
            self.warn(format!(
                "This drops {} of the first table that the second has no match for.",
                counted(lost, "row")
            ));
        }
        let extra = (self.flow.height(joined.node) + lost).saturating_sub(height);
        if extra > 0 && how != "outer" && self.require_unique(&own.frame, &own.keys).is_err() {
            self.warn(format!(
                "Keys repeat in both tables, so this adds {}.",
                counted(extra, "row")
            ));
        }
        Ok(())
    }

    pub(super) fn concat(&mut self, args: Args) -> R {
        let [parts, axis, renumber, join, sort] =
            args.bind(["objs", "*axis", "*ignore_index", "*join", "*sort"])?;
        let parts = parts.items()?;
        let mut frames = parts
            .iter()
            .map(|it| self.as_frame(it))
            .collect::<R<Vec<_>>>()?;
        frames.retain(|it| !self.is_void(it));
        if frames.is_empty()
            || sort.flag(false)?
            || axis.is_across()? && (renumber.flag(false)? || join.is_text("inner"))
        {
            return unknown("concat with these options");
        }
        if axis.is_across()? {
            let columns = frames
                .iter()
                .map(|it| self.all_columns(it))
                .collect::<R<Vec<_>>>()?
                .into_iter()
                .flatten();
            return self
                .frame_of(
                    columns
                        .map(|it| (it.hint().to_owned(), it.into()))
                        .collect(),
                )
                .map(Val::from);
        }
        let names = frames
            .iter()
            .map(|it| {
                it.index
                    .iter()
                    .map(|level| level.name.clone())
                    .collect::<Option<Vec<_>>>()
            })
            .all_equal_value();
        let names = names
            .ok()
            .flatten()
            .filter(|_| renumber.flag(false) == Ok(false));
        if names.is_some() {
            frames = frames
                .iter()
                .map(|it| self.reset_index(it, None, false))
                .collect::<R<_>>()?;
        }
        let mut stacked = self.stack(frames, join.choice(&["outer", "inner"])? == "inner")?;
        match names {
            Some(names) => stacked = self.set_index(&stacked, &names, true)?,
            None if !renumber.flag(false)? => stacked = lost_index(stacked),
            None => {}
        }
        match parts.iter().all(|it| matches!(it, Val::Series(_))) {
            true => self
                .all_columns(&stacked)?
                .into_iter()
                .exactly_one()
                .map_or_else(
                    |_| unknown("concat of series with different names"),
                    |it| Ok(it.into()),
                ),
            false => Ok(stacked.into()),
        }
    }

    /// The kind of a column that holds the values of all these, which become text if they must.
    pub(super) fn shared_kind(&mut self, parts: &mut [Series], adds_blanks: bool) -> R<Kind> {
        let dtype = match parts
            .iter()
            .try_fold(Dtype::Null, |so_far, it| common(&so_far, it.dtype(), false))
        {
            Some(dtype) => dtype,
            None if parts
                .iter()
                .all(|it| it.is_bool() || it.dtype().is_number()) =>
            {
                return unknown("true and false in one column with numbers");
            }
            None => self.mix(parts)?,
        };
        let missing = parts
            .iter()
            .map(|it| it.kind.carried(adds_blanks).missing)
            .all_equal_value()
            .unwrap_or(Missing::Unknown);
        Ok(Kind {
            dtype,
            missing,
            null: parts[0].kind.null,
            infinite: None,
        })
    }

    pub(super) fn stack(&mut self, mut frames: Vec<Frame>, only_shared: bool) -> R<Frame> {
        let (mut columns, mut partial) = (Vec::new(), Vec::new());
        for label in frames
            .iter()
            .flat_map(|it| self.labels(it))
            .unique()
            .collect_vec()
        {
            let having = frames
                .iter()
                .positions(|it| self.find(it, &label).is_some())
                .collect_vec();
            let mut parts = having
                .iter()
                .map(|at| self.column(&frames[*at], &label))
                .collect::<R<Vec<_>>>()?;
            columns.push((
                label.clone(),
                self.shared_kind(&mut parts, having.len() < frames.len())?,
            ));
            partial.extend((only_shared && having.len() < frames.len()).then(|| label.clone()));
            for (at, part) in having.into_iter().zip(parts) {
                frames[at] = self.with_columns(&frames[at], vec![(label.clone(), part)])?;
            }
        }
        let stacked = match frames.as_slice() {
            [only] => self.renumbered(only),
            _ => self.reshaped(
                &frames.iter().collect_vec(),
                Step::new("", Append::default()),
                columns,
            )?,
        };
        self.without(&stacked, &partial)
    }
}
