"""What every section of the settings is made of."""

import unicodedata
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field


def _plain(value: object) -> object:
    """NFKC reads the full-width letters of a Chinese keyboard."""
    return unicodedata.normalize("NFKC", value).strip().lower() if isinstance(value, str) else value


AnyCase = BeforeValidator(_plain)
Pin = Annotated[int, Field(ge=4, le=27)]  # BCM numbers; 0 to 3 are the I2C buses
Address = Annotated[int, Field(ge=0x03, le=0x7F)]
Length = Annotated[float, Field(gt=0, le=1000)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)
