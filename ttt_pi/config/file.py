"""The settings file. Every key is optional; an unknown or out-of-range one is an error."""

import difflib
import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from ttt_pi.config.section import Section
from ttt_pi.config.whole import Config
from ttt_pi.errors import InputError
from ttt_pi.textfile import read_text

SYSTEM_CONFIG = Path("/etc/ttt-pi/config.toml")
MAX_CONFIG_BYTES = 64 * 1024
LEGACY_ENCODING = "gb18030"  # what Notepad saves Chinese comments in


def load_config(path: Path | None) -> Config:
    """Reads `path`; without one, the system's file if there is one, or else the defaults."""
    if path is None:
        return load_config(SYSTEM_CONFIG) if SYSTEM_CONFIG.exists() else Config()
    try:
        config = Config.model_validate(
            _lower_keys(_parse(read_text(path, MAX_CONFIG_BYTES, LEGACY_ENCODING)))
        )
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None
    except ValidationError as error:
        raise InputError(f"{path}: " + "; ".join(map(_describe, error.errors()))) from None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
    directory = path.parent / config.state_directory.expanduser()
    return config.model_copy(update={"state_directory": directory})


def _parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (
        tomllib.TOMLDecodeError
    ):  # web pages and Chinese keyboards bring spaces that TOML refuses
        return tomllib.loads(text.replace("\u00a0", " ").replace("\u3000", " "))


def _lower_keys(table: dict[str, Any]) -> dict[str, Any]:
    lowered: dict[str, Any] = {}
    for key, value in table.items():
        if key.lower() in lowered:
            raise ValueError(f"{key} is set twice; remove one")
        lowered[key.lower()] = _lower_keys(value) if isinstance(value, dict) else value
    return lowered


def _all_keys() -> list[str]:
    keys = []
    for name, value in Config():
        keys += (
            [name, *(f"{name}.{key}" for key, _ in value)] if isinstance(value, Section) else [name]
        )
    return keys


def _describe(error: ErrorDetails) -> str:
    key = ".".join(map(str, error["loc"]))
    if error["type"] == "extra_forbidden":
        nearest = difflib.get_close_matches(key, _all_keys(), n=1, cutoff=0)[0]
        return f"unknown setting {key} (did you mean {nearest}?)"
    if key == "version":
        return f"version {error['input']!r} is not one that this release reads; upgrade ttt-pi"
    if error["type"] == "value_error":
        return f"[{key}] " * bool(key) + str(error["ctx"]["error"])
    return f"{key} = {error['input']!r}: {error['msg'][0].lower()}{error['msg'][1:]}"
