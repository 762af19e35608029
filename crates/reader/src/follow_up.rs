//! Requests that revise a script: "no, descending", "make it 50%", "same for the other table".

use itertools::Itertools;
use reins_script::steps::{Case, Filler as Way, JoinKind, Survivor};
use reins_script::{Action, Formula, Script, SortKey, Step};

use crate::Context;
use crate::choice::{Choices, amount};
use crate::clause::Clause;
use crate::condition::number;
use crate::profile::Profile;
use crate::scope::Scope;
use crate::search::Search;
use crate::sense::Sense::*;
use crate::term::terms;
use crate::token::{Literal, Token};

/// The script as the request revises it, if that is all that the request does.
pub(crate) fn revised(
    request: &str,
    tokens: &[Token],
    context: &Context<'_>,
    scope: &Scope,
) -> Option<Script> {
    let waiting = context.script.filter(|script| !script.steps.is_empty());
    let (earlier, choices) = (waiting.or(context.previous)?, Choices::default());
    let terms = terms(request, tokens, 0, scope);
    let clause = |step: &Step| {
        let mut c = Clause::new(
            request,
            scope,
            &terms,
            scope.position(step.tables.first()?)?,
            &choices,
        );
        c.take_at(0, &[No]);
        c.accept(&[Instead]);
        Some(c)
    };
    let settled = |c: &Clause<'_>, script: Script| {
        (c.is_clean(c.all())
            && c.points.is_empty()
            && script.check(&context.tables.catalog()).is_ok())
        .then_some(script)
    };
    let mut c = earlier.steps.iter().find_map(clause)?;
    if let Some(script) = c
        .attempt(|c| elsewhere(c, earlier, waiting.is_some()).and_then(|script| settled(c, script)))
    {
        return Some(script);
    }
    if let Some(script) =
        c.attempt(|c| shortened(c, waiting?).and_then(|script| settled(c, script)))
    {
        return Some(script);
    }
    earlier
        .steps
        .iter()
        .enumerate()
        .rev()
        .find_map(|(index, step)| {
            let (mut c, mut changed) = (clause(step)?, step.clone());
            adjust(&mut c, &mut changed.action)?;
            // A step that has run cannot be taken back, but a sort can be done again.
            let mut script = waiting.cloned().or_else(|| {
                matches!(step.action, Action::Sort(_) | Action::ChangeCase(_)).then(Script::default)
            })?;
            match script.steps.get_mut(index) {
                Some(old) => *old = changed,
                None => script.steps.push(changed),
            }
            settled(&c, script)
        })
}

/// "No, sort by price" takes the place of the last step of its kind.
pub(crate) fn without_corrected(
    request: &str,
    tokens: &[Token],
    context: &Context<'_>,
) -> Option<Scope> {
    let (mut script, scope) = (
        context.script?.clone(),
        Scope::new(context.tables, context.current),
    );
    let terms = terms(request, tokens, 0, &scope);
    let says_no = terms.first()?.is(No) && terms.get(1)?.mark || terms.first()?.word == "actually";
    if !says_no
        && !terms
            .iter()
            .any(|term| term.is(Instead) && !term.word.ends_with(" of"))
    {
        return None;
    }
    let last = script.steps.pop()?;
    let scope = Context {
        script: Some(&script),
        ..*context
    }
    .scope();
    let reading = Search {
        request,
        tokens,
        scope: &scope,
    }
    .best(&Choices::default())?
    .candidate()
    .script;
    (reading.steps.last()?.action.definition().op == last.action.definition().op).then_some(scope)
}

/// "Do the same for the other table."
fn elsewhere(c: &mut Clause<'_>, earlier: &Script, is_waiting: bool) -> Option<Script> {
    let own = earlier.steps.first()?.tables.clone();
    let is_other = |name: &&String| {
        !own.contains(name)
            && !earlier
                .steps
                .iter()
                .any(|step| step.into.as_ref() == Some(name))
    };
    let named = c
        .all()
        .filter(|at| c.term(*at).tables.len() == 1)
        .collect_vec();
    let mut others = named
        .iter()
        .map(|at| &c.scope.sheets[c.term(*at).tables[0]].name)
        .filter(is_other)
        .cloned()
        .collect_vec();
    named.into_iter().for_each(|at| c.mark(at));
    let all = c.says(&[All, Both, Each, Else])
        || c.terms
            .iter()
            .any(|term| term.is_any(&[TableWord, Other]) && term.is_plural());
    if c.accept(&[Other, Else]) | all && others.is_empty() {
        others = c
            .scope
            .sheets
            .iter()
            .map(|sheet| &sheet.name)
            .filter(is_other)
            .cloned()
            .collect();
        others.len().eq(&1).then_some(()).or(all.then_some(()))?;
    }
    c.accept(&[Same, Repeated, Calculate]);
    let mut script = earlier.clone();
    script.inputs.clear();
    for step in script.steps.iter_mut().filter(|step| step.tables == own) {
        step.tables = own
            .iter()
            .filter(|_| is_waiting)
            .chain(&others)
            .cloned()
            .collect();
    }
    (!others.is_empty()).then_some(script)
}

