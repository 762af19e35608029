//! A language model, behind any OpenAI-compatible endpoint.

use std::ops::Range;

use reins_script::{Code, Problem, Script};

use crate::Context;
use crate::sources::{Found, Task};

pub struct Model;

impl Model {
    pub(crate) fn sends_values(&self) -> bool {
        true
    }
}

fn absent() -> Problem {
    Problem::new(Code::Unsupported, "This build cannot use a model.")
}

pub(crate) fn propose(_: &Context, _: &Model, _: &Task) -> Result<Found, Problem> {
    Err(absent())
}

pub(crate) fn reword(
    _: &Context,
    _: &Model,
    _: &Script,
    _: Range<usize>,
    _: &str,
) -> Result<Script, Problem> {
    Err(absent())
}
