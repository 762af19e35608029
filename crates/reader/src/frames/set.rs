//! Setting a column to a value, for some rows or all.

use itertools::Itertools;
use reins_script::spelling::read_boolean;
use reins_script::{Formula, Function, Type};

use super::Steps;
use super::target::overwrite;
use crate::clause::{Clause, NOWHERE};
use crate::condition::number;
use crate::profile::{Nature, Profile};
use crate::sense::Sense::*;

pub(super) fn set(c: &mut Clause<'_>) -> Steps {
    if let Some(steps) = c.attempt(cap).or_else(|| c.attempt(tick)) {
        return Some(steps);
    }
    if !c.says(&[Make, Replace, Should, Becomes, Clear, Label, Keep, Fill]) && !c.says(&[Blank])
        || c.says(&[Add, Else])
        || c.says(&[New]) && c.says(&[ColumnWord])
    {
        return None;
    }
    let stated = c.take_stated_condition();
    let (at, value) = c.attempt(emptied).or_else(|| value(c))?;
    let from = (0..at)
        .rfind(|at| c.term(*at).is_any(&[Make, Replace, Label, Comma, Then]) && !c.is_name(*at))
        .unwrap_or(0);
    let near = (from..at).find(|place| {
        c.is_column(*place)
            && !c.term(c.previous(*place)).is_any(&[Above, Below, Is, With])
            && !c.term(c.next(*place)).is_any(&[Is, Above, Below])
    });
    let later = || Some(c.skip(at + 1, &[In, For, As, Out])).filter(|place| c.is_column(*place));
    let named = near
        .or_else(later)
        .and_then(|place| c.column_at(place, Profile::any));
    let holder = c.sheet().such(|column| matches!(&value, Formula::Value(text) if column.spellings(&text.as_text()).is_some())).into_iter().exactly_one().ok();
    let rest = c.attempt(|c| c.condition_about(c.all(), named));
    let conditions = stated.into_iter().chain(rest).collect_vec();
    let tested = conditions
        .iter()
        .flat_map(Formula::columns)
        .unique()
        .exactly_one()
        .ok()
        .and_then(|name| c.sheet().column(name));
    let is_clearing = value == Formula::BLANK;
    let column = named.or(holder).or(tested.filter(|column| {
        is_clearing
            || c.says(&[It, Replace])
            || column.is_number()
                && matches!(&value, Formula::Value(value) if value.as_f64().is_some())
    }))?;
    let everywhere =
        c.says(&[All, Each, Clear]) || c.has_word("set") || !value.columns().is_empty();
    let is_word = matches!(&value, Formula::Value(text) if text.kind() == Some(Type::Text) && text.as_text().parse::<f64>().is_err());
    if conditions.is_empty() && !everywhere
        || is_word && column.kind.is_number() && conditions.is_empty()
    {
        return None;
    }
    c.accept(&[Replace, Becomes, Label, Clear, Fill, Instead]);
    c.strain += 10;
    overwrite(
        c,
        &[column],
        value,
        (!conditions.is_empty()).then(|| Formula::all(conditions)),
    )
}

/// "Clear the notes", "leave the cell empty".
fn emptied(c: &mut Clause<'_>) -> Option<(usize, Formula)> {
    let opens = |at: &usize| {
        c.is(*at, Blank)
            && c.term(*at).word.len() == 5
            && c.is_any(at + 1, &[Article, It])
            && (c.previous(*at) == NOWHERE || c.is_break(c.previous(*at)))
    };
    if let Some(verb) = c
        .find(&[Clear])
        .filter(|at| !c.is_name(*at))
        .or_else(|| c.all().find(opens))
    {
        c.mark(verb);
        let object = (verb..c.len())
            .find(|at| c.is_column(*at) && !c.term(c.previous(*at)).is_any(&[With, Where]));
        return Some((object.map_or(verb, |object| object + 1), Formula::BLANK));
    }
    let blank = c.all().rfind(|at| {
        c.is(*at, Blank)
            && !c.is_column(c.next(*at))
            && !c.term(c.previous(*at)).is_any(&[With, Has]) | c.says(&[Replace])
    })?;
    let verb = (c.piece_start(blank)..blank).find(|at| {
        c.is_any(*at, &[Make, Replace, Should, Becomes, Convert]) || c.term(*at).word == "leave"
    })?;
    let closes = c.next(blank) == NOWHERE
        || c.term(c.next(blank)).is_grammar()
        || c.term(c.next(blank)).is(Instead);
    c.mark(verb);
    c.mark(blank);
    (closes && !c.term(c.next(blank)).is_any(&[To, With])).then_some((blank, Formula::BLANK))
}

