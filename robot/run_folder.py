"""Writes a run so that a crash or a full disk at any moment leaves the last good weights."""

import json
import os
import threading
import time
from collections import deque
from errno import EDQUOT, ENOSPC

from ..agent.errors import LightseekerError
from .watcher import Watcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, Self

    from ..agent.base import Learner
    from ..tasks import Step
    from .record import Columns

FORMAT = 3
SETTINGS_FILE = "settings.json"
WEIGHTS_FILE = "weights.json"
PREVIOUS_WEIGHTS_FILE = "weights.previous.json"
# Followed by a number: what the learner knew before each Forget.
FORGOTTEN = "weights.forgotten-"
LOG_FILE = "steps.csv"
SECONDS_BETWEEN_WRITES = 1.0
# Windows cannot replace a file that another program has open, such as a virus scanner.
SECONDS_TO_WAIT_FOR_A_FILE = 10
# Not indented: that would take the brick a quarter of its time.
_PLAIN_JSON = json.JSONEncoder(sort_keys=True, allow_nan=False, check_circular=False)


class StorageError(LightseekerError):
    def __init__(self, path: str, cause: OSError) -> None:
        self.may_be_in_use = isinstance(cause, PermissionError)
        advice = "Choose another folder"
        if self.may_be_in_use:
            advice = "Close any program that has it open, or choose another folder"
        elif cause.errno in (ENOSPC, EDQUOT):
            advice = "Free some space, or choose another folder"
        super().__init__(
            "Cannot write to {}: {}. {}. What was saved before is intact.".format(
                path, cause.strerror, advice
            )
        )


def snapshot(name: str, learner: "Learner", steps: int) -> "dict[str, Any]":
    """The content of `weights.json`."""
    state = learner.state()
    weights = state.pop("weights", None) or [list(row) for row in learner.weights]
    return {"format": FORMAT, "learner": name, "steps": steps, "weights": weights, "state": state}


def encoded(saved: "dict[str, Any]") -> bytes:
    return _PLAIN_JSON.encode(saved).encode("ascii")


def restore(learner: "Learner", saved: "dict[str, Any]") -> None:
    learner.restore(dict(saved["state"], weights=saved["weights"]))


def write_atomically(path: str, content: "bytes | Iterable[bytes]") -> None:
    partial, folder = path + ".part", os.path.dirname(path) or "."
    try:
        if not os.path.isdir(folder):  # quicker than `makedirs` alone
            os.makedirs(folder, exist_ok=True)
        with open(partial, "wb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
            file.flush()
            os.fsync(file.fileno())
        _when_free(lambda: os.replace(partial, path))
    except OSError as error:
        if os.access(partial, os.W_OK):
            os.remove(partial)
        raise StorageError(path, error) from error


def _when_free(access: "Callable[[], Any]") -> "Any":
    deadline = time.monotonic() + SECONDS_TO_WAIT_FOR_A_FILE
    while time.monotonic() < deadline:
        try:
            return access()
        except PermissionError:
            time.sleep(0.05)
    return access()


def write_json(path: str, content: "dict[str, Any]") -> None:
    text = json.dumps(content, indent=1, sort_keys=True, allow_nan=False)
    write_atomically(path, text.encode("ascii") + b"\n")


def new_run_folder(parent: str, label: str) -> str:
    """Make the next numbered folder. Numbers, because a brick's date cannot be trusted."""
    try:
        os.makedirs(parent, exist_ok=True)
        while True:
            number = max([0] + [run_number(name) for name in os.listdir(parent)]) + 1
            folder = os.path.join(parent, "{:03d}-{}".format(number, label))
            try:
                os.mkdir(folder)
            except FileExistsError:  # another run took this number a moment ago
                continue
            return folder
    except OSError as error:
        raise StorageError(parent, error) from error


def run_number(name: str) -> int:
    digits = name.partition("-")[0]
    return int(digits) if digits.isdecimal() else 0


class RunWriter(Watcher):
    """Appends the log and replaces the weights from its own thread, since memory cards stall.

    Entering proves that the folder is writable. A later failure ends the run at its next step,
    except that a file which another program holds open is tried again until the end.
    """

    def __init__(self, folder: str, columns: "Columns") -> None:
        self.folder = folder
        names = LOG_FILE, WEIGHTS_FILE, PREVIOUS_WEIGHTS_FILE
        self._log, self._weights, self._spare = (os.path.join(folder, name) for name in names)
        self._columns = columns
        self._rows = []  # type: list[str]
        self._forgotten = deque()  # type: deque[dict[str, Any]]
        self._saved = None  # type: dict[str, Any] | None
        self._written = None  # type: dict[str, Any] | None
        self._previous = b""
        self._failed_at = None  # type: int | None
        self._failure = None  # type: StorageError | None
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._keep_writing, daemon=True)

    def __enter__(self) -> "Self":
        self._write_log()
        self._thread.start()
        return self

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        self._closing.set()
        self._thread.join()
        self._write(last=True)
        if self._failure and error is None:
            raise self._failure

    def on_step(self, step: "Step") -> None:
        self.on_row(self._columns.row(step))

    def on_row(self, row: str) -> None:
        self._rows.append(row)
        if self._failure:
            raise self._failure

    def on_save(self, saved: "dict[str, Any]") -> None:
        self._saved = saved

    def on_forget(self, saved: "dict[str, Any]") -> None:
        self._forgotten.append(saved)

    def encode(self, saved: "dict[str, Any]") -> bytes:
        return encoded(saved)

    def _keep_writing(self) -> None:
        while not self._closing.wait(SECONDS_BETWEEN_WRITES):
            self._write(last=False)

    def _write(self, last: bool) -> None:
        # The weights matter most, so they go first and a failing log does not hold them up.
        for write in (self._write_forgotten, self._write_weights, self._write_log):
            try:
                write()
            except StorageError as error:
                if last or not error.may_be_in_use:
                    self._failure = self._failure or error

    def _write_forgotten(self) -> None:
        while self._forgotten:
            count = sum(name.startswith(FORGOTTEN) for name in os.listdir(self.folder))
            name = "{}{}.json".format(FORGOTTEN, count + 1)
            write_json(os.path.join(self.folder, name), self._forgotten[0])
            self._forgotten.popleft()

    def _write_weights(self) -> None:
        saved = self._saved
        if saved is None or saved is self._written:
            return
        content = self.encode(saved) + b"\n"
        write_atomically(self._weights, content)
        previous, self._previous, self._written = self._previous, content, saved
        write_atomically(self._spare, previous or content)

    def _write_log(self) -> None:
        path, count = self._log, len(self._rows)
        text = "".join(self._rows[:count])
        try:
            with _when_free(lambda: open(path, "ab")) as file:
                if self._failed_at is not None:  # that write may have left half a row
                    file.truncate(file.seek(self._failed_at))
                self._failed_at = file.tell()
                file.write((text if file.tell() else self._columns.header + text).encode())
        except OSError as error:
            raise StorageError(path, error) from error
        self._failed_at = None
        del self._rows[:count]
