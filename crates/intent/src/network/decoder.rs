//! Gives the probability of each action that may come next in a clause's tree.

use std::sync::LazyLock;

use ndarray::{Array1, Array2, ArrayView2, Axis, s};

use super::layers::{Linear, Norm, attend, gelu, matrix, sigmoid, softmax, vector};
use crate::Kind;
use crate::kinds::KINDS;
use crate::partial::{Action, LONGEST_LEAF, Partial};

static DECODER: LazyLock<Decoder> = LazyLock::new(Decoder::load);

struct Layer {
    from_input: Linear,
    from_memory: Linear,
    query: Linear,
    key: Linear,
    value: Linear,
    mixed: Linear,
    relation: Array2<f32>,
    memory_norm: Norm,
    norm: Norm,
}

struct Decoder {
    previous: Array2<f32>,
    parent: Array2<f32>,
    pointing: Array2<f32>,
    layers: [Layer; 2],
    widened: Linear,
    narrowed: Linear,
    norm: Norm,
    action: Linear,
    first_query: Linear,
    last_query: Linear,
    /// What is made of each word: `leaf`, `first_key`, `last_key`, `from_first` and `votes`.
    of_words: [Linear; 5],
    relation: Array1<f32>,
    length: Array1<f32>,
}

impl Layer {
    fn load(layer: usize) -> Layer {
        let name = |part: &str| format!("decoder.layers.{layer}.{part}");
        let gates = |side: &str| {
            Linear::of(
                &name(&format!("memory.weight_{side}_l0")),
                &name(&format!("memory.bias_{side}_l0")),
            )
        };
        Layer {
            from_input: gates("ih"),
            from_memory: gates("hh"),
            query: Linear::load(&name("query")),
            key: Linear::load(&name("key")),
            value: Linear::load(&name("value")),
            mixed: Linear::load(&name("mixed")),
            relation: matrix(&name("relation.weight")),
            memory_norm: Norm::load(&name("memory_norm")),
            norm: Norm::load(&name("norm")),
        }
    }

    /// A gated recurrent unit.
    fn remember(&self, input: &Array1<f32>, memory: &Array1<f32>) -> Array1<f32> {
        let (new, old, size) = (
            self.from_input.apply(input),
            self.from_memory.apply(memory),
            memory.len(),
        );
        Array1::from_shape_fn(size, |at| {
            let reset = sigmoid(new[at] + old[at]);
            let kept = sigmoid(new[size + at] + old[size + at]);
            let fresh = (new[2 * size + at] + reset * old[2 * size + at]).tanh();
            (1.0 - kept) * fresh + kept * memory[at]
        })
    }
}

impl Decoder {
    fn load() -> Decoder {
        let linear = |name: &str| Linear::load(&format!("decoder.{name}"));
        Decoder {
            previous: matrix("decoder.previous.weight"),
            parent: matrix("decoder.parent.weight"),
            pointing: matrix("decoder.pointing.weight"),
            layers: [0, 1].map(Layer::load),
            widened: linear("widened"),
            narrowed: linear("narrowed"),
            norm: Norm::load("decoder.norm"),
            action: linear("action"),
            first_query: linear("first_query"),
            last_query: linear("last_query"),
            of_words: ["leaf", "first_key", "last_key", "from_first", "votes"].map(linear),
            relation: vector("decoder.relation.weight"),
            length: vector("decoder.length.weight"),
        }
    }
}

/// What each layer remembers of the actions so far.
#[derive(Clone)]
pub(crate) struct Memory([Array1<f32>; 2]);

impl Memory {
    pub fn new() -> Memory {
        Memory([0, 1].map(|_| Array1::zeros(DECODER.parent.ncols())))
    }
}

/// The decoder, with what it makes of one clause's words.
pub(crate) struct ClauseDecoder {
    keys_and_values: [[Array2<f32>; 2]; 2],
    leaf: Array2<f32>,
    first_key: Array2<f32>,
    last_key: Array2<f32>,
    from_first: Array2<f32>,
    /// For each action, the strongest vote of any word.
    votes: Array1<f32>,
}

