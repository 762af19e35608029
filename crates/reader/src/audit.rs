//! A second look at a reading, which trusts no frame: it compares the words with the sentences of
//! the steps, and adds up the signs of a misreading.

use itertools::Itertools;
use reins_script::{Action, Formula, Function, Step};

use crate::clause::Clause;
use crate::link::Fit;
use crate::sense::Sense::{self, *};
use crate::term::Role;
use crate::token::{Literal, key};

/// From this much risk, a reading is shown for the person to confirm.
pub(crate) const TOO_RISKY: u32 = 65;

/// A word with this sense should leave one of these traces in the sentences.
const TRACES: &[(Sense, &[&str])] = &[
    (Sort, &["sort ", "order", "move ", "rank"]),
    (Descending, &["descending", "largest", "first"]),
    (
        Sum,
        &[
            "sum",
            "total",
            "+",
            "number of",
            "share",
            "*",
            "append",
            "rank",
        ],
    ),
    (Mean, &["mean", "average", "test", "fill", "recode"]),
    (Median, &["median"]),
    (
        Count,
        &[
            "number", "rows()", "sum", "datedif", "len(", "missing", "count", "month", "week",
        ],
    ),
    (Round, &["round"]),
    (Upper, &["upper", "case"]),
    (Trim, &["trim", "replace", "convert", "keep", "left("]),
    (Rename, &["rename", "recode", "replace"]),
    (
        Dedupe,
        &[
            "duplicate",
            "first",
            "different",
            "rows()",
            "number of rows",
        ],
    ),
    (
        Stack,
        &[
            "append",
            "below",
            "<",
            "combine",
            "into rows",
            "fill",
            "at least",
            "between",
            "add a row",
        ],
    ),
    (
        Join,
        &[
            "join",
            "match",
            "append",
            "combine",
            "compare",
            "recode",
            "concat",
            "reconcile",
        ],
    ),
    (
        Split,
        &[
            "split",
            "divide",
            "extract",
            "add a column",
            "/",
            "summarise",
            "remove",
            "replace",
            "set ",
            "keep",
        ],
    ),
    (
        Except,
        &[
            "not",
            "remove",
            "keep only",
            "but ",
            "except",
            "<>",
            "no match",
            "at least",
            "at most",
            "below",
            "above",
        ],
    ),
    (
        Remove,
        &[
            "remove", "replace", "not ", "convert", "trim", "keep", "delete", "round", "set ",
            "recode", "match", "extract",
        ],
    ),
    (
        Times,
        &["*", "number of", "rows()", "duplicate", "time", "format"],
    ),
];

/// What a "not" may have become in a sentence.
const DENIALS: &[&str] = &[
    "not", "blank", "missing", "false", "\"no", "remove", " 0", "at least", "at most", "above",
    "below", "<", ">",
];

/// `earlier` are the steps of the clauses before it.
pub(crate) fn risk(c: &Clause<'_>, steps: &[Step], earlier: &[Step]) -> u32 {
    // A clause with no step of its own speaks of what came before.
    let shown = if steps.is_empty() { earlier } else { steps };
    let text = shown
        .iter()
        .map(|step| step.sentence().text.to_lowercase())
        .join(" ");
    let letters = key(&text);
    let each = c.all().map(|at| match c.term(at).role {
        Role::Request => {
            missing(c, at, &text, &letters, steps.is_empty())
                + weakness(c, at)
                + uncomputed(c, at, steps, &text)
                + unread_table(c, at, steps)
                + idiom(c, at, steps, &text)
        }
        Role::Remark | Role::Example if !steps.is_empty() || !earlier.is_empty() => {
            missing(c, at, &text, &letters, true) / 3
        }
        Role::Aside => hidden(c, at, &letters),
        _ => 0,
    });
    // It takes several words to say which rows a join keeps.
    let is_join = steps
        .iter()
        .any(|step| matches!(step.action, Action::Join(_)));
    let wording = c.accepted.saturating_sub(if is_join { 5 } else { 2 });
    each.sum::<u32>()
        + other_deed(c, steps)
        + overheard(c, steps)
        + impossible(c, steps)
        + unnegated(c, steps, &text)
        + c.cost() * 3 / 2
        + 10 * wording
}

