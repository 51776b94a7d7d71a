from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.large_boards.scenes import Setting, random_rig, random_snapshot, with_hand
from benchmarks.large_boards.scoring import PHANTOM_MM, score_setting
from benchmarks.vision.scenes import cell_mm
from benchmarks.vision.scoring import Outcome
from ttt_pi.grid import Grid
from ttt_pi.sim.picture.optics import Optics, tilted_position_mm
from ttt_pi.sim.picture.room import Room
from ttt_pi.sim.picture.scene import BLACK, STONE_BOARDS, WHITE, Board, Disc, Print, Scene
from ttt_pi.vision.reading import Status
from ttt_pi.vision.table import read_table

WOOD = Board(
    rows=9,
    columns=9,
    pitch_mm=22,
    line_mm=1,
    paper=STONE_BOARDS["wood"][0],
    margin_mm=14,
    on_crossings=True,
    star_points=True,
)
OPTICS = Optics(position_mm=(0, 0, 400))
STONES = {0: BLACK, 8: WHITE, 4: WHITE, 30: BLACK, 31: WHITE, 39: WHITE, 40: BLACK, 80: BLACK}


def table(board=WOOD, stones=STONES, optics=OPTICS, extras=(), prints=()):
    placed = {point: Disc(cell_mm(board, point), colour, 18) for point, colour in stones.items()}
    scene = Scene(board, discs=(*placed.values(), *extras), prints=prints)
    return Setting(scene, optics, Room(), placed)


def read(setting, seed=0):
    return read_table(setting.frame(seed), setting.grid)


def outcome(setting, seed=0):
    return score_setting(setting, read(setting, seed)).outcome


@pytest.mark.parametrize("seed", [0, 3])
def test_a_rig_gives_its_stones_and_its_trays_within_half_a_millimetre(seed):
    rig = random_rig(seed)
    score = score_setting(rig, read(rig, seed))
    assert score.outcome is Outcome.RIGHT
    assert np.mean(score.piece_misses_mm) < 0.5
    assert len(score.spare_misses_mm) == len(rig.spares)
    assert max(score.spare_misses_mm) < PHANTOM_MM


@pytest.mark.parametrize(
    "board",
    [
        replace(WOOD, paper=STONE_BOARDS["paper"][0]),
        replace(WOOD, angle_deg=38),
        replace(WOOD, on_crossings=False, star_points=False),
        replace(WOOD, on_crossings=False, star_points=False, outer_line=False),
    ],
    ids=["white on white", "turned", "in the cells", "with no outer line"],
)
def test_reads_edges_and_corners_of_each_kind_of_board(board):
    assert outcome(table(board)) is Outcome.RIGHT


def test_a_bold_frame_round_the_lines_is_expected():
    x, y = 4 * 22 + 4.5, -4 * 22 - 4.5
    corners = OPTICS.project([(x, x, 0), (x, y, 0), (y, y, 0), (y, x, 0)])
    bare = table(stones={40: BLACK})
    frame = cv2.polylines(bare.frame(0), [np.int32(corners.round())], True, (25, 25, 25), 3)
    assert score_setting(bare, read_table(frame, bare.grid)).outcome is Outcome.RIGHT


def test_reads_a_board_seen_from_45_degrees():
    optics = Optics(tilted_position_mm((0, 0), 280, 45, -np.pi / 2))
    assert outcome(table(optics=optics)) is Outcome.RIGHT


@pytest.mark.parametrize("on_crossings", [True, False])
def test_reads_the_smallest_board(on_crossings):
    board = replace(WOOD, rows=4, columns=4, on_crossings=on_crossings, star_points=False)
    assert outcome(table(board, {0: BLACK, 6: WHITE}, Optics())) is Outcome.RIGHT


@pytest.mark.parametrize("angle_deg", [0, 80])
def test_an_oblong_board_keeps_its_rows_and_columns(angle_deg):
    board = replace(WOOD, rows=5, columns=8, star_points=False, angle_deg=angle_deg)
    cells = read(table(board, {1: BLACK, 10: WHITE})).cells
    assert ".B" + "." * 8 + "W" + "." * 29 in (cells, cells[::-1])


