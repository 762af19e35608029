"""The parser's network. `crates/intent/src/network` runs the same sums in Rust, under the same names."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional


WIDTH, HEADS, LAYERS = 384, 12, 6
STATE, DECODER_HEADS = 256, 4
CLUES, RELATIONS, LONGEST_LEAF = 16, 22, 32
NEVER = -1e4
# Lets the tables of biases grow as fast as they must. They are saved with it multiplied in.
BIAS_GAIN = 5


@dataclass
class Batch:
    """Requests (R) of pieces (P) and words (W), and their clauses (C) of words (V) and moves (M)."""

    pieces: Tensor  # R x P; 0 pads
    clues: Tensor  # R x P
    pooling: Tensor  # R x W x P
    starts: Tensor  # R x W: 1 where a later clause starts, -1 where nothing is asked
    words: Tensor  # C x V: places among the R * W words; -1 pads
    actions: Tensor  # C x M; -1 pads
    parents: Tensor  # C x M
    allowed: Tensor  # C x M x actions
    relations: Tensor  # C x M x V
    leaves: Tensor  # C x M x 2; -1 where the move is no leaf
    roles: Tensor  # C x V: the kind above each word's leaf


class EncoderLayer(nn.Module):
    """A layer of BERT."""

    def __init__(self) -> None:
        super().__init__()
        self.own = nn.ModuleDict({name: nn.Linear(WIDTH, WIDTH) for name in ("query", "key", "value")})
        self.mixed = nn.Linear(WIDTH, WIDTH)
        self.mixed_norm = nn.LayerNorm(WIDTH, eps=1e-12)
        self.widened = nn.Linear(WIDTH, 4 * WIDTH)
        self.narrowed = nn.Linear(4 * WIDTH, WIDTH)
        self.norm = nn.LayerNorm(WIDTH, eps=1e-12)

    def forward(self, states: Tensor, padding: Tensor) -> Tensor:
        query, key, value = (split_heads(part(states), HEADS) for part in self.own.values())
        mixed = self.mixed_norm(states + self.mixed(attend(query, key, value, padding)))
        result: Tensor = self.norm(mixed + self.narrowed(functional.gelu(self.widened(mixed))))
        return result


def split_heads(states: Tensor, heads: int) -> Tensor:
    return states.view(*states.shape[:2], heads, -1).transpose(1, 2)


def attend(query: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> Tensor:
    scores = query @ key.transpose(2, 3) / math.sqrt(query.shape[3]) + bias
    return (scores.softmax(3) @ value).transpose(1, 2).flatten(2)


class DecoderLayer(nn.Module):
    """Remembers the moves so far, and then looks at the clause's words."""

    def __init__(self) -> None:
        super().__init__()
        self.memory = nn.GRU(STATE, STATE, batch_first=True)
        self.query, self.mixed = nn.Linear(STATE, STATE), nn.Linear(STATE, STATE)
        self.key, self.value = nn.Linear(WIDTH, STATE), nn.Linear(WIDTH, STATE)
        self.relation = nn.Embedding(RELATIONS, DECODER_HEADS)
        self.memory_norm, self.norm = nn.LayerNorm(STATE), nn.LayerNorm(STATE)
        self.dropout = nn.Dropout(0.1)
        nn.init.zeros_(self.relation.weight)

    def forward(self, states: Tensor, words: Tensor, relations: Tensor, padding: Tensor) -> Tensor:
        states = self.memory_norm(states + self.dropout(self.memory(states)[0]))
        query, key, value = (
            split_heads(part, DECODER_HEADS) for part in (self.query(states), self.key(words), self.value(words))
        )
        bias = BIAS_GAIN * self.relation(relations).permute(0, 3, 1, 2) + padding[:, None]
        result: Tensor = self.norm(states + self.dropout(self.mixed(attend(query, key, value, bias))))
        return result


