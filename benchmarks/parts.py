"""The command line of a vision benchmark: named parts, each run over a range of seeds."""

import argparse

import cv2


def run_parts(parts, need_photos, photos, *, about, count, seed):
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--count", type=int, default=count, help="seeds; some parts take a share")
    parser.add_argument("--seed", type=int, default=seed, help="the first of them")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    for part in arguments.only:
        if part in need_photos and not photos.labels():
            print(f"Skipped {part}: the photos are not in {photos.FOLDER}")
        else:
            parts[part](range(arguments.seed, arguments.seed + arguments.count))
