"""Settings come from the environment, then from the home's .env. Each service declares its own beside its client."""

import io
import os
from typing import Self

from dotenv import dotenv_values
from pydantic import BaseModel, ConfigDict, ValidationError

from resources.errors import ResourceError
from resources.home.layout import Home
from resources.home.text import saved_text
from resources.wording.messages import Message

PREFIX = "JARVIS_"


def saved_settings(home: Home) -> dict[str, str]:
    """The home's .env, in whatever encoding an editor saved it."""
    if not home.env_file.exists():
        return {}
    values = dotenv_values(stream=io.StringIO(saved_text(home.env_file)), interpolate=False)
    return {name.upper(): value for name, value in values.items() if value}


class Settings(BaseModel):
    """Field `some_name` is the setting JARVIS_SOME_NAME. Keys are `SecretStr`."""

    model_config = ConfigDict(validate_default=True, defer_build=True)

    offline: bool = False

    @classmethod
    def load(cls, home: Home) -> Self:
        """Reads afresh each time, so that a changed setting needs no restart."""
        given = {name.removeprefix(PREFIX).lower(): value for name, value in saved_settings(home).items()}
        for name, value in os.environ.items():
            if value and name.upper().startswith(PREFIX):
                given[name[len(PREFIX) :].lower()] = value
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            names = [f"{PREFIX}{str(fault['loc'][0]).upper()}" for fault in error.errors()]
            faults = "; ".join(f"{name}: {fault['msg']}" for name, fault in zip(names, error.errors(), strict=True))
            raise ResourceError(Message("setting.invalid", faults=faults, names=names, path=home.env_file)) from None
