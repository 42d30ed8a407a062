import pytest

from lightseeker.lab.backends.ev3dev import ssh
from support.ev3dev import brick, detached, fake_ssh, system_programs  # noqa: F401


@pytest.fixture
def on(cli, brick, monkeypatch):  # noqa: F811
    """Runs a command on the brick."""
    monkeypatch.setattr(ssh, "COUNTDOWN", 1)
    return lambda *words: cli(*words, "--robot", brick.address, "--json")