fn value(c: &mut Clause<'_>) -> Option<(usize, Formula)> {
    let is_joint = |at: &usize| {
        c.is_any(*at, &[To, As, Becomes, Should, Equals])
            || c.is(*at, With) && c.says(&[Replace, Fill])
    };
    let joints = c
        .all()
        .filter(|at| {
            is_joint(at) && !(c.term(c.previous(*at)).number().is_some() && c.says(&[Origin]))
        })
        .collect_vec();
    let after_object = || {
        let object = c.skip(c.find(&[Make])? + 1, &[All, Each]);
        Some(if c.is_column(object) || c.is(object, It) {
            c.skip(object + 1, &[ColumnWord])
        } else if is_held(c, object) && is_held(c, c.next(object)) {
            // "Make Dan a lead" says who, and then what.
            c.next(object)
        } else {
            object
        })
    };
    let joint = joints.first().copied();
    let start = joint
        .map(|joint| c.skip(joint + 1, &[Is, To, Make, Replace, Equals, As, Label]))
        .or_else(after_object)?;
    let term = c.term(start);
    if term.is_any(&[
        Upper, Lower, Title, NumberWord, Whole, TextWord, DateWord, Iso, Currency, ColumnWord,
        TableWord, RowWord, Front, End,
    ]) && !c.is_name(start)
        || term.literal() == Some(&crate::token::Literal::Pattern)
    {
        return None;
    }
    // "A goes into B" writes to B, and "the name of the column" is no cell.
    let is_turned = joint
        .is_some_and(|joint| c.term(joint).is(Inward) || c.term(joint).word.starts_with("go"))
        || c.is(start + 1, Of);
    c.guessed
        .extend((is_turned && c.is_column(start)).then_some(start));
    c.mark_all(joint.unwrap_or(start)..start.min(c.len()));
    let computed = c.calculation(start..start + 1).or_else(|| {
        (c.is_column(start) && term.values.is_empty())
            .then(|| c.column_at(start, Profile::any).map(Profile::cell))?
    });
    let value = computed.or_else(|| c.take_text(start).map(|text| constant(&text)))?;
    Some((joint.unwrap_or(start), value))
}

/// "Cap the scores at 100".
fn cap(c: &mut Clause<'_>) -> Steps {
    let verb = c
        .all()
        .find(|at| ["cap", "capped", "clamp"].contains(&c.term(*at).word.as_str()))?;
    let at = c.all().find(|at| c.term(*at).number().is_some())?;
    let limit = number(c.term(at).number()?);
    [verb, at].into_iter().for_each(|at| c.mark(at));
    c.accept(&[AtMost, Most]);
    let column = c.subject(Profile::is_number, "Which column do you mean?")?;
    overwrite(
        c,
        &[column],
        limit.clone(),
        Some(column.value().then(Function::Greater, [limit])),
    )
}

fn is_held(c: &Clause<'_>, at: usize) -> bool {
    c.is_name(at) && !c.is_column(at)
}

/// "Mark the juniors as trained", where that is a column of yes and no.
fn tick(c: &mut Clause<'_>) -> Steps {
    let verb = c.take(&[Label])?;
    let joint = c.find_in(verb..c.len(), &[As])?;
    let yes = !c.take_at(joint + 1, &[Not]);
    let column = c.column_at(c.skip(joint + 1, &[Not]), |column| {
        column.nature == Nature::YesNo
    })?;
    let spelling = column
        .cells
        .iter()
        .find(|cell| read_boolean(cell) == Some(yes));
    let value = spelling.map_or(Formula::value(yes), |cell| Formula::value(cell.as_str()));
    let only = c.condition(c.all());
    overwrite(c, &[column], value, only)
}

/// A typed value is a number, unless it has a leading zero to keep.
pub(super) fn constant(text: &str) -> Formula {
    let is_code = text.starts_with('0') && text != "0" && !text.starts_with("0.");
    text.parse()
        .ok()
        .filter(|_| !is_code)
        .map_or_else(|| Formula::value(text), number)
}
