"""The sizes that the SCARA's lift must meet, as a side view to hold the real one against.

It is no cutting drawing: docs/build.md fixes these sizes and leaves the slide to the builder.
"""

import math

from ttt_pi.motion.design import ArmDesign
from ttt_pi.printing.links import GUIDE, LIFT_ROOM_MM, PLATE_MM
from ttt_pi.printing.page import BLACK, DRAWING_MM, Page
from ttt_pi.printing.tiles import Drawing
from ttt_pi.vision.markers import FLAG_MM

MAGNET_MM = (20.0, 15.0)
SPRING_GIVES_MM = 5.0
SWING_DEG = 120
LABELS_X_MM = 24.0


def lift_drawing(design: ArmDesign) -> Drawing:
    lift, flag_up_mm = design.joints[-1], design.flag_mm[2]
    face_mm, flag_mm = lift.neutral, lift.neutral + flag_up_mm
    travel_mm = lift.per_servo_degree * SWING_DEG
    pinion_mm = 2 * math.degrees(lift.per_servo_degree)
    labels = {
        0.0: "The table",
        face_mm: f"Magnet's face, {face_mm:g} mm up with the servo centred",
        face_mm + travel_mm / 2: f"The face at the top of its {travel_mm:g} mm of travel",
        face_mm + 32: f"Plunger: it gives {SPRING_GIVES_MM:g} mm upwards, under a light spring",
        flag_mm: f"Flag, on the plunger, {flag_up_mm:g} mm above the face",
    }

    def draw(page: Page) -> None:
        with page.at((-50, -20)):
            page.line((-60, 0), (LABELS_X_MM, 0), width_mm=0.4)
            page.box((0, face_mm + MAGNET_MM[1] / 2), MAGNET_MM, edge=BLACK)
            page.line((0, face_mm + MAGNET_MM[1]), (0, flag_mm), width_mm=0.8)
            page.line((-FLAG_MM / 2, flag_mm), (FLAG_MM / 2, flag_mm), width_mm=0.8)
            for height_mm, label in labels.items():
                page.line((0, height_mm), (LABELS_X_MM, height_mm), colour=GUIDE, dash_mm=1)
                page.text((LABELS_X_MM + 2, height_mm - 1), label, colour=GUIDE)
            page.line((-LIFT_ROOM_MM, 0), (-LIFT_ROOM_MM, flag_mm), colour=GUIDE, dash_mm=1)
            forearm = (f"The {PLATE_MM:g} mm forearm ends", f"{LIFT_ROOM_MM:g} mm from the axis")
            page.text((-LIFT_ROOM_MM - 2, 45), *forearm, align="right", colour=GUIDE)
        page.circle((-50, -45), pinion_mm, edge=BLACK)
        page.cross((-50, -45), 4, GUIDE)
        pinion = f"Pinion's pitch circle, {pinion_mm:.0f} mm: {SWING_DEG}° give the whole travel"
        page.text((LABELS_X_MM - 48, -46), pinion, colour=GUIDE)
        page.text(
            (-110, -70),
            "Nothing here is cut. The slide, and the seat of its servo, are yours to print or buy.",
            "This design is calculated, and has not been built. See docs/build.md.",
        )

    return Drawing("sizes of the SCARA's lift, seen from the side", DRAWING_MM, draw)