impl ClauseDecoder {
    pub fn new(words: ArrayView2<'_, f32>) -> ClauseDecoder {
        let [leaf, first_key, last_key, from_first, votes] = DECODER
            .of_words
            .each_ref()
            .map(|linear| linear.apply_to_rows(words));
        let votes = votes.fold_axis(Axis(0), f32::MIN, |most, vote| most.max(*vote));
        let seen_by =
            |layer: &Layer| [&layer.key, &layer.value].map(|linear| linear.apply_to_rows(words));
        ClauseDecoder {
            keys_and_values: DECODER.layers.each_ref().map(seen_by),
            leaf,
            first_key,
            last_key,
            from_first,
            votes,
        }
    }

    /// The next actions whose probability is at least `floor`. `memory` takes in the `last` one.
    pub fn next(
        &self,
        partial: &Partial,
        last: Option<&Action>,
        memory: &mut Memory,
        floor: f32,
    ) -> Vec<(Action, f32)> {
        let relations = partial.relations();
        let state = self.advance(partial.parent(), last, &relations, memory);
        let allowed = partial.allowed();
        let chances = softmax(
            (DECODER.action.apply(&state) + &self.votes)
                .select(Axis(0), &allowed)
                .view(),
        );
        let mut actions = Vec::new();
        for (number, chance) in allowed
            .into_iter()
            .zip(chances)
            .filter(|(_, chance)| *chance >= floor)
        {
            match KINDS.get(number).map(|entry| entry.0) {
                None => actions.push((Action::Close, chance)),
                Some(kind) if !kind.is_leaf() => actions.push((Action::Open(kind), chance)),
                Some(kind) => {
                    let leaves = self.leaves(kind, &state, &relations, floor / chance);
                    actions.extend(leaves.into_iter().map(|(leaf, own)| (leaf, own * chance)));
                }
            }
        }
        actions
    }

    fn advance(
        &self,
        parent: Kind,
        last: Option<&Action>,
        relations: &[usize],
        memory: &mut Memory,
    ) -> Array1<f32> {
        let mut state = DECODER.parent.row(parent as usize).to_owned();
        if let Some(action) = last {
            state += &DECODER.previous.row(action.number());
        }
        if let Some(Action::Leaf(_, words)) = last {
            state += &((&self.leaf.row(words.start) + &self.leaf.row(words.end - 1)) / 2.0);
        }
        for ((layer, [keys, values]), memory) in DECODER
            .layers
            .iter()
            .zip(&self.keys_and_values)
            .zip(&mut memory.0)
        {
            *memory = layer.remember(&state, memory);
            state = layer.memory_norm.apply(state + &*memory);
            let bias = layer.relation.select(Axis(0), relations);
            let mixed = attend(layer.query.apply(&state).view(), keys, values, &bias);
            state = layer.norm.apply(state + layer.mixed.apply(&mixed));
        }
        let widened = DECODER.widened.apply(&state).mapv_into(gelu);
        DECODER.norm.apply(state + DECODER.narrowed.apply(&widened))
    }

    fn leaves(
        &self,
        kind: Kind,
        state: &Array1<f32>,
        relations: &[usize],
        floor: f32,
    ) -> Vec<(Action, f32)> {
        let pointing = state + &DECODER.pointing.row(kind as usize);
        let scale = (state.len() as f32).sqrt();
        let firsts = self.first_key.dot(&DECODER.first_query.apply(&pointing)) / scale
            + DECODER.relation.select(Axis(0), relations);
        let last_query = DECODER.last_query.apply(&pointing);
        let mut leaves = Vec::new();
        for (first, chance) in softmax(firsts.view())
            .into_iter()
            .enumerate()
            .filter(|(_, chance)| *chance >= floor)
        {
            let most = LONGEST_LEAF.min(relations.len() - first);
            let query = &last_query + &self.from_first.row(first);
            let lasts = self.last_key.slice(s![first..first + most, ..]).dot(&query) / scale
                + DECODER.length.slice(s![..most]);
            let ends = (first + 1..).zip(softmax(lasts.view()));
            leaves.extend(ends.map(|(end, own)| (Action::Leaf(kind, first..end), own * chance)));
        }
        leaves.retain(|(_, chance)| *chance >= floor);
        leaves
    }
}
