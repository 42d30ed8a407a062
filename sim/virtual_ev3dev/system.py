"""The virtual brick's operating system, which runs in namespaces of its own (see brick.py).

It mounts the card and sysfs, answers on loopback with sshd, and obeys the process that started
it. When that process ends, so does this one, and with it every mount and program on the brick.
"""

import errno
import os
import shutil
import signal
import socket
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Thread

from .drivers import refusal
from .hardware import Hardware
from .image import ROBOT_ID, Image
from .sysfs import Sysfs

# Room for the longest run. Only what is used takes memory.
CARD_MEGABYTES = 400
# Passes on sshd's greeting, and the rest $0 seconds later.
SLOW_LOGIN = '"$@" | { read -r greeting; echo "$greeting"; sleep "$0"; exec cat; }'


def _mount(*arguments: str | Path) -> None:
    subprocess.run(["mount", *arguments], check=True)


class System:
    def __init__(self, image: Image) -> None:
        self._image = image
        self._sessions: list[subprocess.Popen[bytes]] = []
        _mount("-t", "tmpfs", "-o", f"size={CARD_MEGABYTES}m", "card", image.card)
        _mount("--bind", image.folder / "passwd", "/etc/passwd")
        socket.sethostname("ev3dev")
        self._login_seconds = 0.0
        self.listener = socket.create_server(("127.0.0.1", 0))
        Thread(target=self._answer, daemon=True).start()

    def _answer(self) -> None:
        # One more namespace makes sshd the unprivileged user robot, whoever started the brick.
        as_robot = ["unshare", f"--map-user={ROBOT_ID}", f"--map-group={ROBOT_ID}"]
        while True:
            with self.listener.accept()[0] as caller:
                caller.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                command = [*as_robot, *self._image.sshd_command()]
                if self._login_seconds:
                    command = ["sh", "-c", SLOW_LOGIN, str(self._login_seconds), *command]
                line = caller.fileno()
                session = subprocess.Popen(command, stdin=line, stdout=line, process_group=0)
                self._sessions.append(session)

    def slow_down_logins(self, seconds: float) -> None:
        """A real brick is silent for seconds while it works out the key exchange."""
        self._login_seconds = seconds

    def logins(self) -> int:
        return len(self._sessions)

    def signal_link(self, number: int) -> None:
        """SIGSTOP freezes the open SSH connections, SIGCONT thaws them and SIGKILL cuts them."""
        for session in self._sessions:
            if session.poll() is None:
                os.killpg(session.pid, number)

    def program(self) -> int | None:
        """The process id, on the brick, of the program that brickrun has started."""
        with suppress(OSError, ValueError):
            program = int((self._image.folder / "program").read_text())
            os.kill(program, 0)
            return program
        return None

    def signal_program(self, number: int) -> None:
        if program := self.program():
            os.killpg(program, number)

    def press_back(self) -> None:
        self.signal_program(signal.SIGKILL)

    def kill_program_and_brickrun(self) -> None:
        """Then nothing but the drivers' own timers can stop the wheels."""
        if program := self.program():
            brickrun = Path(f"/proc/{program}/stat").read_text().rpartition(")")[2].split()[1]
            os.kill(int(brickrun), signal.SIGKILL)
            os.kill(program, signal.SIGKILL)

    def fill_card(self) -> None:
        self._remount_card(lambda: f"size={shutil.disk_usage(self._image.card).used}")

    def make_card_read_only(self) -> None:
        self._remount_card(lambda: "ro")

    def _remount_card(self, option: Callable[[], str]) -> None:
        for _ in range(100):  # refused while a program is in the middle of a write
            with suppress(subprocess.CalledProcessError):
                options = ("--options-mode=ignore", "-o", f"remount,{option()}")
                return _mount(*options, self._image.card)
        raise refusal(errno.EBUSY)


def obey(owner: Connection, hardware: Hardware, system: System, image: Image) -> None:
    try:
        owner.send(system.listener.getsockname()[1])
        while True:
            part, method, args, keywords = owner.recv()
            try:
                with hardware.present():
                    parts = {"system": system, "hardware": hardware, "chassis": hardware.chassis}
                    result = getattr(parts[part], method)(*args, **keywords)
            except Exception as error:
                result = error
            owner.send(result)
    finally:
        # The owner may have been killed, so its files are removed from here.
        subprocess.run(["umount", "--lazy", image.card, "/etc/passwd"])
        shutil.rmtree(image.folder, ignore_errors=True)
        os._exit(0)


def main() -> None:
    owner = Connection(int(sys.argv[1]))
    image, *setup = owner.recv()
    hardware = Hardware(*setup)
    obeying = Thread(target=obey, args=(owner, hardware, System(image), image), daemon=True)
    Sysfs(hardware, obeying.start).serve("/sys/class")


if __name__ == "__main__":
    main()
