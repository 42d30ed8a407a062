"""Finds the run in what a student hands in, and names it after them."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ...agent.errors import BadInputError
from ...robot.run_folder import SETTINGS_FILE, WEIGHTS_FILE
from ..files import user_path
from ..runs.folder import RunChoice, open_run
from ..runs.run import Run

OUR_NAME = re.compile(r"runs|\d+-(learn|seek)")


def open_hand_in(choice: RunChoice) -> Run:
    """A student's folder may hold answers too, beside one run or one zip."""
    is_folder = isinstance(choice, str | Path) and choice and user_path(choice).is_dir()
    if not is_folder or (folder := user_path(str(choice))).joinpath(SETTINGS_FILE).exists():
        return open_run(choice)
    runs = sorted(file.parent for file in folder.rglob(WEIGHTS_FILE))
    inside = runs or sorted(folder.rglob("[!.]*.[zZ][iI][pP]"))  # macOS leaves ._ files about
    if len(inside) != 1:
        advice = f"Name one, such as: {inside[0]}" if inside else "Name a run's folder or its zip."
        raise BadInputError(f"{choice} holds {len(inside)} runs. {advice}")
    return open_run(inside[0])


def student_names(paths: Sequence[str | Path]) -> list[str]:
    """What sets each path apart, as "anna" of in/anna/001-learn.zip, and "ben/lab" beside it."""
    split = [_parts(Path(path).resolve()) for path in paths]
    shared = set.intersection(*map(set, split)) if len(split) > 1 else set()
    folders = Counter(parts[:end] for parts in split for end in range(1, len(parts)))

    def chosen(parts: tuple[str, ...]) -> list[str]:
        below = (p for n, p in enumerate(parts, 1) if folders[parts[:n]] <= max(1, len(split) / 2))
        own = [part for part in below if part not in shared and not OUR_NAME.fullmatch(part)]
        return own[-1:] if own and Path(own[0]).anchor else own[:2] or [parts[-1]]

    names = ["/".join(dict.fromkeys(chosen(parts))) for parts in split]
    longer = ["/".join(dict.fromkeys([*chosen(parts), parts[-1]])) for parts in split]
    names = [a if names.count(a) == 1 else b for a, b in zip(names, longer, strict=True)]
    return [f"{a} ({n})" if names.count(a) > 1 else a for n, a in enumerate(names, 1)]


def _parts(path: Path) -> tuple[str, ...]:
    near = path.relative_to(Path.cwd()) if Path.cwd() in path.parents else path
    return tuple(re.sub(r"(?i)(?<=.)\.zip$", "", part) for part in near.parts)
