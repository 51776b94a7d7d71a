"""Trains the reader from nothing: `python -m training`. Run it again to go on after a stop."""

import argparse
import shutil
import zlib
from pathlib import Path

import cv2
import torch

from training.fit import Stage, fit
from training.frames import labelled_frames
from training.model import Reader, export
from training.scenes import stored
from ttt_pi.errors import InputError
from ttt_pi.vision.pieces.network import WEIGHTS

# For each series: how many scenes are drawn, and how many are in a batch of each stage.
RECIPE = {
    "painter": (4500, 7, 5, 4),
    "painter-hard": (3500, 6, 4, 3),
    "painter-close": (3000, 5, 4, 3),
    "painter-xiangqi": (2500, 6, 3, 2),
    "painter-river": (1000, 0, 1, 1),
    "painter-light": (2000, 0, 3, 2),
    "painter-white": (2000, 0, 4, 3),
    "studio": (2500, 0, 0, 3),
    "studio-close": (1000, 0, 0, 2),
    "studio-xiangqi": (500, 0, 0, 1),
}
PLAIN, PAINTED, EVERY = ({name: n[at] for name, n in RECIPE.items() if n[at]} for at in (1, 2, 3))
STAGES = (
    Stage("plain", PLAIN, 9000, 0.006),
    # Up to here it never sees the studio, so these weights show how far the learning carries.
    Stage("painter-only", PAINTED, 6000, 0.004),
    Stage("both", EVERY, 9500, 0.003),
)
FRAMES_STAGE, FRAMES_IN_BATCH = Stage("frames", EVERY, 600, 0.001), 4


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--work", type=Path, default=Path("build/training"), help="for scenes and checkpoints"
    )
    parser.add_argument(
        "--until", choices=[stage.name for stage in STAGES], help="stop after this stage"
    )
    parser.add_argument("--output", type=Path, default=WEIGHTS, help="where the last weights go")
    parser.add_argument(
        "--frames",
        type=Path,
        help="labelled frames from `ttt-pi report --frames`, for a further stage",
    )
    options = parser.parse_args()
    try:
        frames = labelled_frames(options.frames) if options.frames else []
    except InputError as error:
        parser.error(str(error))
    if frames and options.until:
        parser.error("--frames adds a last stage, so leave out --until")
    options.work.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)  # so that the sums, and so the weights, are the same each time
    torch.set_flush_denormal(True)  # tiny chances would slow every step
    cv2.setNumThreads(1)
    torch.manual_seed(options.seed)
    model = Reader()
    for number, stage in enumerate(STAGES):
        series = [
            (stored(options.work, name, options.seed, RECIPE[name][0]), count)
            for name, count in stage.series.items()
        ]
        name = options.work / f"{stage.name}-{options.seed}"
        fit(model, series, stage, [options.seed, number], name.with_suffix(".pt"))
        export(model, name.with_suffix(".onnx"))
        if stage.name == options.until:
            return
    if frames:  # among drawn scenes, so that it forgets nothing
        name = options.work / f"frames-{options.seed}-{zlib.crc32(b''.join(frames)):08x}"
        fit(
            model,
            [*series, (frames, FRAMES_IN_BATCH)],
            FRAMES_STAGE,
            [options.seed, len(STAGES)],
            name.with_suffix(".pt"),
        )
        export(model, name.with_suffix(".onnx"))
    shutil.copyfile(name.with_suffix(".onnx"), options.output)


if __name__ == "__main__":
    main()
