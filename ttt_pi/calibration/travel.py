"""Where a servo stops following its pulses, from a sighting of the flag with the servo stopped."""

from dataclasses import dataclass, replace

import numpy as np

from ttt_pi.calibration.camera import CameraModel
from ttt_pi.calibration.evidence import Evidence, FlagSighting, Misfit
from ttt_pi.motion.kinematics import Floats
from ttt_pi.motion.model import ArmModel

END_MARGIN_DEG = 1.0
FITTING_STEPS = 3  # one would do if the flag moved in straight lines


@dataclass(frozen=True)
class EndStop:
    joint: int
    sighting: FlagSighting


def outwards(model: ArmModel, ticks: Floats) -> Floats:
    return np.asarray(np.sign(ticks - model.neutral_ticks))


def ticks_reached(sighting: FlagSighting, camera: CameraModel, model: ArmModel) -> Floats:
    """Those at which the model puts the flag where it was seen."""
    for _ in range(FITTING_STEPS):
        (miss_mm,) = Misfit(Evidence(0, sightings=[sighting])).flags_mm(camera, model)
        change = np.linalg.pinv(model.flag_per_tick(sighting.ticks).T) @ miss_mm
        sighting = replace(sighting, ticks=sighting.ticks + change)
    return sighting.ticks


def with_travel(model: ArmModel, camera: CameraModel, stops: list[EndStop]) -> ArmModel:
    servos = list(model.fit.servos)
    for stop in stops:
        side = outwards(model, stop.sighting.ticks)[stop.joint]
        end = float(ticks_reached(stop.sighting, camera, model)[stop.joint])
        end -= float(side * END_MARGIN_DEG / model.shaft_deg_per_tick[stop.joint])
        servo = servos[stop.joint]
        servos[stop.joint] = (
            replace(servo, most_ticks=end) if side > 0 else replace(servo, least_ticks=end)
        )
    return replace(model, fit=replace(model.fit, servos=tuple(servos)))


def turn_deg(model: ArmModel, stop: EndStop) -> float:
    """From the servo's centre to that end."""
    is_upper = outwards(model, stop.sighting.ticks)[stop.joint] > 0
    ticks = model.travel_ticks[int(is_upper)] - model.neutral_ticks
    return float(abs(ticks * model.shaft_deg_per_tick)[stop.joint]) + END_MARGIN_DEG
