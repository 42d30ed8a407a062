"""What earlier releases stored. Each release wrote its own folder of examples."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import lightseeker
from lightseeker.lab.runs.folder import open_run
from lightseeker.lab.runs.migration import record_on_card
from lightseeker.lab.runs.step_log import stack
from lightseeker.robot.record import WHEEL_COLUMNS
from support.runs import learned

STORED = Path(__file__).parent / "format-1"
FORMAT_2 = Path(__file__).parent / "format-2"
NAMES = ["plain", "resumed", "swapped", "corrected", "one-sensor", "own-learner"]


def opened(name):
    return open_run(shutil.copytree(FORMAT_2 / name, Path(name)))


def own_code(run):
    return {"learner": str(run.folder / "code" / run.stretch.code)} if run.stretch.code else {}


@pytest.mark.parametrize("name", NAMES)
def test_format_2_opens_whole_and_unchanged(name):
    run, source = opened(name), FORMAT_2 / name
    weights = json.loads((source / "weights.json").read_text())
    assert (run.weights, run.saved.state) == (weights["weights"], weights["state"])
    stretches = json.loads((source / "settings.json").read_text())["stretches"]
    for old, new in zip(stretches, run.record.plain()["stretches"], strict=True):
        assert old["settings"]["learning"] == new["settings"]["learning"]
        assert old["changes"] == new["changes"]
        assert all(new["room"][key] == value for key, value in old["room"].items())
    rows = list(csv.DictReader((source / "steps.csv").read_text().splitlines()))
    for column in rows[0]:
        cells = [row[column] for row in rows]
        if column not in ("phase", "event"):
            cells = [float(cell or "nan") for cell in cells]
        np.testing.assert_array_equal(run.log[column], cells)
    for path in source.glob("*.*"):
        assert (run.folder / path.name).read_bytes() == path.read_bytes()


@pytest.mark.parametrize("name", NAMES)
def test_format_2_seeks_and_resumes(name):
    run = opened(name)
    before = run.log
    assert learned(None, run, "seek", steps=3, **own_code(run)).weights == run.weights
    resumed = learned(earlier=run, steps=3, **own_code(run))
    assert json.loads((run.folder / "settings.json").read_text())["format"] == 3
    for column, values in before.items():
        np.testing.assert_array_equal(resumed.log[column][:-3], values)


def test_format_2_is_scored_and_shown(cli):
    opened("corrected")
    assert [cli(name, "corrected", "--json").status for name in ("report", "replay")] == [0, 0]
    assert lightseeker.evaluate("corrected", trials=1).trials == 1


def test_a_setting_that_the_learner_has_lost_does_not_stand_in_the_way():
    path = opened("resumed").folder / "settings.json"
    path.write_text(path.read_text().replace('"hold"', '"long_gone"'))
    run = learned(earlier=open_run("resumed"), steps=1)
    assert run.record.stretches[0].settings.learning["long_gone"] == 4
    assert (run.settings.learning["alpha"], run.settings.drive.wheel_speed) == (0.6, 300)


def test_a_corrected_motor_and_swapped_cables_carry_on():
    run = opened("corrected")
    for mode in ("seek", "learn", "learn"):
        later = learned(None, run, mode, steps=1, seed=5)
        assert later.settings.wiring.motor_signs == later.room.wiring.motor_signs == (1, -1)
    sought = learned(None, opened("swapped"), "seek", steps=1)
    assert (sought.stretch.swapped, sought.room.wiring.motors) == (True, ("C", "B"))


def test_a_correction_counts_on_a_card_too():
    files = {path.name: path.read_bytes() for path in (FORMAT_2 / "corrected").iterdir()}
    (corrected,) = record_on_card(files, "card").stretches
    (as_begun,) = record_on_card(files | {"weights.json": b"\0"}, "card").stretches
    assert (corrected.settings.wiring.motor_signs, corrected.is_same_as(as_begun)) == (
        (1, -1),
        True,
    )


def test_a_run_of_format_1_opens_whole_and_still_drives(cli):
    shutil.copytree(STORED, "run")
    assert len(open_run("run").log["step"]) == 120
    assert cli("evaluate", "run", "--json").data["competent"]
    assert cli("report", "run").status == 0
    assert cli("learn", "--resume", "run", "--steps", 5, "--json").data["steps"] == 125


def test_format_1_keeps_every_value_through_a_resume():
    shutil.copytree(STORED, "run")
    old, before = json.loads((STORED / "settings.json").read_text()), open_run("run").log
    run = learned(earlier=open_run("run"), steps=3)
    first = run.record.stretches[0].plain()
    assert (run.record.id, first["room_name"]) == (old["id"], "lamp")
    assert old["room"].items() <= first["room"].items()
    assert first["settings"]["learning"] == old["settings"]["learning"]
    for name, values in before.items():
        np.testing.assert_array_equal(run.log[name][:120], values)
    assert np.isfinite(stack(run.log, run.columns.raw + WHEEL_COLUMNS)).all()
    assert Path("run/steps.before-resume-1.csv").read_bytes() == (STORED / "steps.csv").read_bytes()


def test_format_1_shows_swaps_and_lamp_moves_in_its_log_alone():
    shutil.copytree(STORED, "run")
    header, *rows = [line.split(",") for line in Path("run/steps.csv").read_text().splitlines()]
    rows[9][header.index("event")] = "swapped"
    for row in rows[50:]:
        row[header.index("lamp_x")] = "0.4"
    Path("run/steps.csv").write_text("".join(",".join(row) + "\n" for row in [header, *rows]))
    run = open_run("run")
    assert [(change.step, change.lamp) for change in run.changes] == [(9, None), (50, (0.4, 0))]
    assert (run.room.lamp_x, run.room.wiring.motors) == (0.4, ("C", "B"))
