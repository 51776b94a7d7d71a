"""Accepts what the network saw on a board, or says why not.

A point is empty only if the network is sure that it is bare, and taken only if it is sure by whom.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from ttt_pi.game.colour import Colour
from ttt_pi.grid import Grid
from ttt_pi.vision.arrays import grey, median, quantile
from ttt_pi.vision.piece_set import HUES_DEG, PieceSet
from ttt_pi.vision.pieces.network import DISC_KINDS, MARK_KINDS, XIANGQI_KINDS, Kind
from ttt_pi.vision.pieces.sides import colour_names, has_papers_hue, side_chances
from ttt_pi.vision.pieces.survey import Survey
from ttt_pi.vision.pyramid import Array
from ttt_pi.vision.reading import Status
from ttt_pi.vision.refusals import NEARLY_BLACK, Refusal, named_points
from ttt_pi.words import Message

SURE = 0.85  # of a side, and that a point is empty; set on validation data
CAUTION = 3.0  # training makes the network overstate the odds that something is there by this much
FAINT_COVER, DOUBT, PRESENT = 0.3, 0.5, 0.8  # such overstated chances
OF_THE_SET = 0.6  # that a piece is of the set in play, which is far likelier than in training
BEYOND_DOUBT = 0.98
WHOLE_RIM = 0.85
# A spare's chance plus the share of its rim that shows. A white one's shows only by its shadow.
SPARE_SHOWN, WHITE_SHOWN = 1.4, 1.05
NO_RIM = 8  # the odds against a white stone that shows none
FAINTEST_INK = 0.85  # of the paper's level
# Lengths in cells.
ON_POINT, BESIDE = 0.44, 0.62  # a piece is this near a point, and a spare this far from all
ON_PIECE, IN_RIVER = 0.47, 0.2
OUTER_CELL = 0.95  # a # has no border, so its outer cells reach further
PAST_OUTER_POINTS = {True: 0.3, False: 0.36}  # where nothing foreign may be: on crossings or not
HEIGHTS = np.linspace(0, 3, 16)  # as shares of the usual one
USUAL_HEIGHT, XIANGQI_HEIGHT = 0.12, 0.3
ODD_SPARE, ODD_PIECE = 0.18, 0.3  # as shares of the usual radius
SPECK, FEW_SQUARES = 2, 8  # of the network's squares; a fingertip covers more
CLIPPED = 250
SPOTS = np.mgrid[-1:1:5j, -1:1:5j].reshape(2, -1).T
MOST_HIDDEN = 4  # points under a bowl


@dataclass(frozen=True, eq=False)
class Contents:
    """The pieces on the board and the spares. Lengths are in cells."""

    centres: Array
    radii: Array
    colours: list[Colour]
    points: list[int | None]  # None for a spare
    hidden: list[int]  # points under a bowl, given as empty
    is_close: bool  # the network was only just sure, so a closer look may say otherwise


@dataclass(frozen=True, eq=False)
class Setting:
    """What is known before looking."""

    grid: Grid
    on_crossings: bool
    pieces: PieceSet
    allow_bowl: bool = False  # only for a still: no arm may act on such a guess
    sure: float = SURE
    widening: float = 0.0  # how much wider than a cell the river is

    @property
    def extent(self) -> Array:
        return np.array([self.grid.columns, self.grid.rows])

    @property
    def most_odds(self) -> float:
        """The network's odds of a piece, up to which a point is surely empty."""
        return CAUTION * (1 - self.sure) / self.sure

    def named(self, points: Array) -> str:
        return named_points(self.grid, points.tolist(), self.pieces.are_xiangqi)

    def nearest(self, places: Array) -> tuple[Array, Array]:
        """The nearest playing point to each place, and the way from it to there."""
        places = places - np.sign(places - self.extent / 2) * (0, self.widening / 2)
        cells = np.floor(places).clip(0, self.extent - 1)
        return (cells @ (1, self.grid.columns)).astype(int), places - cells - 0.5