/// "Undo that", "remove step 2".
fn shortened(c: &mut Clause<'_>, script: &Script) -> Option<Script> {
    let word = c.take(&[StepWord]);
    c.take(if word.is_some() {
        &[Undo, Remove]
    } else {
        &[Undo]
    })?;
    let numbered = word
        .and_then(|word| c.take_count(word + 1))
        .or_else(|| c.take(&[First]).map(|_| 1));
    c.accept(&[Last]);
    let index = numbered
        .unwrap_or(script.steps.len())
        .checked_sub(1)
        .filter(|index| *index < script.steps.len())?;
    let mut script = script.clone();
    script.steps.remove(index);
    Some(script)
}

fn take_literal(c: &mut Clause<'_>) -> Option<Literal> {
    let at = c.all().find(|at| {
        c.is_free(*at)
            && matches!(
                c.term(*at).literal(),
                Some(Literal::Number(_) | Literal::Percent(_))
            )
    })?;
    c.mark(at);
    c.term(at).literal().cloned()
}

fn adjust(c: &mut Clause<'_>, action: &mut Action) -> Option<()> {
    match action {
        Action::Sort(sort) => resort(c, sort.by.last_mut()?)?,
        Action::DropSparse(step) => step.limit = amount(&take_literal(c)?)?,
        Action::DropSparseColumns(step) => step.limit = amount(&take_literal(c)?)?,
        Action::Sample(step) => step.count = amount(&take_literal(c)?)?,
        Action::Top(step) => {
            step.count = amount(&take_literal(c)?)?;
            c.all()
                .find(|at| c.term(*at).word == "top")
                .into_iter()
                .for_each(|at| c.mark(at));
        }
        Action::Round(step) => {
            step.places = crate::choice::count_in(&c.typed(c.all()))?
                .try_into()
                .ok()?;
            take_literal(c)?;
            c.accept(&[Decimals]);
        }
        Action::Filter(step) => step.condition = with_limit(&step.condition, &take_literal(c)?)?,
        Action::Fill(step) => {
            let ways = [
                (Mean, Way::Mean),
                (Median, Way::Median),
                (Mode, Way::Mode),
                (Previous, Way::Previous),
            ];
            step.with = c
                .take_among(&ways)
                .or_else(|| Some(Way::Value(amount(&take_literal(c)?)?.to_string())))?;
        }
        Action::Dedupe(step) => {
            step.keep = c.take_among(&[(First, Survivor::First), (Last, Survivor::Last)])?;
            c.accept(&[Keep]);
        }
        Action::ChangeCase(step) => {
            step.case = c.take_among(&[
                (Upper, Case::Upper),
                (Lower, Case::Lower),
                (Title, Case::Title),
            ])?
        }
        Action::Join(step) => {
            step.kind = c.take_among(&[
                (Inner, JoinKind::Inner),
                (LeftJoin, JoinKind::Left),
                (RightJoin, JoinKind::Right),
                (Outer, JoinKind::Full),
            ])?;
            c.accept(&[Join, Keep]);
        }
        Action::Summarise(step) if c.says(&[Instead, No, Make]) => {
            let summary = step.measures.iter_mut().exactly_one().ok()?;
            let column = c.sheet().column(summary.of.formula().columns().first()?)?;
            let kind = c.take_among(crate::frames::SUMMARIES)?;
            (summary.of, summary.name) = (kind.of(column), kind.name(column));
        }
        _ => return None,
    }
    Some(())
}

fn resort(c: &mut Clause<'_>, key: &mut SortKey) -> Option<()> {
    let before = key.clone();
    let named = c.says(&[By, Instead]) && c.says(&[Instead, No]);
    if let Some(column) = c.column_in(c.all(), Profile::any) {
        (named || column.name == key.column).then_some(())?;
        key.column.clone_from(&column.name);
    }
    let column = c.sheet().column(&key.column)?;
    key.descending = if c.accept(&[Swap]) || c.terms.len() <= 3 && c.accept(&[Reverse]) {
        !key.descending
    } else {
        c.direction(c.all(), column).unwrap_or(key.descending)
    };
    c.accept(&[Sort]);
    (*key != before).then_some(())
}

/// The condition with its one number replaced.
fn with_limit(condition: &Formula, limit: &Literal) -> Option<Formula> {
    let (Formula::Call(function, arguments), Literal::Number(limit) | Literal::Percent(limit)) =
        (condition, limit)
    else {
        return None;
    };
    let [key, Formula::Value(old)] = &arguments[..] else {
        return None;
    };
    old.as_decimal()
        .map(|_| Formula::Call(*function, vec![key.clone(), number(*limit)]))
}
