//! The stored weights, and the layers that are made of them.

use std::sync::LazyLock;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, ArrayViewMut1, Axis, s};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

static BYTES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/weights.safetensors"));
static WEIGHTS: LazyLock<SafeTensors<'static>> =
    LazyLock::new(|| SafeTensors::deserialize(BYTES).expect("the build wrote valid weights"));

/// Whether the build had the base model.
pub(crate) fn is_built_in() -> bool {
    !BYTES.is_empty()
}

fn tensor(name: &str) -> TensorView<'static> {
    WEIGHTS
        .tensor(name)
        .unwrap_or_else(|_| panic!("the weights have {name}"))
}

pub(super) fn vector(name: &str) -> Array1<f32> {
    let (numbers, _) = tensor(name).data().as_chunks();
    numbers
        .iter()
        .map(|bytes| f32::from_le_bytes(*bytes))
        .collect()
}

/// Some rows of a matrix that is stored at a byte a number, with a scale for each row.
pub(super) fn rows(name: &str, rows: impl ExactSizeIterator<Item = usize>) -> Array2<f32> {
    let (stored, scales) = (tensor(name), vector(&format!("{name}.scale")));
    let shape = (rows.len(), stored.shape()[1]);
    let mut numbers = Vec::with_capacity(shape.0 * shape.1);
    for row in rows {
        let (bytes, scale) = (&stored.data()[row * shape.1..][..shape.1], scales[row]);
        numbers.extend(bytes.iter().map(|byte| f32::from(*byte as i8) * scale));
    }
    Array2::from_shape_vec(shape, numbers).expect("the rows are whole")
}

pub(super) fn matrix(name: &str) -> Array2<f32> {
    let stored = tensor(name);
    let shape = (stored.shape()[0], stored.shape()[1]);
    match stored.dtype() {
        Dtype::I8 => rows(name, 0..shape.0),
        _ => vector(name)
            .into_shape_with_order(shape)
            .expect("the rows are whole"),
    }
}

pub(super) struct Linear {
    weight: Array2<f32>,
    bias: Array1<f32>,
}

impl Linear {
    pub fn load(name: &str) -> Linear {
        Linear::of(&format!("{name}.weight"), &format!("{name}.bias"))
    }

    pub fn of(weight: &str, bias: &str) -> Linear {
        Linear {
            weight: matrix(weight),
            bias: vector(bias),
        }
    }

    pub fn apply(&self, input: &Array1<f32>) -> Array1<f32> {
        self.weight.dot(input) + &self.bias
    }

    pub fn apply_to_rows(&self, input: ArrayView2<'_, f32>) -> Array2<f32> {
        input.dot(&self.weight.t()) + &self.bias
    }
}

pub(super) struct Norm {
    weight: Array1<f32>,
    bias: Array1<f32>,
}

impl Norm {
    pub fn load(name: &str) -> Norm {
        Norm {
            weight: vector(&format!("{name}.weight")),
            bias: vector(&format!("{name}.bias")),
        }
    }

    fn normalise(&self, mut row: ArrayViewMut1<'_, f32>) {
        row -= row.mean().unwrap_or(0.0);
        row /= (row.dot(&row) / row.len() as f32 + 1e-7).sqrt();
        row *= &self.weight;
        row += &self.bias;
    }

    pub fn apply(&self, mut input: Array1<f32>) -> Array1<f32> {
        self.normalise(input.view_mut());
        input
    }

    pub fn apply_to_rows(&self, mut input: Array2<f32>) -> Array2<f32> {
        input
            .rows_mut()
            .into_iter()
            .for_each(|row| self.normalise(row));
        input
    }
}

pub(super) fn sigmoid(score: f32) -> f32 {
    1.0 / (1.0 + (-score).exp())
}

/// The usual approximation, which is within a thousandth.
pub(super) fn gelu(input: f32) -> f32 {
    input * sigmoid(1.595_769 * (input + 0.044_715 * input * input * input))
}

pub(super) fn softmax(scores: ArrayView1<'_, f32>) -> Array1<f32> {
    let most = scores.fold(f32::MIN, |most, score| most.max(*score));
    let weights = scores.mapv(|score| (score - most).exp());
    &weights / weights.sum()
}

/// Attention with several heads. `bias` has a row for each key, and a column for each head.
pub(super) fn attend(
    query: ArrayView1<'_, f32>,
    keys: &Array2<f32>,
    values: &Array2<f32>,
    bias: &Array2<f32>,
) -> Array1<f32> {
    let size = query.len() / bias.ncols();
    let mut mixed = Array1::zeros(query.len());
    for (head, bias) in bias.axis_iter(Axis(1)).enumerate() {
        let part = head * size..(head + 1) * size;
        let scores = keys
            .slice(s![.., part.clone()])
            .dot(&query.slice(s![part.clone()]))
            / (size as f32).sqrt()
            + bias;
        let mut own = mixed.slice_mut(s![part.clone()]);
        for (weight, value) in softmax(scores.view())
            .iter()
            .zip(values.slice(s![.., part]).rows())
        {
            own.scaled_add(*weight, &value);
        }
    }
    mixed
}
