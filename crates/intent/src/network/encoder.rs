//! BERT. Each matrix is unpacked when it is used, which takes less time than keeping 42 MB would.

use ndarray::{Array2, Axis, s};

use super::layers::{Linear, Norm, attend, gelu, matrix, rows, sigmoid, softmax};
use crate::input::{Input, split_pieces};

const PIECES: &str = "embeddings.word_embeddings.weight";
const LAYERS: usize = 6;
const HEADS: usize = 12;

pub(crate) struct Encoded {
    /// A row for each word.
    pub words: Array2<f32>,
    /// For each word, the probability that a clause starts there.
    pub starts: Vec<f32>,
    /// For each word, the probability that some leaf has it.
    pub leaves: Vec<f32>,
}

pub(crate) fn encode(input: &Input) -> Encoded {
    let shape = (input.pieces.len(), u16::BITS as usize);
    let clues = Array2::from_shape_fn(shape, |(piece, bit)| {
        f32::from(input.clues[piece] >> bit & 1)
    });
    let pieces = rows(PIECES, input.pieces.iter().map(|piece| *piece as usize));
    let states = pieces + rows("positions", 0..shape.0) + clues.dot(&matrix("clues"));
    let states = Norm::load("embeddings.LayerNorm").apply_to_rows(states);
    let states = (0..LAYERS).fold(states, run_layer) + clues.dot(&matrix("output_clues"));
    let mut words = Array2::zeros((input.words.len(), states.ncols()));
    for (mut word, pieces) in words.rows_mut().into_iter().zip(&input.pieces_of) {
        word.assign(
            &(states.slice(s![pieces.clone(), ..]).sum_axis(Axis(0)) / pieces.len() as f32),
        );
    }
    let words = Norm::load("output_norm").apply_to_rows(words);
    let starts = Linear::load("start").apply_to_rows(words.view());
    // The first role is that of words in no leaf.
    let roles = Linear::load("role").apply_to_rows(words.view());
    Encoded {
        leaves: roles
            .rows()
            .into_iter()
            .map(|roles| 1.0 - softmax(roles)[0])
            .collect(),
        starts: starts.iter().copied().map(sigmoid).collect(),
        words,
    }
}

/// How alike two names are in meaning, from about 0 to 1, by the base model's vectors for their pieces.
pub fn similarity(one: &str, other: &str) -> f32 {
    let vector = |name: &str| {
        let pieces: Vec<u32> = name.split_whitespace().flat_map(split_pieces).collect();
        rows(PIECES, pieces.iter().map(|piece| *piece as usize)).sum_axis(Axis(0))
    };
    let (one, other) = (vector(one), vector(other));
    one.dot(&other)
        / (one.dot(&one) * other.dot(&other))
            .sqrt()
            .max(f32::MIN_POSITIVE)
}

fn run_layer(states: Array2<f32>, layer: usize) -> Array2<f32> {
    let name = |part: &str| format!("encoder.layer.{layer}.{part}");
    let linear =
        |part: &str, input: &Array2<f32>| Linear::load(&name(part)).apply_to_rows(input.view());
    let [mut mixed, keys, values] =
        ["query", "key", "value"].map(|part| linear(&format!("attention.self.{part}"), &states));
    let no_bias = Array2::zeros((states.nrows(), HEADS));
    for mut query in mixed.rows_mut() {
        let seen = attend(query.view(), &keys, &values, &no_bias);
        query.assign(&seen);
    }
    let states = Norm::load(&name("attention.output.LayerNorm"))
        .apply_to_rows(states + linear("attention.output.dense", &mixed));
    let widened = linear("intermediate.dense", &states).mapv_into(gelu);
    Norm::load(&name("output.LayerNorm")).apply_to_rows(states + linear("output.dense", &widened))
}
