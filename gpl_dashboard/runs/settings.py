"""A server's limits, from GPL_* environment variables."""

import os
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from gpl_dashboard.errors import InputError
from gpl_dashboard.studies.machine import usable_cores, usable_megabytes


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    cores: int = Field(default_factory=usable_cores, ge=1)
    memory_mb: float = Field(default_factory=usable_megabytes, gt=0)
    max_runs: int = Field(default_factory=lambda given: min(max(given["cores"], 2), 4), ge=1)
    max_queue: int = Field(default=50, ge=1)
    # A study that is expected to take less may use the place that is kept for small ones.
    small_seconds: float = Field(default=30, ge=0)
    scheduler: str | None = None

    @classmethod
    def from_environment(cls) -> Self:
        given = {name: os.environ.get(f"GPL_{name.upper()}") for name in cls.model_fields}
        try:
            return cls.model_validate({name: text for name, text in given.items() if text})
        except ValidationError as error:
            fault = error.errors()[0]
            raise InputError(f"GPL_{str(fault['loc'][0]).upper()}: {fault['msg']}.") from None
