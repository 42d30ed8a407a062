"""Reads the stretches that are kept on a brick's card, in any format and whatever the damage."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from pydantic_core import to_json

from ....agent.errors import BadInputError
from ....robot.ev3dev.layout import ERROR_FILE, FOLDER, MIGRATED_FILE, OWN, RUNS
from ....robot.run_folder import (
    FORGOTTEN,
    FORMAT,
    LOG_FILE,
    PREVIOUS_WEIGHTS_FILE,
    SETTINGS_FILE,
    WEIGHTS_FILE,
    run_number,
)
from ...learners import Code
from ...runs.log_rows import whole_rows
from ...runs.migration import record_on_card, saved_from
from ...runs.record import RunRecord, SavedWeights
from . import transfer
from .shell import Shell

FOLDER_NAME = re.compile(r"[0-9]+-[a-z]+-[0-9a-f]{32}")
DAMAGE = (BadInputError, ValueError, LookupError, TypeError)
NOT_MIGRATED = f"""cd {FOLDER}/{RUNS} && for run in *; do
  [ -s $run/{MIGRATED_FILE} ] || grep -qs '"format": {FORMAT}' $run/{SETTINGS_FILE} || echo $run
done"""


@dataclass
class CardStretch:
    """One whole folder on the card. Its log is slow to download, so that waits until needed."""

    shell: Shell
    name: str
    record: RunRecord
    saved: SavedWeights
    forgotten: list[SavedWeights]
    ending: str  # why it ended early, if it did

    @cached_property
    def rows(self) -> dict[int, str]:
        """By step, up to any damage, such as the zeros that a power cut leaves."""
        log = transfer.download(self.shell, f"{self.name}/{LOG_FILE}").get(self.name, {})
        lines = log.get(LOG_FILE, b"").decode(errors="replace").splitlines(True)
        columns, rows = self.record.stretches[-1].columns(), {}
        with suppress(*DAMAGE):
            for row in whole_rows(lines, columns, LOG_FILE):
                rows[columns.step(row).number] = row
        return rows

    def own_files(self) -> dict[str, str]:
        """The students' files that the record names and the card has whole, as a run keeps them."""
        names = {
            name for one in self.record.stretches for name in (one.code, one.task_code) if name
        }
        hashes = " ".join(sorted({name.partition("-")[0] for name in names}))
        folders = transfer.download(self.shell, hashes, OWN) if hashes else {}
        found: dict[str, str] = {}
        for name in names:
            digest, _, path = name.partition("-")
            code = _code(path, folders.get(digest, {}))
            found |= code.files() if code.file_name == name else {}  # else it was cut short
        return found


def _code(path: str, files: dict[str, bytes]) -> Code:
    """The file at this path, and any that share a folder of its own with it."""
    stem = path.partition("/")[0].removesuffix(".py")
    beside = tuple(
        (match[1], files[name].decode(errors="replace"))
        for name in sorted(files.keys() - {path})
        if "/" in path and (match := re.fullmatch(rf"{stem}/(\w[\w/]*\.py)", name))
    )
    return Code(stem, files.get(path, b"").decode(errors="replace"), beside)


def stretches_on_card(shell: Shell, pattern: str = "*") -> tuple[list[CardStretch], list[str]]:
    """The whole ones, oldest first, and the names of the damaged ones."""
    folders, whole, damaged = transfer.download(shell, f"--exclude={LOG_FILE} -- {pattern}"), [], []
    for name in sorted(filter(FOLDER_NAME.fullmatch, folders), key=run_number):
        files = folders[name]
        try:
            record = record_on_card(files, name)
            saved = [*_weights(files, WEIGHTS_FILE), *_weights(files, PREVIOUS_WEIGHTS_FILE)][0]
        except DAMAGE:
            if WEIGHTS_FILE in files:  # or else it never started
                damaged.append(name)
            continue
        ending = files.get(ERROR_FILE, b"").decode(errors="replace")
        whole.append(CardStretch(shell, name, record, saved, [*_weights(files, FORGOTTEN)], ending))
    return whole, damaged


def _weights(files: dict[str, bytes], prefix: str) -> Iterator[SavedWeights]:
    for name in sorted(files, key=lambda name: (len(name), name)):
        if name.startswith(prefix) and name.endswith(".json"):
            with suppress(*DAMAGE):
                yield saved_from(dict(json.loads(files[name])), name)


def migrated_files(shell: Shell) -> dict[str, bytes]:
    """What the brick's menu needs to use an older release's runs, whose own files stay."""
    names = " ".join(filter(FOLDER_NAME.fullmatch, shell.run(NOT_MIGRATED)))
    return {
        f"{RUNS}/{part.name}/{MIGRATED_FILE}": to_json({"record": part.record, "saved": part.saved})
        for part in (stretches_on_card(shell, names)[0] if names else [])
    }
