"""Settings: their sections, and the file that holds them."""

from ttt_pi.config.arm import ArmSettings, CameraSettings, GantrySettings
from ttt_pi.config.controls import PanelSettings, PinSettings
from ttt_pi.config.file import load_config
from ttt_pi.config.games import GameSettings, GomokuSettings, TableSettings
from ttt_pi.config.section import Section
from ttt_pi.config.whole import Config

__all__ = [
    "ArmSettings",
    "CameraSettings",
    "Config",
    "GameSettings",
    "GantrySettings",
    "GomokuSettings",
    "PanelSettings",
    "PinSettings",
    "Section",
    "TableSettings",
    "load_config",
]
