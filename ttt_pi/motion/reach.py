"""Which parts of a layout an arm cannot get to, said before anything moves."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ttt_pi.errors import UnreachableError
from ttt_pi.game.colour import Colour
from ttt_pi.motion.layout import Layout
from ttt_pi.motion.model import ArmModel, Point, turned
from ttt_pi.motion.planner import Planner
from ttt_pi.words import Message, message_of

BOARD_TURNS_DEG = (0, -45, 45)  # the contest's board is turned; one between trays cannot be
MOST_LISTED = 12
BASE_DISTANCES_MM = range(5, 705, 5)


def why_unreachable(
    planner: Planner, point_mm: Point, pieces_mm: Sequence[Point] = ()
) -> str | None:
    """A claw also needs room among `pieces_mm`. One that lies at the point is the one to take."""
    try:
        station = planner.stations.at(point_mm)
    except UnreachableError as error:
        return message_of(error)
    claw, diameter_mm = planner.model.design.claw, planner.layout.piece_diameter_mm
    if claw is None:
        return None
    if not claw.can_take(diameter_mm):
        return Message("arm.claw_too_small", open=claw.open_mm, piece=diameter_mm)
    heading = station.pose(planner.model)[3]
    others_mm = [
        turned(np.subtract(at_mm, point_mm), -heading)
        for at_mm in pieces_mm
        if math.dist(at_mm, point_mm) > diameter_mm / 2
    ]
    if claw.has_room(planner.claw_opening_mm, diameter_mm, others_mm):
        return None
    return Message("arm.no_room_for_claw", x=point_mm[0], y=point_mm[1])


def out_of_reach(planner: Planner) -> list[str]:
    """One line for each cell or spare place that is out of reach."""
    places = _places(planner.layout)
    reasons = {name: why_unreachable(planner, *place) for name, place in places.items()}
    lines: list[str] = [
        Message("arm.place_and_reason", place=name, reason=reason)
        for name, reason in reasons.items()
        if reason
    ]
    if len(lines) > MOST_LISTED:
        lines[MOST_LISTED:] = [Message("arm.more_places", count=len(lines) - MOST_LISTED)]
    return lines


def base_distances_mm(planner: Planner) -> list[int]:
    """Those from which the arm as drawn would reach every place."""
    places = list(_places(planner.layout).values())

    def reaches_all(distance_mm: int) -> bool:
        design = replace(planner.model.design, base_distance_mm=distance_mm)
        moved = replace(planner, model=ArmModel.ideal(design))
        # The furthest places are listed last, and are the first to fail.
        return not any(why_unreachable(moved, *place) for place in reversed(places))

    return list(filter(reaches_all, BASE_DISTANCES_MM))


def _places(layout: Layout) -> dict[str, tuple[Point, list[Point]]]:
    """Each with the places around it, which may hold pieces."""
    places: dict[str, tuple[Point, list[Point]]] = {}
    for turn_deg in (0,) if layout.has_trays else BOARD_TURNS_DEG:
        centres = [(x, y) for x, y in turned(layout.cell_centres(), math.radians(turn_deg))]
        for number, centre in enumerate(centres, start=1):
            cell = Message("arm.cell", number=number)
            name = Message("arm.turned", cell=cell, degrees=turn_deg) if turn_deg else cell
            places[name] = centre, centres
    for colour in Colour:
        spares = layout.spare_places(colour)
        for number, place in enumerate(spares, start=1):
            places[Message("arm.spare", colour=colour.words, number=number)] = place, spares
    return places
