"""Brings the stretches on a brick's card home, each to the run whose history it continues.

A run may have gone two ways, as when it went on both on the brick and in the simulator. Then the
brick's way gets a folder of its own. Nothing is deleted or set back, here or on the brick.
"""

import shutil
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from filelock import FileLock, Timeout

from ....agent.errors import BadInputError
from ....robot.ev3dev.layout import ERROR_FILE
from ....robot.run_folder import (
    FORGOTTEN,
    LOG_FILE,
    SETTINGS_FILE,
    RunWriter,
    write_atomically,
    write_json,
)
from ...progress import say
from ...runs.folder import LOCK_FILE, RUNS, add_to_history, known_folders, new_folder, open_run
from ...runs.log_rows import read_rows, ready_to_append
from ...runs.record import RunRecord, SavedWeights, Stretch
from ...runs.run import CODE_FOLDER, Run
from .card import CardStretch, stretches_on_card, weights_in
from .history import Match
from .shell import Shell


@dataclass
class Fetched:
    """`brought` holds each run that is new or has grown."""

    brought: dict[Path, Run] = field(default_factory=dict)
    already_here: set[Path] = field(default_factory=set)
    damaged: list[str] = field(default_factory=list)


def catch_up(shell: Shell, run: Run) -> Run:
    """The run, with whatever the brick added to it. The caller holds its lock."""
    before = run.saved.steps
    for part in stretches_on_card(shell, f"*-{run.record.id}")[0]:
        if (found := Match(part, run)).continues:
            run = _extend(found)
    if run.saved.steps > before:
        say(f"The brick had gone on from step {before} to {run.saved.steps}, so that is kept.")
    return run


def fetch(shell: Shell) -> Fetched:
    parts, damaged = stretches_on_card(shell)
    fetched, at_home = Fetched(damaged=damaged), _runs_at_home()
    for part in parts:
        copies = at_home[part.record.id]
        run, is_news = _bring(part, copies.values())
        copies[run.folder] = run
        if is_news:
            fetched.brought[run.folder] = run
            add_to_history(run.folder, run.stretch.mode)
        else:
            fetched.already_here.add(run.folder)
    fetched.already_here -= fetched.brought.keys()
    return fetched


def _bring(part: CardStretch, copies: Iterable[Run]) -> tuple[Run, bool]:
    """The run that now holds this stretch, and whether it had to be written."""
    matches = [Match(part, run) for run in copies]
    for found in matches:
        if found.holds:
            return found.run, False
    for found in matches:
        if found.continues:
            # If it is locked, another command is receiving this very stretch.
            with suppress(Timeout), FileLock(found.run.folder / LOCK_FILE, blocking=False):
                if (found := Match(part, open_run(found.run.folder))).continues:
                    return _extend(found), True
            return found.run, False
    return _new_run(part, max(matches, key=lambda found: found.shared_steps, default=None)), True


def _extend(found: Match) -> Run:
    run = found.run
    ready_to_append(run.folder / LOG_FILE, run.columns)
    rows = (row for number, row in found.part.rows.items() if number > found.logged_steps)
    return _write(found.part, run.folder, found.stretches, rows, run.saved.steps)


def _new_run(part: CardStretch, relative: Match | None) -> Run:
    """It begins with a copy of any steps that it shares with a run at home."""
    folder = new_folder(None, part.record.stretches[-1].mode)
    if relative is None:
        return _write(part, folder, part.record.stretches, part.rows.values())
    run, last = relative.run, relative.shared_steps
    if (run.folder / CODE_FOLDER).is_dir():
        shutil.copytree(run.folder / CODE_FOLDER, folder / CODE_FOLDER)
    forgotten = (saved for saved in _forgotten_in(run.folder) if saved.steps < last)
    for number, saved in enumerate(forgotten, 1):
        write_json(str(folder / f"{FORGOTTEN}{number}.json"), saved.plain())
    logged = read_rows(run.folder / LOG_FILE, run.columns)
    shared = takewhile(lambda row: run.columns.step(row).number <= last, logged)
    return _write(part, folder, relative.stretches, [*shared, *part.rows.values()])


def _write(
    part: CardStretch, folder: Path, stretches: list[Stretch], rows: Iterable[str], saved: int = -1
) -> Run:
    """The folder has the weights of step `saved` already."""
    for name, content in part.own_files():
        if not (path := folder / CODE_FOLDER / name).exists():  # the card's may be cut short
            write_atomically(str(path), content)
    failure = part.files.get(ERROR_FILE, b"").decode(errors="replace") or stretches[-1].failure
    last = stretches[-1].model_copy(update={"failure": failure})
    record = RunRecord(id=part.record.id, stretches=[*stretches[:-1], last])
    write_json(str(folder / SETTINGS_FILE), record.plain())
    kept = _forgotten_in(folder)
    with RunWriter(str(folder), last.columns()) as writer:
        for forgotten in weights_in(part.files, FORGOTTEN):
            if forgotten not in kept:
                writer.on_forget(forgotten.plain())
        for row in rows:
            writer.on_row(row)
        if part.saved.steps > saved:
            writer.on_save(part.saved.plain())
    return open_run(folder)


def _forgotten_in(folder: Path) -> list[SavedWeights]:
    files = {path.name: path.read_bytes() for path in folder.glob(f"{FORGOTTEN}*")}
    return list(weights_in(files, FORGOTTEN))


def _runs_at_home() -> defaultdict[str, dict[Path, Run]]:
    """By id, then by folder."""
    runs: defaultdict[str, dict[Path, Run]] = defaultdict(dict)
    folders = [*sorted(RUNS.glob("*/")), *known_folders()]
    for folder in {folder.resolve(): folder for folder in folders if folder.is_dir()}.values():
        with suppress(BadInputError):  # a damaged run comes home again, into a new folder
            run = open_run(folder)
            run.read_log(("time",))
            runs[run.record.id][run.folder] = run
    return runs
