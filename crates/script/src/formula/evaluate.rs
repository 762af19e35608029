//! Computes a formula on one row. The engine and the learner both go through here.

use compact_str::CompactString;

use super::functions::Rewrite;
use super::{Body, Computed, Fault, Formula, Function, Lazy};
use crate::Value;

/// A formula whose columns, and whose parts that look at other rows, are numbered inputs.
#[derive(Debug, Clone)]
pub enum Bound {
    Value(Value),
    Input(usize),
    Call(Function, Vec<Bound>),
}

impl Formula {
    /// Adds what the formula reads to `inputs`: columns, `TEXT(column)`, and calls over rows.
    pub fn bind<'a>(&'a self, inputs: &mut Vec<&'a Formula>) -> Bound {
        match self {
            Formula::Value(value) => Bound::Value(value.clone()),
            Formula::Call(function, arguments)
                if !self.spans_rows() && self.typed_text().is_none() =>
            {
                Bound::Call(
                    *function,
                    arguments
                        .iter()
                        .map(|argument| argument.bind(inputs))
                        .collect(),
                )
            }
            _ => Bound::Input(
                inputs
                    .iter()
                    .position(|known| *known == self)
                    .unwrap_or_else(|| {
                        inputs.push(self);
                        inputs.len() - 1
                    }),
            ),
        }
    }

    /// The value on one row, given its cells by name. Parts that look at other rows are blank.
    pub fn evaluate(&self, cell: impl Fn(&str) -> Value) -> Computed {
        let mut inputs = Vec::new();
        let bound = self.bind(&mut inputs);
        let input = |index: usize| match inputs[index] {
            Formula::Column(name) => cell(name),
            other => other
                .typed_text()
                .map_or(Value::Blank, |name| Value::text(cell(name).as_text())),
        };
        bound.evaluate(&input, &mut Vec::new())
    }
}

impl Bound {
    /// With every part computed that is the same on all rows. `fixed` gives the inputs that are.
    pub fn fold_constants(self, fixed: &impl Fn(usize) -> Option<Value>) -> Bound {
        match self {
            Bound::Value(_) => self,
            Bound::Input(index) => fixed(index).map_or(self, Bound::Value),
            Bound::Call(function, arguments) => {
                let arguments: Vec<Bound> = arguments
                    .into_iter()
                    .map(|part| part.fold_constants(fixed))
                    .collect();
                let is_fixed = arguments.iter().all(|part| matches!(part, Bound::Value(_)));
                let call = Bound::Call(function, arguments);
                // A fault is left for a row to meet, since none may need this part.
                let value =
                    is_fixed.then(|| call.evaluate(&|_| Value::Blank, &mut Vec::new()).ok());
                value.flatten().map_or(call, Bound::Value)
            }
        }
    }

    /// `stack` is scratch space, passed in so that a million rows share one allocation.
    pub fn evaluate(&self, input: &impl Fn(usize) -> Value, stack: &mut Vec<Value>) -> Computed {
        let (function, arguments) = match self {
            Bound::Value(value) => return Ok(value.clone()),
            Bound::Input(index) => return Ok(input(*index)),
            Bound::Call(function, arguments) => (function, arguments),
        };
        let body = function.body();
        match body {
            Body::Row(_) | Body::Fold(_) | Body::Text(_) => {
                let base = stack.len();
                for argument in arguments {
                    // Most arguments are leaves, which are not worth a call.
                    match argument {
                        Bound::Value(value) => stack.push(value.clone()),
                        Bound::Input(index) => stack.push(input(*index)),
                        Bound::Call(..) => {
                            let value = argument.evaluate(input, stack)?;
                            stack.push(value);
                        }
                    }
                }
                let result = body.on(&stack[base..]);
                stack.truncate(base);
                result
            }
            Body::Lazy(lazy) => lazy.choose(arguments.len(), |index| {
                arguments[index].evaluate(input, stack)
            }),
            Body::Summary(_) | Body::Window(_) => Ok(Value::Blank),
        }
    }
}

impl Body {
    #[inline]
    fn on(self, arguments: &[Value]) -> Computed {
        match (self, arguments.first()) {
            (Body::Row(compute) | Body::Fold(compute), _) => compute(arguments),
            (Body::Text(rewrite), Some(text)) if !text.is_blank() => {
                rewrite(&text.as_text(), arguments, &mut CompactString::default()).map(Value::text)
            }
            _ => Ok(Value::Blank),
        }
    }
}

/// A formula that passes one input through text functions, whose other arguments are fixed.
pub struct Rewrites(Vec<(Rewrite, Vec<Value>)>);

impl Rewrites {
    /// `None` unless the formula has this shape.
    pub fn of(formula: &Bound) -> Option<Rewrites> {
        let Bound::Call(function, arguments) = formula else {
            return None;
        };
        let Body::Text(rewrite) = function.body() else {
            return None;
        };
        let (first, others) = arguments.split_first()?;
        let fixed = |argument: &Bound| match argument {
            Bound::Value(value) => Some(value.clone()),
            _ => None,
        };
        let arguments = [Some(Value::Blank)]
            .into_iter()
            .chain(others.iter().map(fixed));
        let mut rewrites = match first {
            Bound::Input(_) => Rewrites(Vec::new()),
            _ => Rewrites::of(first)?,
        };
        rewrites
            .0
            .push((rewrite, arguments.collect::<Option<_>>()?));
        Some(rewrites)
    }

    /// Space for `apply`, which many rows can share.
    pub fn scratch(&self) -> Vec<CompactString> {
        vec![CompactString::default(); self.0.len()]
    }

    /// A blank is empty, going in and coming out.
    #[inline]
    pub fn apply<'a>(
        &self,
        mut text: &'a str,
        scratch: &'a mut [CompactString],
    ) -> Result<&'a str, Fault> {
        for ((rewrite, arguments), scratch) in self.0.iter().zip(scratch) {
            if !text.is_empty() {
                scratch.clear();
                text = rewrite(text, arguments, scratch)?;
            }
        }
        Ok(text)
    }
}

impl Lazy {
    fn choose(self, count: usize, mut argument: impl FnMut(usize) -> Computed) -> Computed {
        match self {
            Lazy::Coalesce => (0..count)
                .map(argument)
                .find(|value| value != &Ok(Value::Blank))
                .unwrap_or(Ok(Value::Blank)),
            Lazy::If | Lazy::Switch => {
                let subject = if self == Lazy::Switch && count > 0 {
                    Some(argument(0)?)
                } else {
                    None
                };
                let mut index = usize::from(subject.is_some());
                while index + 1 < count {
                    if argument(index)? == *subject.as_ref().unwrap_or(&Value::Boolean(true)) {
                        return argument(index + 1);
                    }
                    index += 2;
                }
                if index < count {
                    argument(index)
                } else {
                    Ok(Value::Blank)
                }
            }
        }
    }
}
