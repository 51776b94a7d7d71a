import pypdfium2
import pytest


@pytest.fixture(autouse=True)
def config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "config.toml"
    path.touch()
    monkeypatch.setattr("ttt_pi.config.file.SYSTEM_CONFIG", path)
    return path


def words(path="ttt-pi-sheets.pdf"):
    with pypdfium2.PdfDocument(path) as document:
        return [page.get_textpage().get_text_bounded() for page in document]


def test_it_writes_four_pages_by_default(ttt_pi):
    finished = ttt_pi("print")
    assert (finished.status, finished.err) == (0, "")
    assert "ttt-pi-sheets.pdf" in finished.out
    titles = ("table mat", "board and flag", "calibration sheet", "plates")
    assert all(title in page for title, page in zip(titles, words(), strict=True))
    assert "125 mm from the centre, 20 mm beyond this edge" in words()[0]


def test_a_kit_arm_gets_its_own_distances_and_no_cutting_drawing(ttt_pi, tmp_path):
    (tmp_path / "kit.toml").write_text('[arm]\npreset = "eezy-mk2"\nbase_distance_mm = 240')
    assert ttt_pi("print", "--config", "kit.toml", "-o", "kit.PDF").status == 0
    mat, board, _ = words("kit.PDF")
    assert "240 mm from the centre, 135 mm beyond" in mat
    assert "40 mm ahead, 30 mm up" in board


@pytest.mark.parametrize("colour", ["Gray", "#AAAAAA", "aaaaaa"])
def test_one_page_in_a_chosen_colour(ttt_pi, colour):
    assert ttt_pi("print", "--page", "Board", "--colour", colour).status == 0
    with pypdfium2.PdfDocument("ttt-pi-sheets.pdf") as document:
        [page] = document
        _, commonest, _white = sorted(page.render().to_pil().getcolors(2**16))[-3:]
    assert commonest[1][:3] == (0xAA, 0xAA, 0xAA)


@pytest.mark.parametrize(
    ("settings", "arguments", "named"),
    [
        ("", ["--colour", "mauve"], "yellow, orange"),
        ("", ["--colour", "101010"], "lighter"),
        ("", ["-o", "config.toml"], ".pdf"),
        ("", ["-o", "nowhere/sheets.pdf"], "cannot write nowhere/sheets.pdf"),
        ("", ["--config", "missing.toml"], "missing.toml"),
        ("", ["--page", "cover"], "calibration"),
        ("table.spare_distance_mm = 130", [], "table.spare_distance_mm"),
        ("table.pitch_mm = 59", [], "table.pitch_mm"),
        ("arm.links_mm = [110, 260]", [], "arm.links_mm"),
        ("arm.links_mm = [40, 110]", [], "arm.links_mm"),
        ('arm.preset = "four-joint"', ["--page", "links"], "no links page"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(ttt_pi, config, settings, arguments, named):
    config.write_text(settings)
    finished = ttt_pi("print", *arguments)
    assert finished.status == 2
    assert named in finished.err
    assert list(config.parent.iterdir()) == [config]
    assert config.read_text() == settings
