"""Reads the stones on and around a board that has been found."""

from dataclasses import dataclass, replace

import numpy as np

from ttt_pi.game.colour import EMPTY
from ttt_pi.vision.large.board import Board
from ttt_pi.vision.large.bowls import MOST_HIDDEN, under_bowl
from ttt_pi.vision.large.extent import OUT_OF_VIEW
from ttt_pi.vision.large.pieces import as_pieces, spare_rows, top_faces
from ttt_pi.vision.large.points import (
    place_stones,
    refusal,
    stray_points,
    unclear_points,
)
from ttt_pi.vision.large.rounds import CLEAR_CIRCLE, WHOLE_CIRCLE, find_rounds
from ttt_pi.vision.large.ruling import crossings
from ttt_pi.vision.large.stones import distances, weigh
from ttt_pi.vision.large.surface import Surface
from ttt_pi.vision.lattice import Lattice
from ttt_pi.vision.pyramid import Array, Pyramid
from ttt_pi.vision.reading import Pixel, Reading, Status
from ttt_pi.vision.refusals import Refusal

UNMOVED = 0.015  # cells
VOUCHING = 5  # stones that settle the size of all the others


@dataclass(frozen=True, eq=False)
class Stones:
    """Those on the board and the spares, in the board's cells."""

    radius: float
    circles: Array
    tops: Array
    colours: list[str]
    points: list[int | None]  # None for a spare
    hidden: list[int]  # points under a bowl

    @property
    def played(self) -> bool:
        return any(point is not None for point in self.points)


def examine(
    pyramid: Pyramid, board: Board, before: Stones | None = None, allow_bowl: bool = False
) -> Stones | Refusal:
    """What was found `before` saves measuring the stones' size, and those that have not moved."""
    lattice = board.lattice
    places = lattice.cell_centres()
    if not pyramid.holds(lattice.to_pixels(places), 0.2 * lattice.pitch_px).all():
        return Refusal(Status.UNSURE, OUT_OF_VIEW)
    surface = Surface.of(pyramid, board)
    known = before.radius if before and len(before.points) >= VOUCHING else None
    circles = weigh(surface, find_rounds(surface, known))
    placed = dict(sorted(place_stones(surface, circles).items()))
    unclear, covered = unclear_points(surface, circles, placed)
    # A poor circle may be part of a bowl too, and so may a few poor lines.
    poor = board.lines_shown <= 0.5
    poor[list(placed)] = circles.score[list(placed.values())] < CLEAR_CIRCLE
    suspects = np.union1d(unclear, np.flatnonzero(poor))
    whole = circles.foot[circles.score > WHOLE_CIRCLE]
    suspects = suspects[(distances(places[suspects], whole) > 0.5).all(axis=1)]
    hidden = suspects[under_bowl(surface, places[suspects])].tolist()
    if (distances(places[hidden], places[[p for p in placed if p not in hidden]]) < 1.5).any():
        hidden = []  # the curve of a group of stones is no bowl
    if hidden and not (allow_bowl and len(hidden) <= MOST_HIDDEN):
        return Refusal(Status.OBSTRUCTED, "a bowl stands over the edge of the board: move it away")
    placed = {point: row for point, row in placed.items() if point not in hidden}
    unclear = np.setdiff1d(unclear, hidden)
    if refused := refusal(lattice.grid, unclear, covered, stray_points(board, circles, placed)):
        return refused
    spares = spare_rows(pyramid, surface, circles)
    rows = [*placed.values(), *spares]
    centres = circles.centre[rows]
    tops, fresh = centres.copy(), np.ones(len(rows), bool)
    if before and len(before.points) and rows:
        apart = distances(centres, before.circles)
        same, fresh = apart.argmin(axis=1), apart.min(axis=1) > UNMOVED
        tops, centres = before.tops[same], np.where(fresh[:, None], centres, before.circles[same])
    tops[fresh] = top_faces(pyramid, board, centres[fresh], circles.radius)
    points: list[int | None] = [*placed, *[None] * len(spares)]
    return Stones(circles.radius, centres, tops, circles.colour[rows].tolist(), points, hidden)


def lines_px(ruled: Lattice) -> tuple[tuple[Pixel, ...], ...]:
    corners = ruled.to_pixels(crossings(ruled))
    lines = corners.tolist() + corners.swapaxes(0, 1).tolist()
    return tuple(tuple(map(tuple, line)) for line in lines)


def describe(board: Board, found: Stones | Refusal) -> Reading:
    """What `examine` found, in the frame's pixels."""
    lattice = board.lattice
    reading = Reading(Status.OK, lines_px=lines_px(board.ruling.lattice))
    if isinstance(found, Refusal):
        return replace(reading, status=found.status, reason=found.reason)
    every = as_pieces(board, found.tops, found.radius, found.colours, found.points)
    colours = dict(zip(found.points, found.colours, strict=True))
    spares = [piece for piece in every if piece.cell is None]
    return replace(
        reading,
        cells="".join(colours.get(point, EMPTY) for point in range(lattice.grid.cell_count)),
        hidden=tuple(found.hidden),
        angle_deg=lattice.angle_deg,
        centres_px=tuple((x, y) for x, y in lattice.to_pixels(lattice.cell_centres()).tolist()),
        pieces=tuple(piece for piece in every if piece.cell is not None),
        spares=tuple(sorted(spares, key=lambda spare: (spare.colour, spare.centre_px[1]))),
    )
