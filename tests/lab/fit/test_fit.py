import math
import tomllib
from pathlib import Path

import numpy as np
import pytest

from lightseeker.lab.fit.chain import Slopes
from lightseeker.lab.fit.estimate import estimate
from lightseeker.lab.fit.model import Model, body_of
from lightseeker.lab.fit.recording import MOST_STEPS, recording_of
from lightseeker.lab.rooms import load_room
from lightseeker.lab.runs.folder import open_run
from lightseeker.robot.watcher import Watcher
from lightseeker.sim.world import World
from support.runs import learned, scripted

POSE_COLUMNS = ("x", "y", "heading", "lamp_x", "lamp_y")
EXACT = "sensor_spread = 0\nmotor_spread = 0\n"
BULB = """
like = "curtained"
body = "standard"
lumens = 806
lamp_ripple = 0
"""
HIDDEN = """
facing = 36
background = 12
response = "log"
sensor_angles = [33, 0, -52]
field_of_view = 110
sensor_gains = [0.9, 1, 1.1]
sensor_offsets = [2, 0, -1]
noise = 0.7
delay = 0.08
lag = 0.05
wheel_diameter = 0.0432
track = 0.13
"""


def in_room(text, **settings):
    Path("hidden.toml").write_text(EXACT + text)
    return {"robot": "sim:hidden.toml", **settings}


def driven(text="", learner="hand-written", steps=400, **settings):
    return learned(**in_room(text, learner=learner, steps=steps, **settings))


def toured(text, order=1, **settings):
    """Two trips to the lamp, steered by the true position, so that no learner's habits matter."""
    settings = in_room(text, **settings)
    world, script = World(load_room("hidden.toml"), 0), []

    def drive(wheels, steps=1):
        for _ in range(steps):
            script.append(wheels[::order])
            world.step(410 * wheels[0], 410 * wheels[1], 0.1)

    for turn in (1, -1):
        drive((turn, -turn), 25)
        while world.lamp_distance() > 0.3:
            off = math.remainder(math.atan2(-world.y, -world.x) - world.heading, math.tau)
            drive((1, 1) if abs(off) < 0.4 else (0, 1) if off > 0 else (1, 0))
        drive((-turn, turn), 27)
        drive((1, 1), 30)
        drive((0, 1), 40)
    return scripted(script, **settings)


def edited(run, change):
    """`change(number, cells)` edits a row of the log, given as a dict."""
    path = run.folder / "steps.csv"
    header, *lines = path.read_text().splitlines()
    rows = [dict(zip(header.split(","), line.split(","), strict=True)) for line in lines]
    for number, row in enumerate(rows, 1):
        change(number, row)
    path.write_text("\n".join([header, *(",".join(row.values()) for row in rows), ""]))
    return open_run(run.folder)


def test_a_hidden_room_is_found_from_a_log_without_positions(cli):
    run = toured(HIDDEN)
    edited(run, lambda _, row: row.update(dict.fromkeys(POSE_COLUMNS, "")))
    result = cli("fit", run.folder, "--wheel-mm", 43.2, "--json").data
    room = load_room(result["room"])
    hidden = tomllib.loads(HIDDEN)
    assert room.response == hidden.pop("response")
    within = {"facing": 3, "background": 0.5, "sensor_angles": 6, "field_of_view": 5}
    within |= {"sensor_gains": 0.03, "sensor_offsets": 0.7, "noise": 0.1, "delay": 0.02}
    within |= {"lag": 0.02, "wheel_diameter": 0.0001, "track": 0.005}
    for name, value in hidden.items():
        assert getattr(room, name) == pytest.approx(value, abs=within[name]), name
    assert result["values"]["turn_rate"]["value"] == pytest.approx(410 * 43.2 / 130, rel=0.03)
    assert not {"wheel_diameter", "turn_rate"} & set(result["unpinned"])
    assert Path(result["report"]).read_text().count("<img") >= 2
    assert cli("learn", "--robot", f"sim:{result['room']}", "--steps", 5).status == 0


