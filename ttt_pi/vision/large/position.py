"""Reads the stones on and around a board that has been found."""

from dataclasses import dataclass, replace

import numpy as np

from ttt_pi.game.colour import EMPTY
from ttt_pi.vision.large.bare import Doubts, find_doubts, refusal
from ttt_pi.vision.large.board import Board
from ttt_pi.vision.large.bowls import MOST_HIDDEN, under_bowl
from ttt_pi.vision.large.extent import OUT_OF_VIEW
from ttt_pi.vision.large.pieces import as_pieces, spare_rows, top_faces
from ttt_pi.vision.large.points import Placed, Points
from ttt_pi.vision.large.rounds import CLEAR_CIRCLE, find_rounds
from ttt_pi.vision.large.ruling import crossings
from ttt_pi.vision.large.stones import distances, weigh
from ttt_pi.vision.large.surface import Surface
from ttt_pi.vision.large.taken import place_stones, stray_points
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
    """What was found `before` saves measuring the stones' size, and those that have not moved.

    With `allow_bowl`, a few outer points under a bowl are given as empty. No arm may act on that.
    """
    lattice = board.lattice
    places = lattice.cell_centres()
    if not pyramid.holds(lattice.to_pixels(places), 0.2 * lattice.pitch_px).all():
        return Refusal(Status.UNSURE, OUT_OF_VIEW)
    surface = Surface.of(pyramid, board)
    known = before.radius if before and len(before.points) >= VOUCHING else None
    circles = weigh(surface, find_rounds(surface, known))
    points = Points(surface, circles)
    placed = place_stones(points)
    doubts = find_doubts(points, placed)
    hidden = _under_a_bowl(points, placed, doubts)
    if hidden and not (allow_bowl and len(hidden) <= MOST_HIDDEN):
        return Refusal(Status.OBSTRUCTED, "a bowl stands over the edge of the board: move it away")
    placed = {point: row for point, row in placed.items() if point not in hidden}
    doubts = replace(doubts, points=np.setdiff1d(doubts.points, hidden))
    if refused := refusal(lattice.grid, doubts, stray_points(points, placed)):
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
    stands_on: list[int | None] = [*placed, *[None] * len(spares)]
    return Stones(circles.radius, centres, tops, circles.colour[rows].tolist(), stands_on, hidden)


def _under_a_bowl(points: Points, placed: Placed, doubts: Doubts) -> list[int]:
    circles, places = points.circles, points.board.lattice.cell_centres()
    # A poor circle may be part of a bowl too, and so may a few poor lines.
    poor = points.board.lines_shown <= 0.5
    poor[list(placed)] = circles.score[list(placed.values())] < CLEAR_CIRCLE
    suspects = np.flatnonzero(
        (poor | points.mask(doubts.points)) & (points.roundness < CLEAR_CIRCLE)
    )
    hidden = suspects[under_bowl(points.surface, circles, places[suspects])]
    # The curve of a group of stones is no bowl.
    stones = places[[point for point in placed if point not in hidden]]
    return [] if (distances(places[hidden], stones) < 1.5).any() else list(hidden.tolist())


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