def judge(survey: Survey, lean: Array, setting: Setting) -> Contents | Refusal:
    """`lean` is, for each thing, where the foot of something one cell tall would appear."""
    things = survey.things
    sides = side_chances(survey, setting.pieces, setting.on_crossings)
    presence = things.chances.sum(axis=1)
    is_disc = things.chances[:, DISC_KINDS].sum(axis=1) > presence / 2
    is_there = (presence > PRESENT) | ((presence > DOUBT) & (things.rim > WHOLE_RIM))
    is_white = things.chances.argmax(axis=1) == Kind.WHITE
    # Among so many crossings the network half expects a white stone. One that is there has a rim.
    is_blank = is_white & (things.rim == 0) & setting.on_crossings
    most_odds = setting.most_odds * np.where(is_blank, NO_RIM, 1)
    may_be = is_there | (presence > most_odds / (1 + most_odds)) | (things.rim > WHOLE_RIM)
    if (doubted := may_be & is_white & (presence < BEYOND_DOUBT) & (things.rim < WHOLE_RIM)).any():
        may_be &= ~(doubted & has_papers_hue(survey, is_white & (presence > BEYOND_DOUBT)))
    if not setting.pieces.are_marks and (faint := ~is_disc & (presence < BEYOND_DOUBT)).any():
        may_be[faint] &= _is_inked(survey, things.centres[faint])
    # A spot of glare is clipped, and lacks a rim: part of one, if the pieces are not clipped.
    is_clipped = survey.colours_at(things.centres).min(axis=1) >= CLIPPED
    is_rare = 2 * is_clipped.sum() < np.count_nonzero(is_white & is_there)
    is_glint = is_clipped & (things.rim <= WHOLE_RIM * is_rare)
    # A shadow's edge can pass for a white piece, and a xiangqi board has characters of its own.
    # Neither has a circle round it.
    is_unproven = (things.rim == 0) & (presence < BEYOND_DOUBT)
    is_print = is_unproven & setting.pieces.are_xiangqi
    is_named = is_there & ~(is_glint | is_print | (is_unproven & is_white))
    is_named &= sides.sum(axis=1) > OF_THE_SET * presence
    is_named &= sides.max(axis=1) >= setting.sure * sides.sum(axis=1)
    is_named &= is_disc | (presence > PRESENT)
    heights = is_disc * _height(things.centres, lean, is_named, setting)
    feet = things.centres + lean * heights[:, None]
    points, ways = setting.nearest(feet)
    away = np.abs(ways).max(axis=1)
    near = away < (OUTER_CELL if setting.pieces.are_marks else BESIDE)
    # Rings are often pencilled beside a board, to show where the spares go.
    on_board = near & may_be & (is_disc | is_named | (away < ON_POINT))
    in_river = np.abs(things.centres[:, 1] - setting.extent[1] / 2) < IN_RIVER
    on_board &= ~(is_print & (in_river | ~is_there))
    astride = (away > ON_POINT) & is_disc & (not setting.pieces.are_marks)
    usual = median(things.radii[is_named & near], median(things.radii[is_named], 1))
    misfit = np.abs(things.radii / usual - 1) * (not setting.pieces.are_marks)
    placed = on_board & is_named & (misfit < ODD_PIECE)

    covered, hidden = _foreign(survey, setting, things.centres[placed])
    on_board &= ~np.isin(points, hidden)
    if len(covered):
        where, is_small = setting.named(covered), len(covered) <= FEW_SQUARES
        return Refusal(Status.OBSTRUCTED, Message("vision.covered", where=where), is_close=is_small)
    if hidden and not setting.allow_bowl:
        return Refusal(Status.OBSTRUCTED, Message("vision.bowl"))
    if refusal := _other_pieces(survey, setting, on_board, on_board & ~is_named, points):
        return refusal
    taken, counts = np.unique(points[placed], return_counts=True)
    misplaced = "vision.between_points" if setting.on_crossings else "vision.astride"
    faults = {
        **_badly_lit(survey, setting, taken),
        misplaced: points[placed & astride],
        "vision.two_pieces": taken[counts > 1],
        "vision.cannot_tell": points[on_board & ~placed],
    }
    for key, faulty in faults.items():
        if len(faulty):
            where = setting.named(faulty)
            return Refusal(Status.UNSURE, Message(key, where=where), is_close=True)

    is_close = bool((sides[placed].max(axis=1) < BEYOND_DOUBT).any())
    # Beside the board less is asked of the network, and more of the rim.
    is_shown = presence + things.rim > np.where(is_white, WHITE_SHOWN, SPARE_SHOWN)
    is_solid = is_named if setting.pieces.are_xiangqi else is_shown & things.is_solid
    is_piece = is_disc & is_solid & (sides.max(axis=1) > OF_THE_SET * presence)
    spare = ~near & is_piece & (misfit < ODD_SPARE) & (not setting.pieces.are_marks)
    rows = np.flatnonzero(placed | spare)
    colours = [(Colour.BLACK, Colour.WHITE)[side] for side in sides[rows].argmax(axis=1)]
    stands_on = [int(points[row]) if placed[row] else None for row in rows]
    return Contents(things.centres[rows], things.radii[rows], colours, stands_on, hidden, is_close)


def _is_inked(survey: Survey, places: Array) -> Array:
    """Whether each one's cell has anything dark in it. Creases that cross are only lighter."""
    spots = np.floor(places)[:, None] + 0.5 + 0.3 * np.vstack([SPOTS, 0.75 * SPOTS, 0.35 * SPOTS])
    levels = grey(survey.colours_at(spots))
    return np.asarray(levels.min(axis=1) < FAINTEST_INK * quantile(levels, 0.25))


def _height(centres: Array, lean: Array, is_named: Array, setting: Setting) -> float:
    """Seen from aside, pieces seem off their points. One height for all brings them back."""
    rows = is_named & ((centres > 0) & (centres < setting.extent)).all(axis=1)
    usual = XIANGQI_HEIGHT if setting.pieces.are_xiangqi else USUAL_HEIGHT
    heights = usual * HEIGHTS[usual * HEIGHTS < 0.6]
    _, ways = setting.nearest(centres[rows] + lean[rows] * heights[:, None, None])
    misfits = (ways**2).sum(axis=(1, 2)) + (heights - usual) ** 2
    return float(heights[misfits.argmin()])


