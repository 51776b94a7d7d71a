import pytest

from benchmarks.large_boards import photos
from benchmarks.large_boards.scoring import score_photo
from benchmarks.vision.scoring import Outcome
from ttt_pi.grid import Grid
from ttt_pi.vision.reading import Status
from ttt_pi.vision.table import read_table
from ttt_pi.vision.watcher import Watcher

pytestmark = pytest.mark.skipif(not photos.labels(), reason=f"no photos in {photos.FOLDER}")


@pytest.mark.parametrize("label", photos.labels(), ids=lambda label: label["file"])
def test_reads_each_photo_as_labelled(label):
    reading = read_table(photos.original(label["file"]), photos.grid_of(label))
    assert score_photo(label, reading).outcome is Outcome.RIGHT


@pytest.mark.parametrize("seed", [28, 118, 231, 301, 316])
def test_blur_shade_and_the_wall_of_a_bowl_are_not_stones(seed):
    variant = photos.random_variant(seed)
    reading = read_table(variant.frame, photos.grid_of(variant.label))
    assert score_photo(variant.label, reading).outcome is not Outcome.WRONG


def test_a_still_lists_the_points_under_a_bowl_and_the_robot_refuses_them():
    frame, grid = photos.original("gomoku_board_006_mixed_5_stones.jpg"), Grid(15, 15)
    assert read_table(frame, grid).hidden == (210, 211)
    watched = Watcher(grid).see(frame).reading
    assert watched.status is Status.OBSTRUCTED
    assert "bowl" in watched.reason


@pytest.mark.parametrize("name", ["imago_t2_000.jpg", "imago_t2_101.jpg"])
def test_a_go_board_is_not_read_by_its_cells(name):
    assert "set the size to 19" in read_table(photos.original(name), Grid(18, 18)).reason