@pytest.mark.parametrize(("ports", "height"), [((1, 2, 3), 0.1), ((1, 3), 0.1), ((2,), 0)])
def test_a_real_room_is_found_with_any_number_of_sensors(cli, ports, height):
    run = toured(f"{BULB}lamp_height = {height}", wiring={"sensors": ports})
    result = cli("fit", run.folder, "--wheel-mm", 56, "--lumens", 806, "--json").data
    room, hidden, values = load_room(result["room"]), run.room, result["values"]
    assert room.response == "ev3"
    assert room.sensitivity == pytest.approx(hidden.sensitivity, rel=0.3)
    for name, within in {"field_of_view": 6, "lamp_height": 0.04, "sensor_ahead": 0.04}.items():
        assert getattr(room, name) == pytest.approx(getattr(hidden, name), abs=within), name
    assert room.lamp_beam is None
    assert values["turn_rate"]["value"] == pytest.approx(201, rel=0.04)
    assert len(values["sensor_angles"]["value"]) == len(ports)
    assert ("one sensor" in values["sensor_gains"]["why_not"]) == (len(ports) == 1)
    assert "lumens" not in result["unpinned"]
    assert values["floor_lux"]["give_or_take"] is None

    # With the lamp behind the sensor, only the room's light is left.
    def all_round(room, first):
        aims = first + np.radians(np.arange(0, 360, 30))
        return World(room, 0).light_at(0.05 * np.cos(aims), 0.05 * np.sin(aims), aims)[1]

    errors = all_round(room, 0) - all_round(hidden, run.log["heading"][0])
    assert abs(errors).mean() < 2


def test_a_robot_that_never_neared_the_lamp_is_told_so(cli):
    run = scripted([(1, -1)] * 150, **in_room('like = "classroom"'))
    result = cli("fit", run.folder)
    assert result.out.startswith("This log cannot tell the lamp from the room's other light")
    assert "not pinned down" in result.out


def test_the_recording_takes_nothing_from_the_pose_and_undoes_the_calibration():
    script = [(1, -1)] * 120
    plain = recording_of(scripted(script, robot="sim:lamp"))
    calibration = {"offsets": (-2, 0, 1), "gains": (0.9, 1, 1.2)}
    run = scripted(script, robot="sim:lamp", calibration=calibration)
    other = recording_of(edited(run, lambda _, row: row.update(dict.fromkeys(POSE_COLUMNS, "9"))))
    for name, value in vars(plain).items():
        assert getattr(other, name) == pytest.approx(value, abs=0.01), name


def test_spinning_alone_gives_the_turn_rate_but_says_nothing_of_distance(cli):
    run = scripted([(1, -1)] * 150, **in_room(""))
    result = cli("fit", run.folder, "--json").data
    assert result["values"]["turn_rate"]["value"] == pytest.approx(201, rel=0.05)
    assert {"response", "falloff", "wheel_diameter", "delay", "lag"} <= set(result["unpinned"])
    lines = Path(result["room"]).read_text().splitlines()
    assert "not pinned down" in next(line for line in lines if line.startswith("falloff"))


def test_a_robot_cabled_in_mirror_image_gets_mirrored_sensors():
    run = toured('[wiring]\nmotors = ["C", "B"]', order=-1)
    assert estimate(recording_of(run)).room.sensor_angles == pytest.approx((-45, 0, 45), abs=10)


def test_a_robot_that_was_carried_during_a_pause_is_not_linked_across_it():
    first, second = (driven(seed=seed, steps=200) for seed in (1, 2))
    with (first.folder / "steps.csv").open("a") as log:
        log.writelines((second.folder / "steps.csv").read_text().splitlines(keepends=True)[1:])
    joined = edited(first, lambda n, row: row.update(step=str(n), time=str(n / 10)))
    recording = recording_of(edited(joined, lambda n, row: n == 201 and row.update(event="paused")))
    assert np.flatnonzero(~recording.linked).tolist() == [0, 200]
    assert estimate(recording).values["turn_rate"].value == pytest.approx(201, rel=0.04)