def _foreign(survey: Survey, setting: Setting, pieces_at: Array) -> tuple[Array, list[int]]:
    """The points that something covers, and those that only a bowl's lip hides."""
    # Beside the board the network was never taught to tell a hand, a bowl and the table apart.
    inside = ((survey.squares > 0.1) & (survey.squares < setting.extent - 0.1)).all(axis=2)
    covering = survey.chances[Kind.FOREIGN] + survey.chances[Kind.BOWL]
    # In a cell, the faint end of a sure finger counts. On crossings, that is the board's edge.
    least = DOUBT if setting.on_crossings else FAINT_COVER
    if not (odd := (covering > least) & inside).any():
        return np.empty(0, int), []
    squares, bowl = survey.squares[odd], survey.chances[Kind.BOWL] * inside
    points, ways = setting.nearest(squares)
    inset = 0.5 - PAST_OUTER_POINTS[setting.on_crossings]
    in_play = ((squares > inset) & (squares < setting.extent - inset)).all(axis=1)
    to_piece = np.linalg.norm(squares[:, None] - pieces_at, axis=2).min(axis=1, initial=np.inf)
    # A fingertip on an outer point can pass for a stone, but the finger joins on to it.
    counted = in_play | (to_piece < ON_PIECE)

    by_bowl = cv2.dilate((bowl > DOUBT).view(np.uint8), np.ones((9, 9), np.uint8))[odd] > 0
    under = counted & by_bowl & (np.abs(ways).max(axis=1) < 0.17)
    hidden, places = np.unique(points[under]).tolist(), squares[under]
    is_outer = ((places < 1) | (places > setting.extent - 1)).any(axis=1).all()
    is_lonely = (to_piece[counted & by_bowl] > 1.3).all()
    if setting.on_crossings and len(hidden) <= MOST_HIDDEN and is_outer and is_lonely:
        counted &= ~by_bowl
    else:
        hidden = []
    # A speck is a crease or a glint. A fingertip at the border is more, with what lies outside.
    counted &= cv2.boxFilter(covering, -1, (7, 7), normalize=False)[odd] > SPECK
    return points[counted], hidden


def _other_pieces(
    survey: Survey, setting: Setting, on_board: Array, unnamed: Array, points: Array
) -> Refusal | None:
    """Things that people do play with, but that were not asked for."""
    chances, pieces = survey.things.chances, setting.pieces
    if not (pieces.are_marks or unnamed.any()):
        return None
    kinds = np.where(chances.max(axis=1) > 0.5, chances.argmax(axis=1), Kind.BARE)
    lettered = np.isin(chances.argmax(axis=1), XIANGQI_KINDS)
    if pieces.are_marks:
        discs = on_board & np.isin(kinds, DISC_KINDS)
        key, rows = "vision.discs_seen", discs & (len(set(kinds[discs])) > 1)
    elif (marks := unnamed & np.isin(kinds, MARK_KINDS)).any():
        key, rows = "vision.marks_seen", marks
    elif pieces.are_xiangqi:
        key, rows = "reader.no_character", unnamed & np.isin(kinds, DISC_KINDS) & ~lettered
    elif (unnamed & lettered).any():
        key, rows = "reader.xiangqi_seen", unnamed & lettered
    elif pieces == PieceSet():
        key, rows = "vision.colours_seen", unnamed & (kinds == Kind.COLOURED)
    else:
        key, rows = "vision.other_colour", unnamed & np.isin(kinds, DISC_KINDS)
    if not rows.any():
        return None
    seen = [
        name for name, row in zip(colour_names(survey, list(HUES_DEG)), rows, strict=True) if row
    ]
    example = sorted(set(filter(None, seen)))
    arguments = {
        "where": setting.named(points[rows]),
        "example": ",".join(example if len(example) == 2 else ("red", "yellow")),
    }
    return Refusal(Status.UNSURE, Message(key, **arguments), is_close=True)


def _badly_lit(survey: Survey, setting: Setting, taken: Array) -> dict[str, Array]:
    """Points that seem empty, but are too dark to show a piece, or too bright for a white one."""
    empty = np.setdiff1d(np.arange(setting.grid.cell_count), taken)
    middles = np.column_stack(np.divmod(empty, setting.grid.columns)[::-1])[:, None] + 0.5
    dark = survey.colours_at(middles + 0.5 * SPOTS).max(axis=(1, 2)) < NEARLY_BLACK
    faults = {"reader.too_dark": empty[dark]}
    # On a crossing, a white piece would hide the lines.
    if not setting.on_crossings and "white" in (setting.pieces.first, setting.pieces.second):
        clipped = survey.colours_at(middles + 0.3 * SPOTS).min(axis=2) >= CLIPPED
        faults["vision.glare"] = empty[clipped.mean(axis=1) > 0.6]
    return faults
