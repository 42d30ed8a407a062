"""Turns the arguments of `sweep`, from Python or from the command line, into a `Sweep`."""

import glob
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ...agent import LEARNERS
from ...agent.errors import BadInputError
from ...sim.named_rooms import DEFAULT_ROOM, REAL_ROOMS
from ...sim.room import STANDARD_ROOMS
from ...tasks import TASKS
from ..files import read_json, read_toml, user_path, validated
from ..learners import LearnerChoice, is_own_file, name_of
from ..report.hand_ins import student_names
from .definition import Sweep
from .entrants import is_hand_in

# One, several, or a dict from a label to each.
Learners = LearnerChoice | Iterable[LearnerChoice] | Mapping[str, LearnerChoice]
Rooms = str | Path | Iterable[str | Path]
ALL_ROOMS = (*REAL_ROOMS, *STANDARD_ROOMS)


def make_sweep(
    file: str | Path | None, keys: Mapping[str, Any]
) -> tuple[Sweep, dict[str, LearnerChoice]]:
    """`keys` replace those of the file. Also returns the learner that each name stands for."""
    table = validated(Sweep, _read(file) if file else {}, file).model_dump(exclude_unset=True)
    given = {name: value for name, value in keys.items() if value is not None}
    if "score_at" in given:
        given["score_at"] = _several(given["score_at"])
    for key, flag, ours in ("learners", "--learner", LEARNERS), ("task", "--task", TASKS):
        code = [name for name in _several(table.get(key, [])) if name.lower() not in ours]
        if code and key not in given:
            raise BadInputError(
                f"{file} names {', '.join(code)}, but a settings file never runs code. If you "
                f"trust it, name it with {flag}."
            )
    table |= given
    choices = _labelled(table.get("learners", "default"))
    rooms = [
        one
        for room in _expanded(table.get("rooms", DEFAULT_ROOM))
        for one in (ALL_ROOMS if str(room).lower() == "all" else [room])
    ]
    return validated(Sweep, table | {"learners": list(choices), "rooms": rooms}, "Sweep"), choices


def _read(file: str | Path) -> dict[str, Any]:
    if not isinstance(file, str | Path):
        raise BadInputError(f"settings is a file or a dict, not {file!r:.80}.")
    path = user_path(file)
    return read_json(path) if path.suffix.lower() == ".json" else read_toml(path)


def _labelled(learners: Learners) -> dict[str, LearnerChoice]:
    if isinstance(learners, Mapping):
        return {str(label): choice for label, choice in learners.items()}
    choices: dict[str, LearnerChoice] = {}
    several = list(_expanded(learners, lambda path: is_own_file(path) or is_hand_in(path)))
    hand_ins = list(filter(is_hand_in, several))
    students = dict(zip(hand_ins, student_names(hand_ins), strict=True))
    for choice in several:
        plain = name_of(choice).removeprefix("class " if isinstance(choice, type) else "")
        label = name = students.get(choice, plain)
        while choices.setdefault(label, choice) != choice:  # two classes of one name
            label = f"{name} ({len(choices) + 1})"
    return choices


def _several(values: Any) -> list[Any]:
    is_one = isinstance(values, str | type) or not isinstance(values, Iterable)
    return [values] if is_one else list(values)


def _expanded(values: Any, wanted: Callable[[str], bool] = os.path.isfile) -> Iterator[Any]:
    """Splits words at commas, and expands patterns such as *.py, as Windows shells do not."""
    for value in _several(values):
        if not isinstance(value, str | Path):
            yield value
            continue
        text = os.fspath(value)
        for word in [text] if os.path.exists(text) else map(str.strip, text.split(",")):
            if os.path.exists(word) or glob.escape(word) == word:
                yield word
            elif files := sorted(filter(wanted, glob.glob(os.path.expanduser(word)))):
                yield from files
            else:
                raise BadInputError(f"No file matches {word}. Check the folder's name.")
