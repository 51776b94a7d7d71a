"""What lies under the board: the mat, with its places for spares, and the calibration sheet."""

from ttt_pi.calibration.sheet import DOT_MM, dot_places_mm
from ttt_pi.game.colour import Colour
from ttt_pi.motion.design import ArmDesign
from ttt_pi.motion.layout import Layout
from ttt_pi.motion.model import Point
from ttt_pi.printing.board import card_mm
from ttt_pi.printing.page import BLACK, FAINT, SIZE_MM, TINT, Page, Rgb
from ttt_pi.printing.tiles import Drawing, fits_a_page

TINT_RING: Rgb = (0.74, 0.80, 0.86)
TINT_BORDER_MM = 4.0
LABEL_MM = 7.0
SHEET_BORDER_MM = 8.0
CENTRE_MARK_MM = 6.0


def mat_drawing(layout: Layout, design: ArmDesign) -> Drawing:
    (x_mm, _), (width_mm, depth_mm) = _tray(layout, Colour.WHITE)
    board_mm = card_mm(layout)
    half_mm = (
        max(x_mm + width_mm / 2, board_mm[0] / 2),
        max(depth_mm / 2 + LABEL_MM, board_mm[1] / 2),
    )

    def draw(page: Page) -> None:
        if not fits_a_page(half_mm):
            page.line((-half_mm[0], 0), (half_mm[0], 0), colour=FAINT)
            page.line((0, -half_mm[1]), (0, half_mm[1]), colour=FAINT)
        for colour in Colour:
            _draw_tray(page, layout, colour)
        page.box((0, 0), board_mm, edge=FAINT)
        page.cross((0, 0), 10, FAINT)
        may_turn = ["and may turn."] * (layout.spare_columns == 1)  # trays leave it no room to
        page.text((0, -12), "The board lies here", *may_turn, align="centre", colour=TINT)

    what = "Middle of the Y travel" if design.is_gantry else "Arm's axis"
    caption = f"{what}: {design.base_distance_mm:g} mm from the centre"
    if fits_a_page(half_mm) and not design.is_gantry:
        beyond_mm = design.base_distance_mm - SIZE_MM[1] / 2
        caption += f", {abs(beyond_mm):g} mm {'beyond' if beyond_mm >= 0 else 'inside'} this edge"
    check = f"Joined, the tinted patches span {2 * x_mm + width_mm:g} mm."
    return Drawing("table mat", half_mm, draw, caption, [(0, 0)], check)


def calibration_drawing(design: ArmDesign, mat: Drawing) -> Drawing:
    scale = design.marker_scale
    dots_mm = [(x_mm, y_mm) for x_mm, y_mm in dot_places_mm(scale).tolist()]
    half_x_mm, half_y_mm = (at_mm + scale * DOT_MM + SHEET_BORDER_MM for at_mm in max(dots_mm))
    edges_meet = fits_a_page((half_x_mm, half_y_mm)) and not mat.is_tiled

    def draw(page: Page) -> None:
        for dot_mm in dots_mm:
            page.circle(dot_mm, scale * DOT_MM, fill=BLACK)
        page.cross((0, 0), 8, FAINT)
        if not edges_meet:
            for quarter, edge_mm in enumerate((half_x_mm, half_y_mm) * 2):
                with page.at((0, 0), 90 * quarter):
                    page.line((edge_mm - CENTRE_MARK_MM, 0), (edge_mm, 0), colour=TINT)

    how = "edge on edge" if edges_meet else "its four ticks on the centre lines"
    caption = f"Lay it on the mat, {how}. Arm"
    x_mm, y_mm = max(dots_mm)
    check = f"Joined, the corner dots are {2 * x_mm:g} and {2 * y_mm:g} mm apart."
    return Drawing("calibration sheet", (half_x_mm, half_y_mm), draw, caption, dots_mm, check)


def _tray(layout: Layout, colour: Colour) -> tuple[Point, Point]:
    """The centre and the size of the patch that one colour's spares stand on."""
    places_mm = layout.spare_places(colour)
    (inner_mm, top_mm), (outer_mm, bottom_mm) = places_mm[0], places_mm[-1]
    around_mm = layout.piece_diameter_mm + 2 * TINT_BORDER_MM
    depth_mm = top_mm - bottom_mm + around_mm
    return ((inner_mm + outer_mm) / 2, 0), (abs(outer_mm - inner_mm) + around_mm, depth_mm)


def _draw_tray(page: Page, layout: Layout, colour: Colour) -> None:
    """White spares on white paper are hard to see, so both colours stand on a tint."""
    centre_mm, size_mm = _tray(layout, colour)
    page.box(centre_mm, size_mm, fill=TINT, corner_mm=TINT_BORDER_MM)
    page.text((centre_mm[0], -size_mm[1] / 2 - 5), colour.word, align="centre", colour=TINT)
    for place_mm in layout.spare_places(colour):
        page.circle(place_mm, layout.piece_diameter_mm, edge=TINT_RING)
