//! Runs the network that `training/network.py` defines, under the same names.

mod decoder;
mod encoder;
mod layers;

pub(crate) use decoder::{ClauseDecoder, Memory};
pub use encoder::similarity;
pub(crate) use encoder::{Encoded, encode};
pub(crate) use layers::is_built_in;