@pytest.mark.parametrize("pitch_mm", [20, 21])
def test_stones_on_every_other_point_are_not_a_diagonal_grid(pitch_mm):
    board = replace(WOOD, rows=7, columns=7, pitch_mm=pitch_mm)
    stones = {point: (BLACK, WHITE)[point // 2 % 2] for point in range(1, 49, 2)}
    assert outcome(table(board, stones, Optics(position_mm=(0, 0, 300)))) is Outcome.RIGHT


def test_reads_a_full_board_from_its_stones():
    assert outcome(random_rig(5, 7, full=1.0), 5) is Outcome.RIGHT


@pytest.mark.parametrize("seed", [2, 36, 129, 256])
def test_glare_on_black_and_gaps_and_curves_among_stones_are_not_misread(seed):
    assert outcome(random_snapshot(seed), seed) is not Outcome.WRONG


@pytest.mark.parametrize("size", [5, 7, 8, 10, 15])
def test_a_wrong_size_is_refused_with_the_right_one(size):
    reading = read_table(table().frame(0), Grid(size, size))
    assert reading.status is Status.NO_BOARD
    assert "set the size to 9" in reading.reason


def test_a_block_of_stones_is_not_a_smaller_board():
    block = {9 * r + c: (BLACK, WHITE)[(r + c // 2) % 2] for r in range(1, 8) for c in range(1, 8)}
    assert read_table(table(stones=block).frame(0), Grid(7, 7)).status is not Status.OK


def test_the_part_of_a_board_that_is_in_view_is_not_a_smaller_board():
    setting = table(stones={})
    x, y = setting.centres_px[20].round().astype(int) - 16
    assert read_table(setting.frame(0)[y:, x:], Grid(7, 7), True).status is not Status.OK


@pytest.mark.parametrize("offset_mm", [(11, 0), (11, 11)])
@pytest.mark.parametrize("colour", [BLACK, WHITE])
def test_a_stone_between_points_is_unsure(offset_mm, colour):
    reading = read(table(extras=(Disc(cell_mm(WOOD, 56, offset_mm), colour, 18),)))
    assert reading.status is Status.UNSURE
    assert "between points" in reading.reason


def test_a_red_counter_is_not_a_stone():
    counter = Disc(cell_mm(WOOD, 56), (0.05, 0.05, 0.7), 18)
    reading = read(table(extras=(counter,)))
    assert reading.status is not Status.OK
    assert "c3" in reading.reason


@pytest.mark.parametrize("spread_px", [9, 20])
def test_a_patch_of_glare_is_not_a_white_stone(spread_px):
    setting = table()
    y, x = np.indices((480, 640)) - setting.centres_px[56][::-1, None, None]
    glare = 260 * np.exp(-(x * x + y * y) / (2 * spread_px**2))
    frame = np.clip(setting.frame(0) + glare[..., None], 0, 255).astype(np.uint8)
    assert score_setting(setting, read_table(frame, setting.grid)).outcome is not Outcome.WRONG


@pytest.mark.parametrize("seed", [1, 12, 60, 115])
def test_a_fingertip_is_neither_a_stone_nor_a_bowl(seed):
    setting = with_hand(random_rig(seed) if seed % 2 else random_snapshot(seed), seed)
    assert read(setting, seed).status is Status.OBSTRUCTED


@pytest.mark.parametrize("seed", [2, 4])
def test_a_close_heap_in_a_bowl_is_not_spares(seed):
    rng = np.random.default_rng(seed)
    heap = [
        Disc(tuple(rng.uniform(-22, 22, 2) + np.array((150, 30))), WHITE, 18, base_z_mm=1 + 0.5 * n)
        for n in range(25)
    ]
    bowl = Print((150, 30, 0), 84, (0.1, 0.15, 0.3))
    reading = read(table(extras=(*heap, Disc((-130, 0), BLACK, 18)), prints=(bowl,)))
    assert [spare.colour for spare in reading.spares] == ["B"]


def test_a_twelve_megapixel_frame_is_reported_in_its_own_pixels():
    setting = table()
    reading = read_table(cv2.resize(setting.frame(0), (4000, 3000)), setting.grid)
    assert np.abs(reading.centres_px - ((setting.centres_px + 0.5) * 6.25 - 0.5)).max() < 2
    assert len(reading.pieces) == len(STONES)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(1, 260), st.integers(1, 260), st.integers(1, 12), st.sampled_from([1, 40, 256]))
def test_blocks_of_noise_are_never_a_board(width, height, block_px, levels):
    noise = np.random.default_rng(width).integers(0, levels, (260, 260, 3), np.uint8)
    frame = noise.repeat(block_px, axis=0)[:height].repeat(block_px, axis=1)[:, :width]
    assert read_table(frame, Grid(9, 9)).status is not Status.OK
