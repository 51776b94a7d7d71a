"""How far the network's learning carries to a generator that it never saw. Needs `.[train]`."""

import subprocess
import sys
from pathlib import Path

from ttt_pi.vision.pieces.network import WEIGHTS
from ttt_pi.vision.pieces.verdict import SURE

TITLE = "Vision: trained on one generator, tested on another"
PAINTER_ONLY = Path("build/training/painter-only-0.onnx")
BOARDS = 2000


def measure() -> str:
    from training.check import tables

    if not PAINTER_ONLY.exists():
        subprocess.run([sys.executable, "-m", "training", "--until", "painter-only"], check=True)
    return f"""\
Simulated, on our own drawings: 3 × 3 boards with black and white discs, rendered by MuJoCo from a
seed that training does not use, then dimmed, tinted, shadowed and blurred at random. The reader is
given the true lattice. "Painter only" is the training before its last stage, which has seen no
MuJoCo picture, though errors on other seeds guided what the painter draws. The shipped weights have
seen others like these. A frame is refused when the network is less sure of a piece's side, or that
a cell is empty, than the level, which is {SURE} in use. The harder boards add strong sheen, faded
black, and white on white.

No board is left out for being hard to read. The second table says why boards fail. For it, each
scene is rendered again with no pieces, and with white ones only. The first cause includes a white
piece on white paper, whose short shadow MuJoCo loses. The next section tests on the simulator's
renderer, which training never sees either.

{tables({"Painter only": PAINTER_ONLY, "Shipped": WEIGHTS}, BOARDS)}

`python -m benchmarks vision_held_out`
"""
