"""The file of trained weights, which `crates/intent/build.rs` adds to the base model."""

from pathlib import Path

import torch
from network import BIAS_GAIN, Parser, base_names
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor


GAINED = ("relation.weight", "length.weight")
# These have a row for each action.
BY_ACTION = ("decoder.previous", "decoder.parent", "decoder.pointing", "decoder.action", "decoder.votes", "role")
PLACES = torch.tensor([1, 6, 36])


def save(parser: Parser, base: dict[str, Tensor], actions: list[str], path: Path) -> None:
    """Stores the encoder's matrices as changes at six levels, and other matrices at a byte a number."""
    names, stored = base_names(), {}
    for own, weight in parser.state_dict().items():
        name = names.get(own, own)
        if own in names and weight.dim() == 2:
            change = weight - base[name]
            # The step that loses least of a normal distribution.
            step = 0.733 * change.square().mean(1, keepdim=True).sqrt().clamp(min=1e-9)
            digits = (change / step + 2.5).round().clamp(0, 5)
            levels = digits - 2.5
            # Rounding shrinks a change, so each row is stretched back to fit.
            stored[f"{name}.step"] = change.square().sum(1) / (change * levels).sum(1).clamp(min=1e-12)
            stored[name] = (digits.view(len(weight), -1, 3) @ PLACES.float()).to(torch.uint8)
        elif weight.numel() > 10_000:
            scale = weight.abs().amax(1, keepdim=True).clamp(min=1e-9) / 127
            stored[name], stored[f"{name}.scale"] = (weight / scale).round().to(torch.int8), scale.flatten()
        else:
            stored[name] = weight * BIAS_GAIN if name.endswith(GAINED) else weight
    save_file(stored, path, metadata={"actions": " ".join(actions)})


def load(parser: Parser, base: dict[str, Tensor], actions: list[str], path: Path) -> None:
    """Undoes `save`. An action that the file lacks keeps the weights that the parser has for it."""
    names, stored = base_names(), load_file(path)
    with safe_open(path, "pt") as file:
        known = file.metadata()["actions"].split()
    shared = [action for action in actions if action in known]
    for own, weight in parser.state_dict().items():
        name = names.get(own, own)
        saved = stored[name]
        if saved.dtype == torch.uint8:
            levels = (saved[..., None] // PLACES % 6).flatten(1) - 2.5
            saved = base[name] + levels * stored[f"{name}.step"][:, None]
        elif saved.dtype == torch.int8:
            saved = saved * stored[f"{name}.scale"][:, None]
        elif name.endswith(GAINED):
            saved = saved / BIAS_GAIN
        if own.rpartition(".")[0] in BY_ACTION:
            weight[[actions.index(action) for action in shared]] = saved[[known.index(action) for action in shared]]
        else:
            weight.copy_(saved)
