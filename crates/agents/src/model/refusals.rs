//! What an endpoint has turned down, so that it is not sent again.

use std::sync::{Arc, Mutex, PoisonError};

/// Clones share what they learn, so one can serve every request to the same model.
#[derive(Debug, Clone, Default)]
pub struct Refusals(Arc<Mutex<Refused>>);

#[derive(Debug, Clone, Default)]
pub(super) struct Refused {
    parameters: Vec<Parameter>,
    /// The size of the smallest schema that was too complex.
    schema_bytes: Option<usize>,
}

/// A part of a request that Reins can do without.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Parameter {
    MaxTokens,
    MaxCompletionTokens,
    Temperature,
    Schema,
    JsonMode,
}

/// The words by which a refusal names each parameter. Gemini names none when a schema is too complex.
const SIGNS: &[(Parameter, &[&str])] = &[
    (Parameter::MaxTokens, &["max_tokens"]),
    (Parameter::MaxCompletionTokens, &["max_completion_tokens"]),
    (Parameter::Temperature, &["temperature"]),
    (
        Parameter::Schema,
        &[
            "response_format",
            "output_config",
            "output format",
            "structured output",
            "schema",
            "grammar",
            "invalid argument",
        ],
    ),
    (
        Parameter::JsonMode,
        &["response_format", "json_object", "json mode"],
    ),
];

/// A refusal with one of these words is of one schema, and a smaller one may pass.
const TOO_COMPLEX: &[&str] = &["invalid argument", "too ", "exceed"];

impl Refusals {
    pub(super) fn recall(&self) -> Refused {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    /// Called once a request has passed, which shows that the right parameters were blamed.
    pub(super) fn remember(&self, refused: Refused) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = refused;
    }
}

impl Refused {
    pub(super) fn allows(&self, parameter: Parameter) -> bool {
        !self.parameters.contains(&parameter)
    }

    pub(super) fn allows_schema_of(&self, bytes: usize) -> bool {
        self.schema_bytes.is_none_or(|refused| bytes < refused)
    }

    /// Gives up the parameter that an error names, and says whether it names one that was sent.
    pub(super) fn learn(&mut self, error: &str, sent: &[Parameter], schema_bytes: usize) -> bool {
        let error = error.to_lowercase();
        let says = |signs: &[&str]| signs.iter().any(|sign| error.contains(sign));
        let named = SIGNS
            .iter()
            .find(|(parameter, signs)| sent.contains(parameter) && says(signs));
        match named {
            Some((Parameter::Schema, _)) if says(TOO_COMPLEX) => {
                self.schema_bytes = Some(schema_bytes)
            }
            Some((parameter, _)) => self.parameters.push(*parameter),
            None => return false,
        }
        true
    }
}
