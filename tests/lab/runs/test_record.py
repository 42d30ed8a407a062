"""A run is a true record, so later commands read it rightly."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

from lightseeker.agent.errors import BadInputError
from lightseeker.lab.fit.recording import recording_of
from lightseeker.lab.runs.folder import open_run
from lightseeker.lab.runs.step_log import stack
from lightseeker.robot.controls import Controls
from support.recorder import Recorder
from support.runs import learned

UNEVEN = {"offsets": [3.0, 0.0, -2.0], "gains": [1.25, 1.0, 0.8]}
OWN = "from lightseeker.agent import DefaultLearner\nclass Mine(DefaultLearner):\n    pass\n"


def files_of(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def at_steps(events):
    """A watcher that calls `events[step](scene)` after those steps."""
    return lambda connection: Recorder(
        lambda step: events.get(step.number, lambda _: None)(connection.scene)
    )


def test_each_stretch_keeps_its_own_robot_room_and_settings():
    first = learned(steps=20, robot="sim:dim")
    run = learned(earlier=first, steps=5, robot="sim:daylight", wheel_speed=150)
    assert [
        (s.first_step, s.last_step, s.room_name, s.room.facing, s.settings.drive.wheel_speed)
        for s in run.record.stretches
    ] == [(0, 20, "dim", 10, 410), (20, 25, "daylight", 50, 150)]
    assert run.stretch_numbers(run.log["step"]).tolist() == [0] * 20 + [1] * 5


def test_a_fit_uses_the_speed_of_each_stretch():
    first = learned(steps=400, robot="sim:lamp")
    recording = recording_of(learned(earlier=first, steps=1, wheel_speed=150))
    assert abs(recording.speeds[:400]).max() == recording.wheel_speed == 410


def test_resume_with_out_branches_and_leaves_the_source_alone():
    source = learned(Path("a"), steps=20)
    before = files_of("a")
    branch = learned(Path("b"), source, steps=10)
    assert files_of("a") == before
    assert branch.log["step"].tolist() == list(range(1, 31))
    assert (branch.record.id != source.record.id, open_run().folder) == (True, Path("b"))
    with pytest.raises(BadInputError, match="outside"):
        learned(Path("a/inner"), source)
    assert files_of("a") == before


def test_a_start_that_fails_changes_nothing():
    Path("bare.toml").write_text("[wiring]\nsensors = [2]")
    run = learned(Path("a"), steps=5)
    before = files_of("a")
    with pytest.raises(BadInputError, match="made with 3 light sensor"):
        learned(earlier=run, robot="sim:bare.toml")
    assert files_of("a") == before


@pytest.mark.parametrize("mode", ["learn", "seek"])
def test_settings_carry_on_unless_changed(mode):
    given = {"calibration": UNEVEN, "seed": 4, "alpha": 0.4, "wheel_speed": 300, "noise": 2}
    first = learned(steps=5, **given)
    run = learned(None, learned(None, first, mode, steps=5), "seek", steps=5)
    settings = run.settings
    assert settings.calibration.model_dump(mode="json") == UNEVEN
    assert (settings.seed, settings.learning["alpha"], settings.drive.wheel_speed) == (4, 0.4, 300)
    assert run.room == first.room
    assert run.room.noise == 2
    assert not learned(None, run, "seek", steps=1, calibration={}).settings.calibration.offsets


def test_the_log_holds_raw_and_calibrated_readings():
    run = learned(steps=30, robot="sim:daylight", calibration=UNEVEN)
    raw = stack(run.log, run.columns.raw)
    assert (raw == raw.round()).all()
    expected = ((raw - UNEVEN["offsets"]) / UNEVEN["gains"]).clip(0, 100)
    np.testing.assert_allclose(stack(run.log, run.columns.next_reading), expected, rtol=1e-4)


def test_the_world_stays_as_it_was_left():
    events = {
        5: lambda scene: scene.swap_motor_cables(),
        700: lambda scene: [scene.move_lamp(0.1, 0.1), scene.move_lamp(0.3, -0.2)],
    }
    run = learned(steps=700, robot="sim:lamp", watcher=at_steps(events))
    assert [(change.step, change.event) for change in run.changes] == [
        (5, "swapped"),
        (700, "lamp moved"),
    ]
    assert "motor cables were swapped after step 5" in run.summary()
    sought = learned(None, run, "seek", steps=400)
    assert sought.arrivals >= 3
    assert (sought.log["lamp_x"][0], sought.log["lamp_y"][0]) == (0.3, -0.2)
    resumed = learned(earlier=run, steps=1)
    assert abs(resumed.log["x"][-1] - resumed.log["x"][-2]) < 0.03
    assert resumed.room.wiring.motors == ("C", "B")


@pytest.mark.parametrize("learner", ["default", "mlp"])
def test_forget_keeps_what_was_known_and_can_be_undone(learner):
    controls = Controls()
    events = {40: lambda _: controls.send("forget"), 60: lambda _: controls.send("undo forget")}
    run = learned(steps=61, learner=learner, controls=controls, watcher=at_steps(events))
    kept = json.loads((run.folder / "weights.forgotten-1.json").read_text())
    assert kept == learned(steps=40, learner=learner).saved.plain()
    assert json.loads((run.folder / "weights.forgotten-2.json").read_text())["steps"] == 60
    assert run.log["event"][60] == "restored"


def test_the_latest_run_is_the_latest_wherever_it_lies(cli):
    learned(steps=1), learned(Path("mine"), steps=2)
    assert "Run: mine" in cli("evaluate", "--trials", 1).err
    learned(earlier=open_run(1), steps=1)
    assert open_run().folder == Path("runs/001-learn")

    killed = learned(steps=1).folder
    for name in killed.glob("weights*"):
        name.unlink()
    failed = cli("learn", "--resume")
    assert (failed.status, f"{killed} has no weights" in failed.err) == (1, True)


def test_a_students_file_is_kept_and_a_change_is_named(cli):
    Path("mine.py").write_text(OWN)
    run = learned(steps=5, learner="mine.py")
    (copy,) = (run.folder / "code").iterdir()
    assert copy.read_text() == OWN
    Path("mine.py").write_bytes(OWN.replace("\n", "\r\n").encode())
    assert "differs" not in cli("evaluate", "--learner", "mine.py", "--trials", 1).err
    Path("mine.py").write_text(OWN + "# edited\n")
    edited = cli("evaluate", "--learner", "mine.py", "--trials", 1, "--json")
    assert ("differs" in edited.err, str(copy) in edited.err) == (True, True)
    assert edited.data["code_differs"]


def test_a_file_that_is_held_open_for_a_while_costs_nothing(monkeypatch):
    replace, refusals = os.replace, iter(range(5))

    def held(source, target):
        if target.endswith("weights.json") and next(refusals, None) is not None:
            raise PermissionError(13, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", held)
    assert learned(steps=20).saved.steps == 20
    assert next(refusals, None) is None
