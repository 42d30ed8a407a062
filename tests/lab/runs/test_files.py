"""Files as Notepad, spreadsheets and crashes leave them."""

import shutil
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lightseeker.agent.errors import BadInputError
from lightseeker.lab.rooms import load_room
from lightseeker.lab.runs import step_log
from lightseeker.lab.runs.folder import open_run
from lightseeker.lab.runs.record import Stretch
from lightseeker.lab.session.arguments import make_request

STORED = Path(__file__).parent / "format-1"
LOG = (STORED / "steps.csv").read_text()
SETTINGS = 'steps = 50\n[learning]\nalpha = 0.25\n[wiring]\nmotors = ["A", "D"]\n'
ROOM = 'facing = 40.5\nresponse = "log"\nsensor_angles = [30, 0, -30]\n'
in_one_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])

ANY_TEXT = {
    "notepad": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "upper case": str.upper,
    "lower case": str.lower,
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "no last newline": str.rstrip,
}
SPREADSHEETS = {
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "spaces": lambda text: text.replace(",", ", "),
    "tabs": lambda text: text.replace(",", "\t"),
    "quoted": lambda text: "".join(f'"{row}"\n'.replace(",", '","') for row in text.splitlines()),
    "title and empty rows": lambda text: f"sep=,\nMy run,,\n{text}{',' * 55}\n",
    "own column": lambda text: "".join(f"note,{row}\n" for row in text.splitlines()),
}


def load_settings(file, flags=None):
    return make_request("learn", [file, flags], {}).settings


def read_log(path):
    return step_log.read_log(path, Stretch().columns())


def saved(text, name="file.toml"):
    Path(name).write_bytes(text.encode())
    return Path(name)


def assert_same_log(log, rows=None):
    clean = read_log(STORED / "steps.csv")
    assert list(log) == list(clean)
    for name, values in clean.items():
        np.testing.assert_array_equal(log[name], values[:rows])


@pytest.mark.parametrize("change", ANY_TEXT.values(), ids=ANY_TEXT)
def test_settings_and_rooms_as_people_save_them(change):
    read = load_settings(saved(change(SETTINGS)))
    assert (read.steps, read.learning, read.wiring.motors) == (50, {"alpha": 0.25}, ("A", "D"))
    room = load_room(str(saved(change(ROOM))))
    assert (room.facing, room.response, room.sensor_angles) == (40.5, "log", (30, 0, -30))


def test_flags_override_the_file_one_value_at_a_time():
    read = load_settings(saved(SETTINGS), {"steps": 7, "wiring.sensors": [4, 3, 2]})
    assert (read.steps, read.wiring.sensors, read.wiring.motors) == (7, (4, 3, 2), ("A", "D"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("stesp = 5", "Did you mean 'steps'"),
        ("[drive]\nwheelspeed = 5", "drive: Unknown key 'wheelspeed'. Did you mean 'wheel_speed'"),
        ("[drive]\nstep_seconds = 0,1", "line 2.*decimals as 0.5"),
        ("steps = 5\nSteps = 6", "given twice"),
        ("steps = true", "steps"),
        ("[drive]\nstep_seconds = nan", "finite"),
        ("#" * 2_000_000, "limit of 1 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_settings_name_their_cause(text, message):
    with pytest.raises(BadInputError, match=message):
        load_settings(saved(text))


def test_a_short_name_may_lead_into_a_table_of_the_room():
    assert load_settings(None, {"line.black": 20}).room == {"line": {"black": 20}}
    with pytest.raises(BadInputError, match="Did you mean 'wiring'"):
        load_settings(None, {"wring.sensors": 2})


def test_another_encoding_is_named():
    Path("file.toml").write_text(SETTINGS, encoding="utf-16")
    with pytest.raises(BadInputError, match="UTF-8"):
        load_settings(Path("file.toml"))


@pytest.mark.parametrize(
    ("text", "message"),
    [("lamp_x = 9", "outside"), ("width = 1\ndepth = 1", "too small"), ("facing = 1", "below")],
)
def test_impossible_rooms(text, message):
    with pytest.raises(BadInputError, match=message):
        load_room(str(saved(text)))


@pytest.mark.parametrize("change", (ANY_TEXT | SPREADSHEETS).values(), ids=ANY_TEXT | SPREADSHEETS)
def test_logs_as_people_save_them(change):
    assert_same_log(read_log(saved(change(LOG))))


@in_one_folder
@given(st.integers(0, 1500) | st.integers(len(LOG) - 3, len(LOG)), st.sampled_from(["", "\0" * 9]))
def test_a_log_cut_anywhere_opens_up_to_its_last_whole_row(length, padding):
    count = max(0, LOG[: length + 1].count("\n") - 1)
    assert_same_log(read_log(saved(LOG[:length] + padding)), count)


@pytest.mark.parametrize(
    "text",
    [LOG[:-40], SPREADSHEETS["decimal commas"](LOG), LOG.replace("\n", "\r")],
    ids=["cut", ";", "CR"],
)
def test_such_a_log_can_be_resumed_and_is_kept(cli, text):
    shutil.copytree(STORED, "run")
    saved(text, "run/steps.csv")
    assert cli("learn", "--resume", "run", "--steps", 3).status == 0
    assert open_run("run").log["step"][-3:].tolist() == [121, 122, 123]
    assert Path("run/steps.before-resume-1.csv").read_bytes() == text.encode()
    assert len(open_run("run").log["step"]) >= 122


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\n5,0.500,", "\n5,half,", "step 5: time is 'half'"),
        ("\n5,0.500,", "\n5,0,500,", "line 6: more cells"),
        ("\n5,0.500,", "\n5,", "line 6: cells are missing"),
        ("\n5,0.500,", "\n2,0.500,", "row 5 below the header: steps"),
        (",middle,", ",centre,", "lacks these columns: middle"),
    ],
)
def test_a_damaged_log_names_the_place(old, new, message):
    with pytest.raises(BadInputError, match=message):
        read_log(saved(LOG.replace(old, new)))


@settings(in_one_folder, max_examples=300)
@given(
    st.sampled_from(["steps.csv", "weights.json", "settings.json", "settings.toml", "room.toml"]),
    st.lists(
        st.tuples(
            st.integers(0, 1200), st.integers(0, 9), st.text('019e-.,;"[]{}\n\0é', max_size=4)
        )
    ),
)
def test_fuzzed_files_give_a_sound_result_or_a_message(name, edits):
    shutil.copytree(STORED, "run", dirs_exist_ok=True)
    saved(SETTINGS, "run/settings.toml"), saved(ROOM, "run/room.toml")
    text = Path("run", name).read_text()
    for place, length, new in edits:
        place %= len(text) + 1
        text = text[:place] + new + text[place + length :]
    saved(text, f"run/{name}")
    with suppress(BadInputError):
        run = open_run("run")
        assert run.learner().act((10, 20, 30)) in range(5)
        assert not np.isinf(step_log.stack(run.log, run.columns.weights)).any()
        assert load_settings(Path("run/settings.toml")).steps >= 0
        assert load_room("run/room.toml").facing >= 0