@pytest.mark.parametrize(
    ("change", "step", "kept"),
    [(("swap_motor_cables",), 250, 250), (("move_lamp", 0.5, 0.5), 120, 280)],
)
def test_only_the_longest_part_without_a_change_is_used(change, step, kept):
    class Meddler(Watcher):
        def __init__(self, connection):
            self.scene, self.steps = connection.scene, 0

        def on_step(self, _):
            self.steps += 1
            if self.steps == step:
                getattr(self.scene, change[0])(*change[1:])

    assert len(recording_of(driven(watcher=Meddler))) == kept


def test_a_long_log_costs_no_more_than_its_start():
    assert len(recording_of(driven(steps=MOST_STEPS + 50))) == MOST_STEPS


@pytest.mark.parametrize(
    ("text", "steps", "words"),
    [
        ("", 60, "needs 100 steps"),
        ("", 0, "needs 100 steps"),
        ("facing = 5", 200, "hardly changes"),
        ("facing = 0\nbackground = 0\nnoise = 0", 200, "hardly changes"),
    ],
)
def test_a_log_that_cannot_be_fitted_is_refused(cli, text, steps, words):
    result = cli("fit", driven(text, "random", steps).folder, "--out", "fitted")
    assert result.status == 1
    assert words in result.err
    assert not Path("fitted").exists()


def test_a_log_with_a_reversed_motor_is_refused(cli):
    script = [(1, 1), (0, 1), (1, -1), (1, 0), (-1, 1)]
    script = [wheels for wheels in script * 4 for _ in range(8)]
    run = scripted(script, **in_room("[wiring]\nmotor_signs = [1, -1]"))
    assert "does not follow the wheels" in cli("fit", run.folder).err


def test_a_log_without_turns_gives_no_wild_turn_rate(cli):
    run = scripted([(1, 1)] * 60 + [(-1, -1)] * 90, **in_room("", seed=3))
    assert "No room explains" in cli("fit", run.folder).err


def test_wheels_in_metres_and_a_missing_scipy_are_explained(cli, monkeypatch):
    assert "from 10 to 300" in cli("fit", "--wheel-mm", 0.056).err
    assert "from 1 to" in cli("fit", "--lumens", 0).err
    monkeypatch.setattr("lightseeker.cli.fit.find_spec", lambda _: None)
    assert "the extra `fit`" in cli("fit").err


def test_the_model_moves_as_the_simulator_does():
    run = driven("slip = 0\nlag = 0.12", "random", 150)
    _, _, turns = Model(recording_of(run)).moves(body_of({"lag": 0.12, "motor_spread": 0}))
    assert turns[1:] == pytest.approx(np.diff(np.unwrap(run.log["heading"])), abs=0.003)


def test_the_banded_step_equals_plain_least_squares():
    dice = np.random.default_rng(0)
    own, before, common = (dice.normal(size=(9, 6, width)) for width in (3, 3, 2))
    goal = dice.normal(size=(9, 6))

    def errors(shared, path):
        earlier = np.r_[np.zeros((1, 3)), path[:-1]]
        return (
            (own @ path[..., None] + before @ earlier[..., None])[..., 0] + common @ shared - goal
        )

    def everything(point):
        shared, path = point[:2], point[2:].reshape(9, 3)
        return np.r_[errors(shared, path).ravel(), shared, 0.1 * path.ravel(), 1e3 * path[0, 2]]

    start = everything(np.zeros(29))
    matrix = np.array([everything(point) - start for point in np.eye(29)]).T
    change, way, covariance = Slopes(errors, np.zeros(2), np.zeros((9, 3))).step(np.zeros(2), 0)
    assert np.r_[change, way.ravel()] == pytest.approx(np.linalg.lstsq(matrix, -start)[0], abs=1e-6)
    assert covariance == pytest.approx(np.linalg.inv(matrix.T @ matrix)[:2, :2], abs=1e-6)


@pytest.mark.parametrize("task", ["torch", "line"])
def test_a_run_without_a_standing_lamp_is_refused(cli, task):
    assert cli("learn", "--task", task, "--steps", 5).status == 0
    assert "lamp that stands still" in cli("fit").err
