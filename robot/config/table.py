"""The base of every table of settings that people write by hand."""

from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator

from ...agent.errors import unknown


def plain_key(key: object) -> str:
    """As the code spells it: `Step-Seconds` becomes `step_seconds`."""
    return str(key).strip().lower().replace("-", "_").replace(" ", "_")


def plain_keys(table: dict[Any, Any]) -> dict[str, Any]:
    plain: dict[str, Any] = {}
    for key, value in table.items():
        name = plain_key(key)
        if name in plain:
            raise ValueError(f"{name!r} is given twice. Remove one.")
        plain[name] = value
    return plain


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        table = plain_keys(table)
        strangers = [key for key in table if key not in cls.model_fields]
        if strangers:
            raise ValueError(" ".join(unknown("key", key, cls.model_fields) for key in strangers))
        for key, value in table.items():
            if isinstance(value, bool) and cls.model_fields[key].annotation is not bool:
                raise ValueError(f"{key} cannot be true or false.")
        return table
