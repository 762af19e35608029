//! An abstract interpreter for pandas code. Plain Python values are computed. Frames and series
//! are nodes and formulas of a flow, and so is a cell inside a function that runs for each row.
//!
//! It follows pandas 3. Where a short formula and pandas could differ, both the short and the
//! exact one are tried on the data, and the short one is kept only if they agree.

mod aggregate;
mod align;
mod arguments;
mod assigning;
mod builtins;
mod cases;
mod cast;
mod cells;
mod combine;
mod comparisons;
mod constants;
mod containers;
mod dates;
mod effects;
mod expressions;
mod files;
mod floats;
mod format;
mod formulas;
mod frame;
mod frame_methods;
mod group_methods;
mod groups;
mod indexing;
mod infinity;
mod keys;
mod kind;
mod levels;
mod library;
mod numbers;
mod operators;
mod parse_dates;
mod patterns;
mod pieces;
mod query;
mod read;
mod read_cells;
mod recode;
mod resample;
mod reshape;
mod row_loops;
mod rows;
mod rowwise;
mod series;
mod series_methods;
mod statements;
mod text;
mod ties;
mod trials;
mod value;
mod warnings;
mod windows;

use std::collections::HashMap;

use itertools::Itertools;
use reins_script::{Formula, Problem, Script, Step};

use crate::flow::{ColId, Emitted, Flow, NodeId, Output};
use crate::python::{Block, Lines, Source, parse_module};
use crate::{Files, Imported, Refusal};
use kind::Kind;
use value::{FrameRef, Val};

/// Why a statement was not followed. The innermost statement gives it its lines.
#[derive(Debug, Clone, PartialEq)]
struct Refused {
    why: String,
    lines: Option<Lines>,
}

type R<T = Val> = Result<T, Refused>;

impl From<Problem> for Refused {
    fn from(problem: Problem) -> Refused {
        Refused {
            why: problem.message,
            lines: None,
        }
    }
}

fn refuse<T>(why: impl Into<String>) -> R<T> {
    Err(Refused {
        why: why.into(),
        lines: None,
    })
}

/// For what Reins has no meaning for.
fn unknown<T>(what: impl std::fmt::Display) -> R<T> {
    refuse(format!("Reins does not take over {what}."))
}

/// For what would raise an error in Python.
fn stops<T>(why: impl std::fmt::Display) -> R<T> {
    refuse(format!("The code itself would stop here: {why}."))
}

#[derive(Default)]
struct Scope {
    variables: HashMap<String, Val>,
    parent: Option<usize>,
    globals: Vec<String>,
}

struct Interpreter<'a> {
    files: &'a mut dyn Files,
    flow: Flow,
    kinds: HashMap<ColId, Kind>,
    scopes: Vec<Scope>,
    scope: usize,
    depth: usize,
    fuel: usize,
    is_in_group: bool,
    /// Columns as floats, by whether they may hold what no step gives.
    twins: HashMap<(ColId, bool), Formula>,
    /// The path in the code that each given file stands for.
    paths: HashMap<String, String>,
    rowwise: Option<rowwise::Rowwise>,
    /// The column that numbers each set of rows from 0.
    positions: HashMap<NodeId, ColId>,
    filters: Vec<(NodeId, Formula, Vec<ColId>, NodeId)>,
    /// A table of one row, on which constants are computed.
    unit: Option<NodeId>,
    /// The results of pivots, whose columns have a name as a whole.
    widened: Vec<NodeId>,
    ties: ties::Ties,
    outputs: Vec<Output>,
    /// The frame that was assigned or changed last.
    latest: Option<(FrameRef, Lines)>,
    refusals: Vec<Refused>,
    /// Some refusal may bear on the result. Others only concern values that are printed.
    has_failed: bool,
    has_exited: bool,
    warnings: Vec<(Lines, String)>,
    notices: Vec<(Lines, String)>,
}