class Decoder(nn.Module):
    def __init__(self, actions: int) -> None:
        super().__init__()
        self.previous, self.parent = nn.Embedding(actions, STATE), nn.Embedding(actions, STATE)
        self.leaf = nn.Linear(WIDTH, STATE)
        self.layers = nn.ModuleList(DecoderLayer() for _ in range(2))
        self.widened, self.narrowed = nn.Linear(STATE, 2 * STATE), nn.Linear(2 * STATE, STATE)
        self.norm = nn.LayerNorm(STATE)
        self.action = nn.Linear(STATE, actions)
        # Each word votes for the kinds that it speaks of, which is learned far sooner than where to look.
        self.votes = nn.Linear(WIDTH, actions)
        self.pointing = nn.Embedding(actions, STATE)
        self.first_query, self.last_query = nn.Linear(STATE, STATE), nn.Linear(STATE, STATE)
        self.first_key, self.last_key = nn.Linear(WIDTH, STATE), nn.Linear(WIDTH, STATE)
        self.from_first = nn.Linear(WIDTH, STATE)
        self.relation, self.length = nn.Embedding(RELATIONS, 1), nn.Embedding(LONGEST_LEAF, 1)
        for table in (self.relation, self.length):
            nn.init.zeros_(table.weight)
        for table in (self.previous, self.parent, self.pointing):
            nn.init.normal_(table.weight, std=0.3)

    def forward(self, words: Tensor, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """The scores of each move's action, and of its leaf's first and last word."""
        padding = ((batch.words < 0) * NEVER)[:, None]
        actions, is_leaf = batch.actions.clamp(min=0), batch.leaves[..., :1] >= 0
        first, last = batch.leaves.clamp(min=0).unbind(2)
        clauses = torch.arange(len(words))[:, None]
        leaf = self.leaf(words)
        said = self.previous(actions) + is_leaf * (leaf[clauses, first] + leaf[clauses, last]) / 2
        states = functional.pad(said[:, :-1], (0, 0, 1, 0)) + self.parent(batch.parents)
        for layer in self.layers:
            states = layer(states, words, batch.relations, padding)
        states = self.norm(states + self.narrowed(functional.gelu(self.widened(states))))

        pointing = states + self.pointing(actions)
        firsts = self.first_query(pointing) @ self.first_key(words).transpose(1, 2) / math.sqrt(STATE)
        last_query = self.last_query(pointing) + self.from_first(words)[clauses, first]
        lasts = last_query @ self.last_key(words).transpose(1, 2) / math.sqrt(STATE)
        length = torch.arange(words.shape[1]) - first[..., None]
        lasts = lasts + BIAS_GAIN * self.length(length.clamp(0, LONGEST_LEAF - 1))[..., 0]
        votes = (self.votes(words) + padding.transpose(1, 2)).amax(1, keepdim=True)
        return (
            self.action(states) + votes + ~batch.allowed * NEVER,
            firsts + BIAS_GAIN * self.relation(batch.relations)[..., 0] + padding,
            lasts + ((length < 0) | (length >= LONGEST_LEAF)) * NEVER + padding,
        )


class Parser(nn.Module):
    def __init__(self, base: dict[str, Tensor], actions: int) -> None:
        super().__init__()
        self.pieces = base["embeddings.word_embeddings.weight"]
        positions = base["embeddings.position_embeddings.weight"] + base["embeddings.token_type_embeddings.weight"][0]
        self.positions = nn.Parameter(positions, requires_grad=False)
        self.clues = nn.Parameter(torch.randn(CLUES, WIDTH) * 0.005)
        self.input_norm = nn.LayerNorm(WIDTH, eps=1e-12)
        self.encoder = nn.ModuleList(EncoderLayer() for _ in range(LAYERS))
        self.output_clues = nn.Parameter(torch.randn(CLUES, WIDTH) * 0.1)
        self.output_norm = nn.LayerNorm(WIDTH)
        self.start = nn.Linear(WIDTH, 1)
        self.decoder = Decoder(actions)
        # Naming each word's role teaches the encoder sooner, and gives a second opinion on which words are leaves.
        self.role = nn.Linear(WIDTH, actions)
        self.dropout = nn.Dropout(0.1)
        self.load_state_dict({own: base[name] for own, name in base_names().items()}, strict=False)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The loss, and for each clause the logarithm of its right tree's probability."""
        clues = (batch.clues[..., None] >> torch.arange(CLUES) & 1).float()
        states = self.pieces[batch.pieces] + self.positions[: batch.pieces.shape[1]] + clues @ self.clues
        states = self.dropout(self.input_norm(states))
        padding = ((batch.pieces == 0) * NEVER)[:, None, None]
        for layer in self.encoder:
            states = layer(states, padding)
        words = self.dropout(self.output_norm(batch.pooling @ (states + clues @ self.output_clues)))
        asked = batch.starts >= 0
        starts = functional.binary_cross_entropy_with_logits(
            self.start(words)[..., 0][asked], batch.starts[asked].float(), reduction="sum"
        )
        words = words.flatten(0, 1)[batch.words.clamp(min=0)]
        wanted = (batch.actions, *batch.leaves.unbind(2))
        trees = sum(
            (surprise(scores, right).sum(1) for scores, right in zip(self.decoder(words, batch), wanted, strict=True)),
            torch.zeros(len(words)),
        )
        roles = surprise(self.role(words), batch.roles).sum()
        return trees.sum() + starts + 0.3 * roles, -trees


def surprise(scores: Tensor, right: Tensor) -> Tensor:
    flat = functional.cross_entropy(scores.flatten(0, 1), right.flatten(), ignore_index=-1, reduction="none")
    return flat.view(right.shape)


def base_names() -> dict[str, str]:
    """The base model's name for each weight that starts from it."""
    parts = {f"own.{name}": f"attention.self.{name}" for name in ("query", "key", "value")} | {
        "mixed": "attention.output.dense",
        "mixed_norm": "attention.output.LayerNorm",
        "widened": "intermediate.dense",
        "narrowed": "output.dense",
        "norm": "output.LayerNorm",
    }
    modules = {"input_norm": "embeddings.LayerNorm"} | {
        f"encoder.{layer}.{own}": f"encoder.layer.{layer}.{name}"
        for layer in range(LAYERS)
        for own, name in parts.items()
    }
    return {f"{own}.{end}": f"{name}.{end}" for own, name in modules.items() for end in ("weight", "bias")}
