"""Finds, opens and makes the folders of runs."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from numbers import Integral
from pathlib import Path

from filelock import FileLock, Timeout

from ...agent.errors import BadInputError
from ...robot import run_folder
from ...robot.run_folder import PREVIOUS_WEIGHTS_FILE, SETTINGS_FILE, WEIGHTS_FILE
from ..files import read_json, read_text, user_path
from . import archive, migration
from .record import SavedWeights
from .run import Run

RUNS = Path("runs")
REPORT_FILE = "report.html"
LOCK_FILE = ".lock"
MOST_IN_A_RECORD = 500_000  # values; each becomes a checked object
LATEST = "latest"
# The mode and the folder of each run that was started from here, the latest last.
HISTORY_FILE = Path(".lightseeker-history")

RunChoice = Run | str | Path | int


def open_run(name: RunChoice = LATEST) -> Run:
    """Open a folder, a file in one, a zip of one, a number under `runs/`, or the latest run.

    A run that is open already is read again, since its folder may have changed.
    """
    if isinstance(name, Run):
        name.become(open_run(name.folder))
        return name
    if isinstance(name, bool) or not isinstance(name, str | os.PathLike | Integral):
        raise BadInputError(f"A run is a Run, a folder, a zip or a number, not {name!r:.60}.")
    folder = _find_folder(str(name))
    with archive.naming_the_zip(folder):
        return _read_run(folder)


def _read_run(folder: Path) -> Run:
    if not any((folder / file).exists() for file in (WEIGHTS_FILE, PREVIOUS_WEIGHTS_FILE)):
        raise BadInputError(
            f"{folder} has no {WEIGHTS_FILE}: that run was ended before it saved anything. "
            "Name another run, or make one: lightseeker learn"
        )
    table = read_json(folder / SETTINGS_FILE, MOST_IN_A_RECORD)
    try:
        weights = read_json(folder / WEIGHTS_FILE)
        saved = migration.upgraded(SavedWeights, weights, folder / WEIGHTS_FILE)
    except BadInputError as error:
        if (folder / PREVIOUS_WEIGHTS_FILE).exists():
            raise BadInputError(
                f"{error}\nTo go back to the save before, copy {PREVIOUS_WEIGHTS_FILE} over it."
            ) from error
        raise
    record = migration.record_from(table, folder / SETTINGS_FILE, weights)
    return migration.run_from(Run(folder, record, saved), table)


def _find_folder(name: str) -> Path:
    path = user_path(name)
    if file := archive.zip_in(path):
        return archive.unpacked(file, path)
    if name and path.exists():
        folder = path if path.is_dir() else path.parent
        if not (folder / SETTINGS_FILE).exists():
            raise BadInputError(f"{folder} is not a run: it has no {SETTINGS_FILE}.")
        return folder
    if name == LATEST and (folders := recent_runs("learn")):
        return folders[0]
    if name.isdecimal() and len(name) < 10 and int(name) in (numbered := _numbered()):
        return numbered[int(name)]
    raise BadInputError(
        f"There is no run {name!r}. Name a folder under {RUNS}/, or make one: lightseeker learn"
    )


def _numbered() -> dict[int, Path]:
    folders = (weights.parent for weights in RUNS.glob(f"*/{WEIGHTS_FILE}"))
    return dict(sorted((run_folder.run_number(folder.name), folder) for folder in folders))


def recent_runs(mode: str = "") -> list[Path]:
    """The folders of the runs that were made from here, the latest first."""
    folders = [folder for folder in _numbered().values() if folder.name.endswith(mode)]
    return list(dict.fromkeys(filter(Path.is_dir, reversed(folders + known_folders(mode)))))


def known_folders(mode: str = "") -> list[Path]:
    lines = read_text(HISTORY_FILE, 10**8).splitlines() if HISTORY_FILE.is_file() else []
    return [Path(line.partition(" ")[2]) for line in lines if " " in line and line.startswith(mode)]


def add_to_history(folder: Path, mode: str) -> None:
    # A run with --out is still of use where this folder is read-only. Commands name the run used.
    with suppress(OSError), HISTORY_FILE.open("a", encoding="utf-8", errors="replace") as file:
        file.write(f"{mode} {folder.as_posix()}\n")


def new_folder(out: Path | None, label: str) -> Path:
    """`out` if it is new or empty, or else the next numbered folder under `runs/`."""
    if out is None:
        return Path(run_folder.new_run_folder(str(RUNS), label))
    try:
        out.mkdir(parents=True, exist_ok=True)
        taken = any(out.iterdir())
    except OSError as error:
        raise run_folder.StorageError(str(out), error) from error
    if taken:
        raise BadInputError(f"{out} is not empty, and nothing is overwritten. Name a new folder.")
    return out


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    try:
        with FileLock(folder / LOCK_FILE, blocking=False):
            yield
    except Timeout as error:
        raise BadInputError(f"Another command is writing to {folder}. Stop it first.") from error