/// The risk that what was taken for a reason is a limit: "… before we opened in 2020".
fn hidden(c: &Clause<'_>, at: usize, letters: &str) -> u32 {
    let term = c.term(at);
    let opening = c.terms[..at]
        .iter()
        .rev()
        .take_while(|term| term.role == Role::Aside)
        .last();
    let may_limit = opening.is_some_and(|first| {
        first.is(Reason)
            && ["before ", "since ", "for "]
                .iter()
                .any(|word| first.word.starts_with(word))
    });
    let is_value = term.number().is_some() && !term.is(One) || c.is_name(at) && c.fit(at).is_none();
    if may_limit && is_value && !letters.contains(&key(&term.text)) {
        70
    } else {
        0
    }
}

/// The risk that this term was dropped.
fn missing(c: &Clause<'_>, at: usize, text: &str, letters: &str, is_idle: bool) -> u32 {
    let term = c.term(at);
    let is_shown = |name: &str| letters.contains(&key(name));
    if c.is_name(at) {
        let values = term.values.iter().flat_map(|held| &held.spellings);
        let is_there = c.linked(at).iter().any(|column| is_shown(&column.name))
            || values.chain([&term.text]).any(|value| is_shown(value));
        let is_spared = c.is_rows(at)
            || c.says(&[Unchanged, Transpose, Unpivot, Except])
            || is_idle && c.says(&[Keep]);
        return if is_there || is_spared { 0 } else { 70 };
    }
    if term.is_quoted() {
        return if is_shown(&term.text) || c.says(&[Example]) {
            0
        } else {
            70
        };
    }
    if let Some(number) = term.number().filter(|_| !term.is(One)) {
        return if text.contains(&number.normalize().to_string()) {
            0
        } else {
            30
        };
    }
    let mut traces = TRACES
        .iter()
        .filter(|(sense, _)| term.is(*sense))
        .flat_map(|(_, traces)| *traces)
        .peekable();
    let is_plain = term.entry.light
        || c.fit(at).is_some()
        || is_shown(&term.text)
        || is_idle && c.says(&[Not, Unchanged]);
    if is_plain || traces.peek().is_none() || traces.any(|trace| text.contains(trace)) {
        0
    } else {
        70
    }
}

/// The risk that a column was taken on a mere likeness of meaning.
fn weakness(c: &Clause<'_>, at: usize) -> u32 {
    let is_taken = !c.is_free(at)
        && c.linked(at)
            .iter()
            .any(|column| c.named.contains(&column.name.as_str()));
    let is_alone = !c.all().any(|other| {
        c.fit(other) <= Some(Fit::Part)
            && c.linked(other)
                .iter()
                .any(|column| c.linked(at).iter().any(|own| own.name == column.name))
    });
    if is_taken && is_alone && c.fit(at) > Some(Fit::Part) {
        35
    } else {
        0
    }
}

/// The risk that arithmetic was read as a list: "sort by salary plus bonus".
fn uncomputed(c: &Clause<'_>, at: usize, steps: &[Step], text: &str) -> u32 {
    let term = c.term(at);
    let is_sign =
        c.is_operator(at) || term.is(Minus) && c.term(c.next(at)).is_any(&[Sum, Mean, Count]);
    let shows = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
    let is_shown = shows(&[" + ", " - ", " * ", " / ", "sum("])
        || term.is_any(&[Above, Below]) && shows(&["above", "below", ">", "<"]);
    let is_lost = is_sign && !term.is_any(&[Per, Slash]) && only_selects(steps) && !is_shown;
    if is_lost { 70 } else { 0 }
}

/// The risk that another table was taken for a word for the rows: "the loans of Central members".
fn unread_table(c: &Clause<'_>, at: usize, steps: &[Step]) -> u32 {
    let term = c.term(at);
    let [table] = term.tables[..] else { return 0 };
    let name = &c.scope.sheets[table].name;
    let is_read = c.is_own_table(at) || steps.iter().any(|step| step.tables_read().contains(name));
    let is_named =
        key(&term.text) == key(name) && c.fit(at) != Some(Fit::Exact) && term.values.is_empty();
    if is_named && !is_read && !steps.is_empty() {
        70
    } else {
        0
    }
}

/// Whether the steps pick, order or sum up rows, and change no cell.
fn only_selects(steps: &[Step]) -> bool {
    !steps.is_empty()
        && steps.iter().all(|step| {
            matches!(
                step.action,
                Action::Filter(_) | Action::Top(_) | Action::Sort(_) | Action::Summarise(_)
            )
        })
}

