"""Fits the camera and the arm together to all the evidence, by robust least squares."""

from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from ttt_pi.calibration.camera import CameraModel
from ttt_pi.calibration.evidence import Evidence, Misfit
from ttt_pi.motion.design import ArmDesign
from ttt_pi.motion.kinematics import Floats
from ttt_pi.motion.model import ArmFit, ArmModel

Models = tuple[CameraModel, ArmFit]
# How far each parameter is expected to be from where a fit is anchored. These hold in place
# whatever the evidence cannot tell apart. Fields that are not listed are not fitted.
Spreads = dict[str, float | tuple[float, ...]]

AFTER_A_BUMP: Spreads = {"position_mm": (8, 8, 2), "lean_deg": 3, "offset_deg": 3}
ANY_CAMERA: Spreads = {
    "position_mm": 80,
    "lean_deg": 15,
    "focal_px": 25,
    "centre_px": 5,
    "distortion": (0.2, 0.08),
}
_ANY_ARM: Spreads = {
    "backlash_deg": 2,
    "base_mm": 8,
    "base_turn_deg": 3,
    "rise_mm": 0.5,
    "sag_mm": 3,
    "slope": 0.008,
    "flag_rise_mm": 6,
    "flag_aside_mm": 2,
    "flag_scale": 0.02,
    "flag_slope": 0.04,
    "centring": 0.4,
    "slip_mm": 0.5,
}
DOT_NOISE_PX = 0.12
FLAG_NOISE_MM = (0.25, 0.25, 0.4)
PLACEMENT_NOISE_MM = 0.45
OUTLIER_SIGMAS = 2.5


def spreads_from_the_drawing(design: ArmDesign) -> Spreads:
    return {**ANY_CAMERA, **_ANY_ARM, **design.drive.spreads}


def fit_models(
    evidence: Evidence, anchor: Models, spreads: Spreads, camera: CameraModel, arm: ArmModel
) -> tuple[CameraModel, ArmModel]:
    """Starts from `camera` and `arm`. A dropped piece or a bad frame barely moves the result."""
    from scipy.optimize import least_squares  # slow to import, and play seldom needs it

    centre, spread = np.array(_flatten(anchor, spreads)).T
    misfit, leverage = Misfit(evidence), arm.design.leverage
    flag_noise_mm = np.multiply(FLAG_NOISE_MM, (leverage, leverage, 1))

    def models(sigmas: Floats) -> tuple[CameraModel, ArmModel]:
        camera, fit = _refill(anchor, spreads, (centre + sigmas * spread).tolist()[::-1])
        return camera, ArmModel(arm.design, fit)

    def residuals(sigmas: Floats) -> Floats:
        camera, arm = models(sigmas)
        parts = (
            misfit.dots_px(camera) / DOT_NOISE_PX,
            misfit.flags_mm(camera, arm, anchor[0].focal_px) / flag_noise_mm,
            misfit.placements_mm(camera, arm) / (PLACEMENT_NOISE_MM * leverage),
            sigmas,
        )
        return np.concatenate([part.ravel() for part in parts])

    sigmas = (np.array(_flatten((camera, arm.fit), spreads))[:, 0] - centre) / spread
    # A tool that pushed pieces off centre would explain a flag on the wrong side just as well.
    is_share = np.array(_flatten(anchor, {name: name == "centring" for name in spreads}))[:, 1] > 0
    bounds = np.where(is_share, ([[0], [1]] - centre) / spread, [[-np.inf], [np.inf]])
    sigmas = sigmas.clip(*bounds)
    # The first loss finds the way from a poor start; the second then ignores wild points.
    for loss in ("soft_l1", "cauchy"):
        options = {"loss": loss, "f_scale": OUTLIER_SIGMAS, "ftol": 1e-4, "max_nfev": 40}
        sigmas = least_squares(residuals, sigmas, bounds=bounds, **options).x
    return models(sigmas)


def _flatten(value: Any, spreads: Spreads, name: str = "") -> list[tuple[float, float]]:
    """Every fitted number inside nested dataclasses, with its spread."""
    if name in spreads:
        return [(number, spread) for number, spread in np.broadcast(value, spreads[name])]
    if is_dataclass(value):
        return [
            pair
            for f in fields(value)
            for pair in _flatten(getattr(value, f.name), spreads, f.name)
        ]
    return (
        [pair for item in value for pair in _flatten(item, spreads)]
        if isinstance(value, tuple)
        else []
    )


def _refill(value: Any, spreads: Spreads, stack: list[float], name: str = "") -> Any:
    """The inverse of `_flatten`, taking numbers off the end of `stack`."""
    if isinstance(value, tuple):
        return tuple(_refill(item, spreads, stack, name) for item in value)
    if is_dataclass(value) and not isinstance(value, type):
        filled = {
            f.name: _refill(getattr(value, f.name), spreads, stack, f.name) for f in fields(value)
        }
        return type(value)(**filled)
    return stack.pop() if name in spreads else value
