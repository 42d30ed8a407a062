"""`--watch` and `replay` as typed."""

import re
import socket
import webbrowser
from pathlib import Path

import pytest

import lightseeker
from lightseeker.lab.live import watch
from lightseeker.lab.runs.archive import pack


@pytest.fixture
def opened(monkeypatch):
    addresses = []
    monkeypatch.setattr(webbrowser, "open", addresses.append)
    monkeypatch.setattr(watch, "UNATTENDED_WAIT", 0.1)
    return addresses


def test_watching_changes_nothing_and_needs_no_browser(cli, opened):
    plain = cli("learn", "--steps", 80, "--json")
    shown = cli("learn", "--steps", 80, "--json", "--watch", "--speed", 1000)
    assert shown.data["weights"] == plain.data["weights"]
    assert re.search(r"Live page: http://127\.0\.0\.1:\d+/[\w-]{22}/\n", shown.err)
    assert cli("replay").status == 0
    assert opened == []


def test_at_a_terminal_replay_opens_the_page_unless_told_not_to(cli, opened, monkeypatch):
    cli("learn", "--steps", 5, "--out", "año 1")
    monkeypatch.setattr(watch, "_attended", lambda: True)
    data = cli("replay", "año 1", "--json").data
    cli("replay", "año 1", "--no-browser")
    assert opened == []
    cli("replay", "año 1")
    assert opened == [data["url"]] == [Path("año 1/replay.html").resolve().as_uri()]


@pytest.mark.parametrize(
    ("words", "hint"),
    [
        ("--speed 2", "Add --watch"),
        ("--paused", "Add --watch"),
        ("--watch --speed 0", "from 0.1 to 1000"),
        ("--watch --speed nan", "from 0.1 to 1000"),
        ("--watch --speed 2 --robot virtual:serial", "runs in real time"),
        ("--watch --port 70000", "from 0 to 65535"),
    ],
)
def test_bad_options_are_explained_and_leave_no_run(cli, words, hint):
    result = cli("learn", *words.split())
    assert result.status == 1
    assert hint in result.err
    assert list(Path().glob("runs/*")) == []


@pytest.mark.parametrize("options", [{"speed": "fast"}, {"port": 2.5}])
def test_bad_options_in_python_are_explained(options):
    with pytest.raises(lightseeker.LightseekerError, match="must be from"):
        lightseeker.learn(watch=lightseeker.Watch(**options))


def test_a_port_in_use_is_explained(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("learn", "--watch", "--port", taken.getsockname()[1])
    assert result.status == 1
    assert "Leave out --port" in result.err


def test_replay_overwrites_no_file_of_the_users_and_needs_steps(cli):
    cli("learn", "--steps", 0)
    assert "no steps to play" in cli("replay").err
    cli("learn", "--steps", 5)
    Path("notes.html").write_text("mine")
    assert cli("replay", "--out", "notes.html").status == 1
    assert Path("notes.html").read_text() == "mine"
    assert cli("replay", "--out", "class.html", "--json").data["replay"] == "class.html"
    assert cli("replay", "--out", "new/folder/x.html").status == 0
    assert Path("new/folder/x.html").exists()


def test_the_replay_of_a_zip_is_written_beside_it(cli):
    Path("group.zip").write_bytes(pack(Path(cli("learn", "--steps", 5, "--json").data["run"])))
    data = cli("replay", "group.zip", "--json").data
    assert (data["run"], data["replay"]) == ("group.zip", "group-replay.html")
    assert Path("group-replay.html").exists()
