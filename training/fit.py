"""Fits the network to scenes. A run that is stopped goes on from its last checkpoint."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import smooth_l1_loss

from training.batches import batch
from training.model import Reader
from training.scene.labels import BARE
from ttt_pi.vision.pieces.network import PIECE_KINDS, STRIDE_PX, USUAL_RADIUS_PX, Kind
from ttt_pi.vision.pieces.verdict import CAUTION

WARM_UP_STEPS, CHECKPOINT_STEPS = 100, 100
SIDES = 6.0  # the further weight on telling one kind of piece from another
MOMENTUM, DECAY = 0.95, 0.05
PIECES = sum(1 << kind for kind in PIECE_KINDS)
BITS = (1 << torch.arange(len(Kind)))[:, None, None]


@dataclass(frozen=True)
class Stage:
    name: str
    series: dict[str, int]  # how many scenes of each are in a batch
    steps: int
    rate: float


def loss_of(output: torch.Tensor, kinds: torch.Tensor, lengths: torch.Tensor):
    """The surprise that none of the right kinds was named, and the error in pieces' places."""
    scores, measures = output[:, : len(Kind)], output[:, len(Kind) :]
    right = scores.masked_fill(kinds[:, None] & BITS == 0, -1e4)
    occupied = kinds & BARE == 0
    surprise = scores.logsumexp(1) - right.logsumexp(1)
    naming = (surprise * torch.where(occupied, CAUTION, 1.0)).mean()
    # Pieces cover few squares, and hands many, yet most refusals come of doubt about a side.
    named = occupied & (kinds & ~PIECES == 0)
    among, wanted = (each.movedim(1, -1)[named][:, PIECE_KINDS] for each in (scores, right))
    naming = naming + SIDES * (among.logsumexp(1) - wanted.logsumexp(1)).sum() / named.numel()

    on_piece = (lengths[:, 2] > 0) & (kinds & (1 << Kind.FOREIGN | 1 << Kind.BOWL) == 0)
    size = (lengths[:, 2:].clamp(min=1) / USUAL_RADIUS_PX).log()
    wanted = torch.cat([lengths[:, :2] / STRIDE_PX, size], 1)
    errors = smooth_l1_loss(measures, wanted, reduction="none", beta=0.05)
    return naming, (errors.sum(1) * on_piece).mean()


class Muon(torch.optim.Optimizer):
    """Steps along the momentum with its singular values evened out, which learns more per batch.

    PyTorch's own works in bfloat16, which without AVX-512 takes a third of each step's time.
    """

    def __init__(self, kernels: list[torch.Tensor]) -> None:
        super().__init__(kernels, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:
        (group,) = self.param_groups
        for kernel in group["params"]:
            momentum = self.state[kernel].setdefault("momentum", torch.zeros_like(kernel))
            momentum.lerp_(kernel.grad, 1 - MOMENTUM)
            way = kernel.grad.lerp(momentum, MOMENTUM).flatten(1)
            way /= way.norm() + 1e-7
            for _ in range(4):  # Newton-Schulz
                square = way @ way.T
                way = 3.4445 * way + (2.0315 * square @ square - 4.775 * square) @ way
            size = 0.2 * way.shape[1] ** 0.5  # as large as Adam's step
            kernel.mul_(1 - group["lr"] * DECAY).sub_(way.view_as(kernel), alpha=group["lr"] * size)


def fit(model: Reader, series: list, stage: Stage, seed: list[int], checkpoint: Path) -> None:
    steps, done, losses = stage.steps, 0, []
    model.train().to(memory_format=torch.channels_last)
    inner = [weights for weights in model.parameters() if weights.ndim == 4][:-1]
    rest = [weights for weights in model.parameters() if all(weights is not k for k in inner)]
    optimisers = [Muon(inner), torch.optim.Adam(rest, fused=True)]
    parts = [model, *optimisers]
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    for step in range(done + 1, steps + 1):
        rng = np.random.default_rng([*seed, step])
        planes, kinds, lengths = map(torch.from_numpy, batch(rng, series))
        output = model(planes.contiguous(memory_format=torch.channels_last))
        naming, placing = loss_of(output, kinds, lengths)
        model.zero_grad()
        (naming + 2 * placing).backward()
        share = min(step / WARM_UP_STEPS, 1, 1.4 * (1 - step / steps) + 0.01)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = stage.rate * share
            optimiser.step()
        losses.append((naming.item(), placing.item()))
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            unfinished = checkpoint.with_suffix(".partial")
            torch.save([step, *(part.state_dict() for part in parts)], unfinished)
            unfinished.replace(checkpoint)
            naming, placing = np.mean(losses[-CHECKPOINT_STEPS:], axis=0)
            print(
                f"{checkpoint.stem} {step}/{steps}: naming {naming:.4f}, placing {placing:.4f}",
                flush=True,
            )
