"""Turns a config into the plain numbers from which a simulated rig is built."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from ttt_pi.app.overrides import with_arm
from ttt_pi.config import Config, load_config
from ttt_pi.errors import InputError
from ttt_pi.motion.design import FOR_XIANGQI, XIANGQI_GANTRY
from ttt_pi.motion.model import ArmModel
from ttt_pi.motion.planner import Planner
from ttt_pi.motion.reach import out_of_reach
from ttt_pi.sim.rig.builds import BUILDS, ClawBuild
from ttt_pi.sim.rig.drawing import Drawing, TableSizes, XiangqiSizes
from ttt_pi.sim.rig.whole import RigSpec
from ttt_pi.words import Message

# The settings that describe a build. A rig brings its own camera, pins and buttons.
ARM_SETTINGS = {"arm": True, "gantry": True, "camera": {"height_mm", "field_of_view_deg"}}
TABLE_SETTINGS: dict[str, Any] = {
    "table": True,
    "gomoku": {"size", "pitch_mm", "on_crossings", "stone_diameter_mm", "stone_height_mm"},
    "xiangqi": {"pitch_mm", "row_pitch_mm", "border_mm", "piece_diameter_mm", "piece_height_mm"},
}


def check_arm(name: str) -> str:
    if name.lower() not in BUILDS:
        raise InputError(Message("simulation.no_such_arm", name=name, names=", ".join(BUILDS)))
    return name.lower()


def spec_for(spec: RigSpec, config_path: Path | None, arm: str | None = None) -> RigSpec:
    """For a command's `--config` and `--arm`. With neither, the reference build."""
    return built_from(spec, load_config(config_path) if config_path else Config(), arm)


def describes_an_arm(config: Config) -> bool:
    return bool(_given(config, ARM_SETTINGS))


def built_from(spec: RigSpec, config: Config, arm: str | None = None) -> RigSpec:
    """`arm` chooses a preset where the config names none. It may not contradict the config."""
    preset = check_arm(arm or config.arm.preset)
    settings = _given(config, ARM_SETTINGS | TABLE_SETTINGS)
    if "arm" in settings and preset != config.arm.preset:
        raise InputError(Message("simulation.two_arms", option=preset, config=config.arm.preset))
    if not settings:
        return replace(spec, arm=preset)
    settings["arm"] = settings.get("arm", {}) | {"preset": preset}
    config = Config.model_validate(settings)
    gantry = config.gantry
    firmware = None if gantry.firmware == "auto" else gantry.firmware
    if gantry.tool_on and not firmware:
        firmware = "marlin" if gantry.tool_on.startswith("m106") else "grbl"
    return replace(
        spec,
        arm=preset,
        piece_diameter_mm=config.table.piece_diameter_mm,
        firmware=firmware,
        drawing=_drawing(config, json.dumps(settings)),
    )


def built_for_xiangqi(spec: RigSpec, config: Config, arm: str | None = None) -> RigSpec:
    """Unless the config describes the arm, `arm` names a family, whose tall preset is built."""
    if not _given(config, {"arm": True}):
        preset = check_arm(arm or XIANGQI_GANTRY.name)
        arm = FOR_XIANGQI[preset].name if preset in FOR_XIANGQI else preset
    spec = built_from(spec, config, arm)
    design = with_arm(config, spec.arm).design
    if problems := out_of_reach(Planner(ArmModel.ideal(design), config.xiangqi.layout, True)):
        raise InputError(Message("simulation.not_for_xiangqi", arm=spec.arm, why=problems[0]))
    return replace(spec, xiangqi=True)


def _xiangqi_sizes(config: Config) -> XiangqiSizes:
    given = config.xiangqi
    piece_mm = given.piece_diameter_mm, given.piece_height_mm
    return XiangqiSizes(given.layout.pitches_mm, given.border_mm, *piece_mm)


def _given(config: Config, names: dict[str, Any]) -> dict[str, Any]:
    sections = config.model_dump(mode="json", include=names, exclude_unset=True)
    return {name: values for name, values in sections.items() if values}


def _drawing(config: Config, settings: str) -> Drawing:
    design, table, gomoku = config.design, config.table, config.gomoku
    return Drawing(
        settings=settings,
        table=TableSizes(
            pitch_mm=table.pitch_mm,
            line_mm=table.line_mm,
            piece_height_mm=table.piece_height_mm,
            spare_distance_mm=table.spare_distance_mm,
            spare_pitch_mm=table.spare_pitch_mm,
            stone_diameter_mm=gomoku.stone_diameter_mm,
            stone_height_mm=gomoku.stone_height_mm,
            stones_on_crossings=gomoku.on_crossings,
        ),
        xiangqi=_xiangqi_sizes(config) if "xiangqi" in config.model_fields_set else None,
        base_y_mm=design.base_distance_mm,
        camera_height_mm=config.camera_height_mm,
        field_of_view_deg=config.camera.field_of_view_deg,
        marker_scale=design.marker_scale,
        has_pump=design.tool == "pump",
        claw=ClawBuild(**asdict(design.claw)) if design.claw else None,
        links_mm=design.kinematics.links_mm,
        servo_travel_deg=tuple(joint.servo_travel_deg for joint in design.joints),
        pulse_range_us=design.pulse_range_us,
        channels=config.arm.servo_channels,
        address=config.arm.address,
        travel_mm=config.gantry.travel_for(design),
        baud=config.gantry.baud,
        has_magnet_on_firmware=not design.kinematics.has_pivot and bool(config.gantry.tool_on),
    )
