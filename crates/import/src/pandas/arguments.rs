//! A call's arguments. One that the callee does not list is refused.

use super::value::Val;
use super::{R, unknown};

#[derive(Clone, Default)]
pub(super) struct Args {
    pub callee: String,
    pub positional: Vec<Val>,
    pub named: Vec<(String, Val)>,
}

impl Args {
    pub fn of(positional: impl IntoIterator<Item = Val>) -> Args {
        Args {
            positional: positional.into_iter().collect(),
            ..Args::default()
        }
    }

    /// With one more argument before the others.
    pub fn after(mut self, first: Val) -> Args {
        self.positional.insert(0, first);
        self
    }

    /// Takes out a keyword argument.
    pub fn take(&mut self, name: &str) -> Val {
        let at = self.named.iter().position(|(known, _)| known == name);
        at.map_or(Val::Absent, |at| self.named.remove(at).1)
    }

    /// Takes out the first argument, whether or not it is named.
    pub fn shift(&mut self, name: &str) -> Val {
        if self.positional.is_empty() {
            self.take(name)
        } else {
            self.positional.remove(0)
        }
    }

    /// The arguments by these names, in Python's order. A `*` marks those that must be named.
    pub fn bind<const N: usize>(mut self, names: [&str; N]) -> R<[Val; N]> {
        let values = names.map(|name| match name.strip_prefix('*') {
            Some(name) => self.take(name),
            None => self.shift(name),
        });
        match (self.named.first(), self.positional.is_empty()) {
            (Some((name, _)), _) => unknown(format!("the argument {name} of {}", self.callee)),
            (_, false) => unknown(format!("so many arguments of {}", self.callee)),
            _ => Ok(values),
        }
    }

    pub fn none(self) -> R<()> {
        self.bind([]).map(drop)
    }

    pub fn one(self, name: &str) -> R {
        self.bind([name]).map(|[only]| only)
    }
}
