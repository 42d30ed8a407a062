"""Starts a virtual ev3dev brick, and lets its owner look inside it and break things."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from multiprocessing import Pipe
from pathlib import Path
from threading import Lock
from typing import Any, Self

from ...agent.errors import LightseekerError
from ...robot.config.wiring import Wiring
from ..room import Room
from .image import Image, check_computer
from .python35 import brick_python

# Mounts and processes in there are invisible outside, need no root, and end with the brick.
NAMESPACES = ["unshare", "--map-root-user", "--mount", "--uts", "--pid", "--mount-proc"]
# The first process of a namespace inherits its orphans, and a waiting shell clears them away.
FIRST_PROCESS = ["sh", "-c", '"$@"; exit', "brick"]


class Remote:
    """Calls the methods of an object in the brick's process."""

    def __init__(self, call: Callable[..., Any], room: Room) -> None:
        self._call, self.room = call, room

    def __getattr__(self, method: str) -> Any:
        return partial(self._call, method)


class VirtualBrick:
    """`chassis`, `hardware` and `system` have the methods of `Chassis`, `Hardware` and `System`."""

    address = "ssh://robot@127.0.0.1"

    def __init__(
        self, room: Room, seed: int = 0, wiring: Wiring | None = None, real_time: bool = True
    ) -> None:
        check_computer()
        self.room, self.python35 = room, brick_python()
        self.chassis, self.hardware, self.system = (
            Remote(partial(self._call, part), room) for part in ("chassis", "hardware", "system")
        )
        self._setup = room, seed, wiring, real_time
        self._lock = Lock()

    def __enter__(self) -> Self:
        self.image = Image(Path(tempfile.mkdtemp(prefix="lightseeker-brick-")))
        self._pipe, far_end = Pipe()
        system = [sys.executable, "-P", "-m", f"{__package__}.system", str(far_end.fileno())]
        with far_end, open(self.image.folder / "boot.log", "wb") as log:
            self._process = subprocess.Popen(
                [*NAMESPACES, "--kill-child", *FIRST_PROCESS, *system],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[far_end.fileno()],
                start_new_session=True,  # Ctrl-C is for the run, which then ends in good order
            )
        try:
            self.image.flash(self.python35 or Path(sys.executable).resolve())
            self._pipe.send((self.image, *self._setup))
            self.image.write_ssh_config(self._pipe.recv())
        except BaseException as error:
            said = (self.image.folder / "boot.log").read_text(errors="replace").splitlines()
            self.__exit__()
            if not isinstance(error, EOFError | ConnectionError):
                raise
            raise LightseekerError(
                f"The virtual ev3dev brick did not start: {' '.join(said[-1:])}\nIt needs FUSE and "
                "user namespaces (try `unshare -rm true`), which containers and some systems "
                "forbid. --robot sim and virtual:serial need neither."
            ) from error
        return self

    def __exit__(self, *_: object) -> None:
        self._pipe.close()
        self._process.wait()
        shutil.rmtree(self.image.folder, ignore_errors=True)

    @property
    def ssh_options(self) -> list[str]:
        return ["-F", str(self.image.folder / "ssh_config")]

    def path(self, inside: Path | str) -> Path:
        """Where this process finds a file of the brick, such as /sys/class or `image.card`."""
        return Path(f"/proc/{self._process.pid}/root{inside}")

    def _call(self, part: str, method: str, *args: object, **keywords: object) -> Any:
        with self._lock:
            try:
                self._pipe.send((part, method, args, keywords))
                result = self._pipe.recv()
            except (EOFError, ConnectionError) as error:
                raise LightseekerError("The virtual brick was killed. Start again.") from error
        if isinstance(result, Exception):
            raise result
        return result
