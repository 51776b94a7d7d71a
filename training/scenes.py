"""Draws numbered scenes with either generator, and keeps them on disk."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np

from training.painter.picture import paint
from training.scene.close_calls import close_call, trick_of_the_light, white_on_white
from training.scene.harder import harden
from training.scene.labels import label
from training.scene.whole import Scene, random_scene
from training.scene.xiangqi import busy_river, xiangqi_scene


def _hard_scene(rng, share: float) -> Scene:
    scene = random_scene(rng)
    if rng.random() < share:
        harden(rng, scene)
    return scene


# Each series has a generator, and a way to choose its scenes.
SERIES = {
    "painter": ("painter", random_scene),
    "studio": ("studio", partial(_hard_scene, share=0.7)),
    "painter-hard": ("painter", partial(_hard_scene, share=1.0)),
    "painter-close": ("painter", close_call),
    "studio-close": ("studio", close_call),
    "painter-xiangqi": ("painter", xiangqi_scene),
    "studio-xiangqi": ("studio", xiangqi_scene),
    "painter-river": ("painter", busy_river),
    "painter-light": ("painter", trick_of_the_light),
    "painter-white": ("painter", white_on_white),
}
BATCH = 500  # scenes in a file


@cache
def generator(name: str) -> Callable:
    if name == "painter":
        return paint
    from training.studio import Studio  # only this needs MuJoCo

    return Studio().render


def draw(series: str, seed: int, number: int) -> tuple[Scene, np.ndarray]:
    """A scene, and its picture and label as planes of bytes."""
    rng = np.random.default_rng([seed, list(SERIES).index(series), number])
    name, choose = SERIES[series]
    scene = choose(rng)
    return scene, planes_of(rng, scene, name)


def planes_of(rng, scene: Scene, name: str) -> np.ndarray:
    return np.dstack([developed(generator(name)(rng, scene)), label(scene)])


def developed(light: np.ndarray) -> np.ndarray:
    light = np.maximum(light, 0)
    # Stored a little dark, so that it is the camera that decides what is clipped.
    light *= 0.8 / max(np.quantile(light[::3, ::3].max(axis=2), 0.98), 0.02)
    return (255 * np.minimum(light, 1).astype(np.float32) ** (1 / 2.2) + 0.5).astype(np.uint8)


def stored(folder: Path, series: str, seed: int, count: int) -> list[np.ndarray]:
    """The first `count` scenes, drawing only the files that are missing."""
    scenes = []
    for start in range(0, count, BATCH):
        path = folder / f"{series}-{seed}-{start:06}.npy"
        if not path.exists():
            drawn = [draw(series, seed, number)[1] for number in range(start, start + BATCH)]
            np.save(unfinished := path.with_suffix(".partial.npy"), drawn)
            unfinished.rename(path)
        scenes.extend(np.asarray(np.load(path, "r")))
    return scenes[:count]
