"""Reads the files that people write or edit, and says what is wrong with them."""

import json
import os
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO, TypeVar

from pydantic import BaseModel, ValidationError

from ..agent.errors import BadInputError
from ..robot.run_folder import write_atomically

MEGABYTE = 1_000_000
# Enough for a table of five actions for every reading of three sensors.
LARGEST_JSON, MOST_VALUES = 100 * MEGABYTE, 7_000_000
Model = TypeVar("Model", bound=BaseModel)


def user_path(name: str | Path) -> Path:
    """With `~` expanded. A `~name` that is no user stays as it is."""
    if not isinstance(name, str | os.PathLike) or "\0" in str(name):
        raise BadInputError(f"A file or a folder is named by its path, not {name!r:.60}.")
    return Path(os.path.expanduser(name))


@contextmanager
def open_text(path: Path, limit: int = MEGABYTE) -> Iterator[TextIO]:
    try:
        if path.stat().st_size > limit:
            raise BadInputError(f"{path} is larger than the limit of {limit // MEGABYTE} MB.")
        with path.open(encoding="utf-8-sig") as file:
            yield file
    except OSError as error:
        raise BadInputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        raise BadInputError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from error


def read_text(path: Path, limit: int = MEGABYTE) -> str:
    with open_text(path, limit) as file:
        return file.read(limit)


def read_toml(path: Path) -> dict[str, Any]:
    hint = "Write one `name = value` a line, with text in straight quotes and decimals as 0.5."
    return _read_table(path, tomllib.loads, hint, MEGABYTE, MOST_VALUES)


def read_json(path: Path, most_values: int = MOST_VALUES) -> dict[str, Any]:
    return _read_table(path, json.loads, "It was cut short or edited.", LARGEST_JSON, most_values)


def _read_table(
    path: Path, parse: Callable[[str], Any], hint: str, limit: int, most_values: int
) -> dict[str, Any]:
    text = read_text(path, limit)
    if sum(map(text.count, ",[{")) > most_values:  # memory grows with these, and not with bytes
        raise BadInputError(f"{path} holds more than the limit of {most_values:,} values.")
    try:
        table = parse(text)
    except (ValueError, RecursionError) as error:
        raise BadInputError(f"Cannot understand {path}: {error}. {hint}") from error
    if not isinstance(table, dict):
        raise BadInputError(f"{path} holds no names and values. {hint}")
    return table


def validated(model: type[Model], table: Any, source: object) -> Model:
    with explained(source):
        return model.model_validate(table)


@contextmanager
def explained(source: object) -> Iterator[None]:
    """List every problem of a table with where it stands."""
    try:
        yield
    except ValidationError as error:
        problems = []
        for problem in error.errors(include_url=False)[:10]:
            place = ".".join(map(str, problem["loc"]))
            message = problem["msg"].removeprefix("Value error, ")
            if problem["type"] not in ("value_error", "missing"):
                message += f", not {problem['input']!r:.60}."
            problems.append(": ".join(filter(None, [str(source), place, message])))
        raise BadInputError("\n".join(problems)) from error
    except ValueError as error:
        raise BadInputError(f"{source}: {error}") from error


def copy_file(source: str | Path, target: str | Path) -> None:
    """The copy is whole or is not there."""
    with open(source, "rb") as file:
        write_atomically(str(target), iter(lambda: file.read(MEGABYTE), b""))
