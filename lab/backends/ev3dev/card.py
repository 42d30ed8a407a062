"""Reads the stretches that are kept on a brick's card, in any format and whatever the damage."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from pydantic_core import to_json

from ....agent.errors import BadInputError
from ....robot.ev3dev.layout import FOLDER, MIGRATED_FILE, OWN, RUNS
from ....robot.run_folder import (
    FORMAT,
    LOG_FILE,
    PREVIOUS_WEIGHTS_FILE,
    SETTINGS_FILE,
    WEIGHTS_FILE,
    run_number,
)
from ...runs.log_rows import whole_rows
from ...runs.migration import record_on_card, upgraded
from ...runs.record import RunRecord, SavedWeights
from . import transfer
from .shell import Shell

FOLDER_NAME = re.compile(r"[0-9]+-[a-z]+-[0-9a-f]{32}")
OWN_FILE = re.compile(r"[0-9a-f]{12}-[\w/-]*\.py")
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
    files: dict[str, bytes]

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

    def own_files(self) -> Iterator[tuple[str, bytes]]:
        """The students' files that the record names, and those beside them, as a run keeps them."""
        named = (name for one in self.record.stretches for name in (one.code, one.task_code))
        hashes = " ".join({name.partition("-")[0] for name in named if name})
        for digest, files in (transfer.download(self.shell, hashes, OWN) if hashes else {}).items():
            for path, content in files.items():
                if OWN_FILE.fullmatch(name := f"{digest}-{path}"):
                    yield name, content


def stretches_on_card(shell: Shell, pattern: str = "*") -> tuple[list[CardStretch], list[str]]:
    """The whole ones, oldest first, and the names of the damaged ones."""
    folders, whole, damaged = transfer.download(shell, f"--exclude={LOG_FILE} -- {pattern}"), [], []
    for name in sorted(filter(FOLDER_NAME.fullmatch, folders), key=run_number):
        files = folders[name]
        try:
            record = record_on_card(files, name)
            saved = [*weights_in(files, WEIGHTS_FILE), *weights_in(files, PREVIOUS_WEIGHTS_FILE)][0]
        except DAMAGE:
            if WEIGHTS_FILE in files:  # or else it never started
                damaged.append(name)
            continue
        whole.append(CardStretch(shell, name, record, saved, files))
    return whole, damaged


def weights_in(files: dict[str, bytes], prefix: str) -> Iterator[SavedWeights]:
    """Those that are whole, in the order of their numbers."""
    for name in sorted(files, key=lambda name: (len(name), name)):
        if name.startswith(prefix) and name.endswith(".json"):
            with suppress(*DAMAGE):
                yield upgraded(SavedWeights, dict(json.loads(files[name])), name)


def migrated_files(shell: Shell) -> dict[str, bytes]:
    """What the brick's menu needs to use an older release's runs, whose own files stay."""
    names = " ".join(filter(FOLDER_NAME.fullmatch, shell.run(NOT_MIGRATED)))
    return {
        f"{RUNS}/{part.name}/{MIGRATED_FILE}": to_json({"record": part.record, "saved": part.saved})
        for part in (stretches_on_card(shell, names)[0] if names else [])
    }