/// The risk that an order to change cells only picks rows, or the other way round.
fn other_deed(c: &Clause<'_>, steps: &[Step]) -> u32 {
    let at = c.skip(0, &[And, Then, Comma, Stop]);
    let (verb, object) = (c.term(at), c.next(at));
    let receives =
        |at: usize| c.term(at).word == "to" && c.is_name(at + 1) && c.fit(at + 1).is_none();
    let hands_over = c.has_word("give")
        && (c.is_name(object) && c.term(object + 1).is(Article) || c.all().any(receives));
    let changes = (verb.is(Replace) || verb.word == "set") && !c.is_name(at) || hands_over;
    let picks = verb.is(Keep) && c.is_rows(object) && c.term(object + 1).is(Where);
    let writes = steps
        .iter()
        .all(|step| matches!(step.action, Action::SetColumns(_)));
    let puts = verb.word == "put"
        && matches!(steps, [step] if matches!(step.action, Action::KeepColumns(_)));
    if puts || changes && only_selects(steps) || picks && writes && !steps.is_empty() {
        70
    } else {
        0
    }
}

/// The risk that a denial was dropped: "who doesn't have the highest salary".
fn unnegated(c: &Clause<'_>, steps: &[Step], text: &str) -> u32 {
    let is_read =
        |at: usize| (c.piece_start(at)..c.piece_end(at)).any(|at| c.is_name(at) && !c.is_free(at));
    let denies = c.all().any(|at| {
        let term = c.term(at);
        term.is(Not)
            && !c.is_name(at)
            && matches!(term.role, Role::Request | Role::Remark)
            && is_read(at)
    });
    let is_shown = DENIALS.iter().any(|trace| text.contains(trace));
    if denies && only_selects(steps) && !is_shown {
        70
    } else {
        0
    }
}

/// The risk that talk around the request became a part of its condition: "seniors are fine, leads can go".
fn overheard(c: &Clause<'_>, steps: &[Step]) -> u32 {
    let values = c
        .all()
        .filter(|at| c.is_name(*at) && c.fit(*at).is_none() && !c.is_free(*at))
        .collect_vec();
    let is_praised = |at: usize| {
        (at + 1..c.piece_end(at)).any(|at| {
            ["is fine", "fine", "ok", "okay"].contains(&c.term(at).word.as_str()) && !c.is_name(at)
        })
    };
    let is_mixed = values
        .iter()
        .any(|at| c.term(*at).role == Role::Remark || is_praised(*at))
        && !values.iter().map(|at| c.piece_start(*at)).all_equal();
    // In "town like Y" the example is the test.
    let is_likened = c.all().any(|at| {
        c.term(at).word == "like"
            && c.term(at).role == Role::Example
            && c.is_name(at.wrapping_sub(1))
    });
    if only_selects(steps) && (is_mixed || is_likened) {
        70
    } else {
        0
    }
}

/// The risk that tests which no row meets together were not meant together.
fn impossible(c: &Clause<'_>, steps: &[Step]) -> u32 {
    let [step] = steps else { return 0 };
    let condition = match &step.action {
        Action::Filter(filter) if filter.per.is_empty() => Some(&filter.condition),
        _ => step.only.as_ref(),
    };
    let is_empty = |condition: &Formula| {
        matches!(condition, Formula::Call(Function::And, _))
            && c.scope.finds_no_row(c.sheet(), condition)
    };
    if condition.is_some_and(is_empty) {
        70
    } else {
        0
    }
}

/// The risk that light words meant something together: "every third row", "half of", "rows and columns".
fn idiom(c: &Clause<'_>, at: usize, steps: &[Step], text: &str) -> u32 {
    let (term, next) = (c.term(at), c.term(at + 1));
    let repeats = term.is(Each)
        && matches!(next.literal(), Some(Literal::Ordinal(_)))
        && c.term(at + 2).is_any(&[RowWord, ColumnWord, Thing, One]);
    let halves = term.is(Halve) && !["2", "0.5", "50"].iter().any(|trace| text.contains(trace));
    let noun = |at: usize| {
        c.meaning(at, &[(RowWord, true), (ColumnWord, false)])
            .filter(|_| c.term(at).is_plural())
    };
    let is_both = next.is(And)
        && noun(at).zip(noun(at + 2)).is_some_and(|(a, b)| a != b)
        && steps.iter().all(|step| {
            matches!(
                step.action,
                Action::DropSparse(_) | Action::DropSparseColumns(_)
            )
        });
    if !steps.is_empty() && (repeats || halves || is_both) {
        70
    } else {
        0
    }
}