pub(crate) fn import(code: &str, files: &mut dyn Files) -> Result<Imported, Vec<Refusal>> {
    let source = Source::new(code);
    let refusal = |refused: Refused| Refusal {
        origin: refused.lines.map(|lines| source.origin(&lines)),
        why: refused.why,
    };
    let module = parse_module(&source.code()).map_err(|lines| {
        let why = "This is not Python that Reins can read.".to_owned();
        vec![refusal(Refused {
            why,
            lines: Some(lines),
        })]
    })?;
    let mut interpreter = Interpreter::new(files);
    let steps = interpreter
        .follow(&module)
        .and_then(|()| interpreter.require_settled_ties(&module))
        .and_then(|()| interpreter.emit());
    let steps = steps.map_err(|last| {
        let all = interpreter
            .refusals
            .drain(..)
            .chain(Some(last).filter(|it| !it.why.is_empty()));
        all.unique_by(|it| it.lines.clone())
            .map(refusal)
            .collect_vec()
    })?;
    let notice = |(lines, text): &(Lines, String)| {
        format!(
            "{}: {text}",
            reins_script::wording::capitalised(&source.origin(lines).to_string())
        )
    };
    let script = Script::new(with_origins(steps, &source, &mut interpreter.warnings));
    let idle = interpreter
        .refusals
        .iter()
        .filter_map(|it| it.lines.clone());
    let idle = idle.map(|lines| {
        (
            lines,
            "Passed over, since nothing that is saved comes of it.".to_owned(),
        )
    });
    let all = idle
        .chain(interpreter.notices)
        .chain(interpreter.warnings)
        .sorted_by_key(|(lines, _)| lines.start);
    Ok(Imported {
        notices: all.map(|it| notice(&it)).unique().collect(),
        script,
    })
}

/// A warning goes with the first step of its statement.
fn with_origins(
    steps: Vec<Emitted>,
    source: &Source,
    warnings: &mut Vec<(Lines, String)>,
) -> Vec<Step> {
    let with_origin = |emitted: Emitted| {
        let own = warnings
            .extract_if(.., |(lines, _)| *lines == emitted.lines)
            .map(|(_, text)| text);
        let mut origin = source.origin(&emitted.lines);
        origin.warnings = own.chain(emitted.warnings).unique().collect();
        Step {
            origin: Some(Box::new(origin)),
            ..emitted.step
        }
    };
    steps.into_iter().map(with_origin).collect()
}

impl<'a> Interpreter<'a> {
    fn new(files: &'a mut dyn Files) -> Interpreter<'a> {
        Interpreter {
            files,
            flow: Flow::default(),
            kinds: HashMap::new(),
            scopes: vec![Scope::default()],
            scope: 0,
            depth: 0,
            fuel: statements::MOST_WORK,
            is_in_group: false,
            twins: HashMap::new(),
            paths: HashMap::new(),
            rowwise: None,
            positions: HashMap::new(),
            filters: Vec::new(),
            unit: None,
            widened: Vec::new(),
            ties: Default::default(),
            outputs: Vec::new(),
            latest: None,
            refusals: Vec::new(),
            has_failed: false,
            has_exited: false,
            warnings: Vec::new(),
            notices: Vec::new(),
        }
    }

    /// Follows the code up to the tables that it saves.
    fn follow(&mut self, module: &Block) -> R<()> {
        self.block(module)?;
        if self.has_failed || self.outputs.is_empty() && !self.refusals.is_empty() {
            return refuse("");
        }
        if self.outputs.is_empty() {
            let Some((frame, lines)) = self.latest.clone() else {
                return refuse("It reads and saves no table.");
            };
            self.flow.lines = lines;
            self.notice("The code saves no file, so the result is the table of this line.");
            let frame = frame.borrow().clone()?;
            let is_named = frame.index.iter().any(|level| level.name.is_some());
            let frame = if is_named {
                self.reset_index(&frame, None, false)?
            } else {
                frame
            };
            self.save(&frame, "result")?;
        }
        Ok(())
    }

    fn emit(&mut self) -> R<Vec<Emitted>> {
        let steps = self.flow.emit(&self.outputs, &self.files.tables());
        steps.map_err(|(lines, problem)| Refused {
            why: problem.message,
            lines: Some(lines),
        })
    }

    /// Says of the present statement what its author may not expect.
    fn warn(&mut self, text: impl Into<String>) {
        self.warnings.push((self.flow.lines.clone(), text.into()));
    }

    fn notice(&mut self, text: impl Into<String>) {
        self.notices.push((self.flow.lines.clone(), text.into()));
    }
}
