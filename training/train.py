"""Trains the parser on the corpus, and writes crates/intent/trained.safetensors."""

import argparse
import json
import random
import subprocess
import time
from pathlib import Path
from typing import TypedDict

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from network import Batch, Parser, base_names
from patterns import write_blocks
from safetensors.torch import load_file, save_file
from torch import Tensor
from weights import load, save


ROOT = Path(__file__).resolve().parent.parent
TRAINED = ROOT / "crates/intent/trained.safetensors"
BASE, REVISION = "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
PIECES_IN_BATCH = 900
PATTERN_BLOCKS_IN_EPOCH = 4000
ENCODER_RATE, DECODER_RATE = 2e-4, 1.5e-3
HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()


class Move(TypedDict):
    action: int
    leaf: tuple[int, int] | None
    parent: int
    allowed: int
    relations: list[int]


class Clause(TypedDict):
    words: tuple[int, int]
    moves: list[Move]


class Lesson(TypedDict):
    pieces: list[int]
    clues: list[int]
    words: list[tuple[int, int]]
    clauses: list[Clause]


def make_batch(lessons: list[Lesson], allowed: Tensor) -> Batch:
    clauses = [(row, clause) for row, lesson in enumerate(lessons) for clause in lesson["clauses"]]
    length, width = (max(len(lesson["pieces"]) for lesson in lessons), max(len(one["words"]) for one in lessons))
    moves = max(len(clause["moves"]) for _, clause in clauses)
    span = max(clause["words"][1] - clause["words"][0] for _, clause in clauses)
    pieces, clues = np.zeros((2, len(lessons), length), np.int64)
    pooling = np.zeros((len(lessons), width, length), np.float32)
    starts = np.full((len(lessons), width), -1)
    for row, lesson in enumerate(lessons):
        pieces[row, : len(lesson["pieces"])], clues[row, : len(lesson["clues"])] = lesson["pieces"], lesson["clues"]
        for word, (first, end) in enumerate(lesson["words"]):
            pooling[row, word, first:end] = 1 / (end - first)
        starts[row, 1 : len(lesson["words"])] = 0
    words, roles = np.full((2, len(clauses), span), -1)
    actions, leaves = np.full((len(clauses), moves), -1), np.full((len(clauses), moves, 2), -1)
    parents, lists = np.zeros((2, len(clauses), moves), np.int64)
    relations = np.zeros((len(clauses), moves, span), np.int64)
    for at, (row, clause) in enumerate(clauses):
        first, end = clause["words"]
        starts[row, first] = 1 if first else -1
        words[at, : end - first], roles[at, : end - first] = row * width + np.arange(first, end), 0
        for step, move in enumerate(clause["moves"]):
            actions[at, step], parents[at, step], lists[at, step] = move["action"], move["parent"], move["allowed"]
            relations[at, step, : end - first] = move["relations"]
            if move["leaf"]:
                leaves[at, step] = move["leaf"]
                roles[at, move["leaf"][0] : move["leaf"][1] + 1] = move["parent"]
    fields = (pieces, clues, pooling, starts, words, actions, parents, allowed.numpy()[lists], relations, leaves, roles)
    return Batch(*map(torch.from_numpy, fields))


def group_by_length(lessons: list[Lesson]) -> list[list[Lesson]]:
    """Batches of like length, which waste little on padding, in random order."""
    random.shuffle(lessons)
    groups: list[list[Lesson]] = [[]]
    for lesson in sorted(lessons, key=lambda lesson: len(lesson["pieces"])):
        if (len(groups[-1]) + 1) * len(lesson["pieces"]) > PIECES_IN_BATCH:
            groups.append([])
        groups[-1].append(lesson)
    random.shuffle(groups)
    return groups


def measure(parser: Parser, lessons: list[Lesson], allowed: Tensor) -> str:
    parser.eval()
    with torch.no_grad():
        chances = torch.cat([parser(make_batch(group, allowed))[1] for group in group_by_length(lessons)])
    parser.train()
    return f"held out: loss {-chances.mean():.3f}, right tree over half {(chances.exp() > 0.5).float().mean():.1%}"


def train(parser: Parser, epochs: list[str], allowed: Tensor, held_out: list[Lesson], pace: float) -> None:
    pretrained = base_names()
    weights = [(name in pretrained, weight) for name, weight in parser.named_parameters() if weight.requires_grad]
    rates = {True: ENCODER_RATE, False: DECODER_RATE}
    groups = [{"params": [weight for old, weight in weights if old == kind]} for kind in rates]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    began = time.monotonic()
    for epoch, line in enumerate(epochs):
        batches = group_by_length(json.loads(line))
        for step, lessons in enumerate(batches):
            done = (epoch + (step + 1) / len(batches)) / len(epochs)
            for group, rate in zip(optimiser.param_groups, rates.values(), strict=True):
                group["lr"] = pace * rate * min(done / 0.04, 1, (1.01 - done) / 0.7)
            with torch.autocast("cpu", enabled=HAS_BFLOAT16):
                loss, _ = parser(make_batch(lessons, allowed))
            loss.backward()
            torch.nn.utils.clip_grad_norm_(parser.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
        print(f"epoch {epoch + 1}, {time.monotonic() - began:.0f} s, {measure(parser, held_out, allowed)}", flush=True)


def write_lessons(epochs: int) -> str:
    command = ["cargo", "run", "-p", "reins-intent", "--example", "lessons", str(epochs)]
    return subprocess.check_output(command, cwd=ROOT, input=write_blocks(PATTERN_BLOCKS_IN_EPOCH * epochs), text=True)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--epochs", type=int, default=8)
    options.add_argument("--lessons", type=Path, help="what the example `lessons` printed, in place of running it")
    options.add_argument("--out", type=Path, default=TRAINED)
    options.add_argument("--fresh", action="store_true", help="start from the base model, not the trained weights")
    options.add_argument("--pace", type=float, default=1, help="a factor for the learning rates")
    options.add_argument("--checkpoint", type=Path, help="start from these weights if they exist, and save them here")
    args = options.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    printed = args.lessons.read_text() if args.lessons else write_lessons(args.epochs)
    held_out, *epochs, last = printed.splitlines()
    grammar = json.loads(last)
    allowed = torch.zeros(len(grammar["allowed"]), len(grammar["actions"]), dtype=torch.bool)
    for row, actions in enumerate(grammar["allowed"]):
        allowed[row, actions] = True
    base = load_file(hf_hub_download(BASE, "model.safetensors", revision=REVISION))
    parser = Parser(base, len(grammar["actions"]))
    if args.checkpoint and args.checkpoint.exists():
        parser.load_state_dict(load_file(args.checkpoint))
    elif not args.fresh:
        load(parser, base, grammar["actions"], TRAINED)
    print(f"start, {measure(parser, json.loads(held_out), allowed)}", flush=True)
    train(parser, epochs, allowed, json.loads(held_out), args.pace)
    if args.checkpoint:
        save_file(parser.state_dict(), args.checkpoint)
    save(parser, base, grammar["actions"], args.out)


if __name__ == "__main__":
    main()
