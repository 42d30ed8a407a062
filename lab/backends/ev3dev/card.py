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
    """One folder on the card. Its log is downloaded only when it is needed, since that is slow."""

    shell: Shell
    name: str
    files: dict[str, bytes]

    @cached_property
    def record(self) -> RunRecord | None:
        with suppress(*DAMAGE):
            return record_on_card(self.files, self.name)
        return None

    @cached_property
    def saved(self) -> SavedWeights | None:
        return next(self._weights([WEIGHTS_FILE, PREVIOUS_WEIGHTS_FILE]), None)

    @property
    def never_started(self) -> bool:
        """As when Back was pressed during the countdown."""
        return WEIGHTS_FILE not in self.files

    @property
    def forgotten(self) -> list[SavedWeights]:
        names = [name for name in self.files if name.startswith(FORGOTTEN)]
        return list(self._weights(sorted(names, key=lambda name: (len(name), name))))

    @property
    def ending(self) -> str:
        """Why it ended early, if it did."""
        return self.files.get(ERROR_FILE, b"").decode(errors="replace")

    @cached_property
    def rows(self) -> dict[int, str]:
        """By step, up to any damage, such as the zeros that a power cut leaves."""
        assert self.record
        log = transfer.download(self.shell, f"{self.name}/{LOG_FILE}").get(self.name, {})
        lines = log.get(LOG_FILE, b"").decode(errors="replace").splitlines(True)
        columns, rows = self.record.stretches[-1].columns(), {}
        with suppress(*DAMAGE):
            for row in whole_rows(lines, columns, LOG_FILE):
                rows[columns.step(row).number] = row
        return rows

    def own_files(self) -> dict[str, str]:
        """The students' files that the record names and the card has whole, as a run keeps them."""
        assert self.record
        names = {
            name for one in self.record.stretches for name in (one.code, one.task_code) if name
        }
        hashes = " ".join(sorted({name.partition("-")[0] for name in names}))
        folders = transfer.download(self.shell, hashes, OWN) if hashes else {}
        found = {}
        for name in names:
            digest, _, path = name.partition("-")
            code = _code(path, folders.get(digest, {}))
            found |= code.files() if code.file_name == name else {}  # else it was cut short
        return found

    def _weights(self, names: list[str]) -> Iterator[SavedWeights]:
        for name in names:
            with suppress(*DAMAGE):
                yield saved_from(dict(json.loads(self.files[name])), name)


def _code(path: str, files: dict[str, bytes]) -> Code:
    """The file at this path, and any that share a folder of its own with it."""
    stem = path.partition("/")[0].removesuffix(".py")
    beside = tuple(
        (match[1], files[name].decode(errors="replace"))
        for name in sorted(files.keys() - {path})
        if "/" in path and (match := re.fullmatch(rf"{stem}/(\w[\w/]*\.py)", name))
    )
    return Code(stem, files.get(path, b"").decode(errors="replace"), beside)


def stretches_on_card(shell: Shell, pattern: str = "*") -> list[CardStretch]:
    """Oldest first."""
    folders = transfer.download(shell, f"--exclude={LOG_FILE} -- {pattern}")
    names = sorted(filter(FOLDER_NAME.fullmatch, folders), key=run_number)
    return [CardStretch(shell, name, folders[name]) for name in names]


def migrated_files(shell: Shell) -> dict[str, bytes]:
    """What the brick's menu needs to use an older release's runs, whose own files stay."""
    names = " ".join(filter(FOLDER_NAME.fullmatch, shell.run(NOT_MIGRATED)))
    return {
        f"{RUNS}/{part.name}/{MIGRATED_FILE}": to_json({"record": part.record, "saved": part.saved})
        for part in (stretches_on_card(shell, names) if names else [])
    }
