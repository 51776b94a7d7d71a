"""A tall arm, lit from behind, whose shadow leaves the picture on the person's side."""

from itertools import pairwise

import numpy as np
import pytest

from ttt_pi.calibration.camera import CameraModel
from ttt_pi.sim.picture.optics import Optics
from ttt_pi.sim.picture.render import Renderer
from ttt_pi.sim.picture.room import TABLES, Room
from ttt_pi.sim.picture.scene import SKINS, Board, Hand, Limb, Scene
from ttt_pi.vision.hands.changes import thumbnail
from ttt_pi.vision.hands.guard import HandGuard, Margins
from ttt_pi.vision.hands.reach import ClearTable, compare
from ttt_pi.vision.hands.zones import zones_of
from ttt_pi.vision.pyramid import Pyramid

OPTICS = Optics(position_mm=(0, 0, 600), focal_px=1000)
CAMERA, WORK_AREA_MM = CameraModel(OPTICS.position_mm, OPTICS.focal_px), (105, 76)
PARKED = np.array(
    [(0, 237, 92), (-46, 163, 196), (-121, 45, 150), (-168, -27, 150), (-168, -27, 70)], float
)
SHIFTED = PARKED + np.outer(237 - PARKED[:, 1], (0.06, 0, 0))  # a turn of 3° at the base


def photo(lamp_deg, grain, arm, skin=None):
    room = Room(
        table=TABLES["pine"],
        light_from_deg=lamp_deg,
        light_elevation_deg=48,
        shadow_depth=0.5,
        grain=grain,
    )
    links = tuple(Limb(*map(tuple, ends), 24, (0.1, 0.25, 0.55)) for ends in pairwise(arm))
    hands = (Hand((-40, -40, 8), -100, skin),) if skin else ()
    return Renderer(OPTICS, room, seed=1).render(Scene(Board(), limbs=links, hands=hands))


@pytest.mark.parametrize("lamp_deg", [80, 95, 110])
@pytest.mark.parametrize("grain", [0, 0.03])
def test_its_shifting_is_no_hand_and_hides_none(lamp_deg, grain):
    before = photo(lamp_deg, grain, PARKED)
    clear = thumbnail(Pyramid(before))[0]
    zones = zones_of(clear, 2, CAMERA, WORK_AREA_MM, PARKED, [])
    for skin in (None, *SKINS):
        frame = photo(lamp_deg, grain, SHIFTED, skin)
        found = compare(thumbnail(Pyramid(frame))[0], ClearTable(clear), zones, False)
        guard = HandGuard(before, PARKED, CAMERA, WORK_AREA_MM, Margins(30, 60))
        assert (found.hands.any(), guard.sees_hand(frame, SHIFTED[None])) == (bool(skin),) * 2
