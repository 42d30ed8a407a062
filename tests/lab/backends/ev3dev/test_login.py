"""Reaching a brick. Every address here is on loopback, or is given to a stand-in for ssh."""

import fcntl
import os
import socket
import subprocess
import sys
import termios
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lightseeker.agent.errors import BadInputError
from lightseeker.lab.backends.ev3dev import shell
from lightseeker.lab.backends.ev3dev.address import Address
from lightseeker.lab.backends.ev3dev.advice import login_advice

# SHA-512 crypt of "classroom".
PASSWORD_HASH = (
    "$6$lightseeker$"
    "ilNUnNyS8r.d07IavltO.mOJhJ2TIifzSj0sXEECPGilTEBTEesSp8EHnvf/Fqa.TdbUppxrCHJmcGSVo763p."
)


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("ssh://robot@brick.test", "-l robot -- brick.test"),
        ("SSH://my_alias/", "-- my_alias"),
        ("ssh://robot@10.0.0.2:2222", "-l robot -p 2222 -- 10.0.0.2"),
        ("ssh://robot@[fe80::1%usb0]", "-l robot -- fe80::1%usb0"),
    ],
)
def test_addresses(text, arguments):
    assert Address.parse(text).arguments() == arguments.split()


@pytest.mark.parametrize(
    "text", ["ssh://-v", "ssh://-v@a", "ssh://a@b;c", "ssh://a b", "ssh://a:0", "ssh:", "ssh://a/b"]
)
def test_bad_addresses_start_nothing(cli, fake_ssh, text):
    fake_ssh("touch started")
    assert "ssh://USER@HOST" in cli("learn", "--robot", text).err
    assert not Path("started").exists()


def test_a_password_in_the_address_is_neither_shown_nor_saved(cli, fake_ssh):
    fake_ssh("exit 255")
    result = cli("learn", "--robot", "ssh://robot:hunter2@127.0.0.1")
    assert "Leave the password out" in result.err
    assert "hunter2" not in result.err
    assert not list(Path().glob("runs/*/"))


@given(st.text("ab1-@:[]%./ \n'$", max_size=12))
def test_no_part_of_an_address_can_be_an_option(text):
    try:
        address = Address.parse("ssh://" + text)
    except BadInputError:
        return
    for part in (address.host, address.user or "robot"):
        assert not part.startswith("-")
        assert not set(part) & set(" \n'$")


def test_an_unknown_name_points_to_the_address_on_the_screen(cli, fake_ssh):
    fake_ssh('echo "$@" >arguments; echo "ssh: Could not resolve hostname x" >&2; exit 255')
    result = cli("learn", "--robot", "ssh://robot@brick.test")
    assert result.status == 1
    assert "IP address at the top of the brick's screen" in result.err
    arguments = Path("arguments").read_text()
    assert "BatchMode=yes" in arguments
    assert "ConnectTimeout" not in arguments  # which Windows waits out every time
    assert "HostKey" not in arguments
    assert "KnownHosts" not in arguments
    assert not list(Path().glob("runs/*/"))


def test_the_laptops_side_loads_nothing_that_only_a_brick_has():
    """Windows has no `select.PIPE_BUF` or `os.pread`, and ev3dev2 is optional."""
    script = "import sys, lightseeker.lab.backends.ev3dev.ssh; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"ev3dev2", "lightseeker.robot.ev3dev.channel"}.intersection(modules)


def test_without_ssh_the_message_says_how_to_get_it(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "OpenSSH Client" in cli("stop", "--robot", "ssh://robot@127.0.0.1").err


def test_silence_refusal_and_rejection_differ(cli, brick, monkeypatch):
    assert "rejected the log-in" in cli("stop", "--robot", "ssh://pupil@127.0.0.1").err
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        robot = f"{brick.address}:{port.getsockname()[1]}"
        assert "refused the connection" in cli("stop", "--robot", robot).err
        port.listen()
        monkeypatch.setattr(shell, "CONNECT_SECONDS", 1)
        assert "did not answer in time" in cli("stop", "--robot", robot).err


def test_a_brick_may_be_silent_for_long_during_the_login(cli, brick, monkeypatch):
    assert shell.SILENT_SECONDS > 30
    monkeypatch.setattr(shell, "CONNECT_SECONDS", 2)
    brick.system.slow_down_logins(2.5)
    assert cli("stop", "--robot", brick.address).status == 0
    monkeypatch.setattr(shell, "SILENT_SECONDS", 1)
    assert "did not answer in time" in cli("stop", "--robot", brick.address).err


def test_many_keys_in_the_agent_do_not_stand_in_the_way(cli, brick, monkeypatch):
    folder = brick.image.folder
    config = (folder / "ssh_config").read_text().partition("IdentitiesOnly")[0]
    (folder / "ssh_config").write_text(config)
    keys = [f"key{number}" for number in range(7)]
    for key in keys:
        brick.image.new_key(key)
    monkeypatch.setenv("SSH_AUTH_SOCK", str(folder / "agent"))
    command = ["ssh-agent", "-D", "-a", folder / "agent"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as agent:
        try:
            brick.wait_for(lambda: subprocess.call(["ssh-add", "-q", *keys], cwd=folder) == 0)
            assert cli("stop", "--robot", brick.address).status == 0
            assert brick.system.logins() == 2

            listed = "".join(f'IdentityFile "{folder / key}"\n' for key in keys)
            (folder / "ssh_config").write_text(listed + config)
            assert "so many keys" in cli("stop", "--robot", brick.address).err
        finally:
            agent.terminate()


def test_advice_fits_the_laptops_system(monkeypatch):
    def advice(platform, complaint):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "platform", platform)
            return login_advice(Address("brick.test"), complaint)

    assert "ssh-copy-id robot@brick.test" in advice("linux", "Permission denied")
    assert "ssh-copy-id" not in advice("win32", "Permission denied")
    assert "| ssh robot@brick.test" in advice("win32", "Permission denied")
    assert "Local Network" in advice("darwin", "No route to host")
    assert "Local Network" not in advice("linux", "No route to host")


def test_a_changed_or_unknown_host_key_is_refused(brick):
    brick.image.new_key("host_key")
    message = brick.failure(5)
    assert "another machine" in message
    assert "ssh-keygen -R 127.0.0.1" in message
    (brick.image.folder / "known_hosts").unlink()
    assert "Run `ssh robot@127.0.0.1` once" in brick.failure(5)
    assert not brick.file("").exists()


def test_a_machine_without_ev3dev_gets_no_files(brick):
    (brick.image.folder / "bin" / "brickrun").unlink()
    assert "not a brick with ev3dev" in brick.failure(5)
    assert not brick.file("").exists()


@pytest.mark.parametrize(("typed", "status"), [("classroom", 0), ("wrong", 1)])
def test_the_password_is_asked_for_once(brick, typed, status):
    brick.learn(1)
    brick.set_password(PASSWORD_HASH)
    (brick.image.folder / "user_key").unlink()
    keyboard, terminal = os.openpty()
    process = brick.start(
        *("learn", "--resume", "--steps", "2"),
        stdin=terminal,
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
    )
    shown = b""
    while b"password:" not in shown:
        shown += os.read(keyboard, 1000)
    os.write(keyboard, typed.encode() + b"\n")
    _, errors = process.communicate()
    os.write(terminal, b"end")
    shown += os.read(keyboard, 1000)
    os.close(keyboard)
    os.close(terminal)
    assert process.returncode == status, errors
    assert shown.count(b"password:") == 1
    assert brick.system.logins() == 2
