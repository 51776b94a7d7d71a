"""The calibration sheet, as it comes off the printer."""

from ttt_pi.sim.picture.scene import Print, Scene, Sheet

A4_SHEET = Scene(
    sheet=Sheet((0.0, 0.0), (297.0, 210.0)),
    prints=tuple(
        Print((32.0 * column - 112, 32.0 * row - 80, 0.0), 4.0, (0.05, 0.05, 0.05))
        for row in range(6)
        for column in range(8)
    ),
)
