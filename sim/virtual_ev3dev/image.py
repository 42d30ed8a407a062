"""The files of one virtual brick, in a scratch folder: its keys, its sshd and its programs."""

import os
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from ...agent.errors import LightseekerError

ROBOT_ID = 1000
# The Debian package of each program.
PROGRAMS = {
    "ssh": "openssh-client",
    "ssh-keygen": "openssh-client",
    "sshd": "openssh-server",
    "fusermount3": "fuse3",
    "unshare": "util-linux",
    "mount": "mount",
}


def _which(program: str) -> str | None:
    return shutil.which(program) or shutil.which(program, path="/usr/sbin:/sbin")


def check_computer() -> None:
    """Name everything that the virtual brick lacks here."""
    if sys.platform != "linux":
        raise LightseekerError(
            "The virtual ev3dev brick needs Linux. Use --robot sim or virtual:serial."
        )
    lacks = []
    if packages := sorted({package for name, package in PROGRAMS.items() if not _which(name)}):
        lacks.append(f"system packages (sudo apt install {' '.join(packages)})")
    if not (find_spec("mfusepy") and find_spec("ev3dev2")):
        lacks.append('Python packages (in your copy: uv tool install ".[fit,gym,virtual]")')
    if not os.access("/dev/fuse", os.R_OK | os.W_OK):
        lacks.append("access to /dev/fuse (sudo modprobe fuse; a container must pass it in)")
    if _which("unshare") and subprocess.call(["unshare", "-rm", "true"], stderr=subprocess.DEVNULL):
        lacks.append("user namespaces, which this system forbids (`unshare -rm true` fails)")
    if lacks:
        raise LightseekerError(f"The virtual ev3dev brick needs {' and '.join(lacks)}.")


class Image:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.card = folder / "card"  # the home of the user robot, as the brick sees it

    def flash(self, python: Path) -> None:
        for name in ("card", "bin"):
            (self.folder / name).mkdir()
        (self.folder / "bin" / "python3").symlink_to(python)
        brickrun = shlex.join([sys.executable, "-IS", str(Path(__file__).with_name("brickrun.py"))])
        self._write_program("brickrun", f'exec {brickrun} "$@"')
        self._write_program("setfont", 'echo "$1" >"$VIRTUAL_BRICK/font"')
        library = find_spec("ev3dev2")
        assert library
        shutil.copytree(
            Path(str(library.origin)).parent,
            self.folder / "lib" / "ev3dev2",
            ignore=shutil.ignore_patterns("__pycache__"),
        )
        self.new_key("host_key")
        self.new_key("user_key")
        self._write("known_hosts", "virtual-ev3dev " + (self.folder / "host_key.pub").read_text())
        self._write_sshd_config()

    def new_key(self, name: str) -> None:
        (self.folder / name).unlink(missing_ok=True)
        keygen = ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", str(self.folder / name)]
        subprocess.run(keygen, check=True, stdin=subprocess.DEVNULL)

    def _write_sshd_config(self) -> None:
        """There is no password, since other users of this computer can reach the port."""
        self._write(
            "passwd",
            "root:*:0:0::/:/bin/false",
            "sshd:*:100:100::/:/bin/false",
            f"robot:*:{ROBOT_ID}:{ROBOT_ID}::{self.card}:/bin/sh",
        )
        environment = {
            "PATH": f"{self.folder}/bin:/usr/bin:/bin",
            "PYTHONPATH": f"{self.folder}/lib",
            "LC_ALL": "C",
            "VIRTUAL_BRICK": self.folder,
        }
        self._write(
            "sshd_config",
            f'HostKey "{self.folder}/host_key"',
            f'AuthorizedKeysFile "{self.folder}/user_key.pub"',
            "PasswordAuthentication no",
            "KbdInteractiveAuthentication no",
            "AllowUsers robot",
            "DisableForwarding yes",
            "StrictModes no",  # the folder is private, but lies in a shared one
            "SetEnv " + " ".join(f'"{name}={value}"' for name, value in environment.items()),
        )

    def write_ssh_config(self, port: int) -> None:
        """With this as its only configuration, ssh opens none of the user's own files."""
        self._write(
            "ssh_config",
            f"Port {port}",
            "HostKeyAlias virtual-ev3dev",
            f'UserKnownHostsFile "{self.folder}/known_hosts"',
            "GlobalKnownHostsFile /dev/null",
            f'IdentityFile "{self.folder}/user_key"',
            "IdentitiesOnly yes",
            "IdentityAgent none",
        )

    def sshd_command(self) -> list[str]:
        config, log = self.folder / "sshd_config", self.folder / "sshd.log"
        return [str(_which("sshd")), "-i", "-f", str(config), "-E", str(log)]

    def _write_program(self, name: str, script: str) -> None:
        self._write(f"bin/{name}", "#!/bin/sh", script)
        (self.folder / "bin" / name).chmod(0o755)

    def _write(self, name: str, *lines: str) -> None:
        (self.folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
