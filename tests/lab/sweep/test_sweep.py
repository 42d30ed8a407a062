import csv
import os
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from distributed import Client

from lightseeker.agent import make_learner
from lightseeker.lab.evaluation import evaluate
from lightseeker.lab.rooms import load_room
from lightseeker.lab.sweep import Sweep, run_sweep
from lightseeker.lab.sweep.api import sweep
from lightseeker.lab.sweep.ranking import wilson_interval

SMALL = Sweep(
    learners=["default", "textbook"], rooms=["curtained", "random"], seeds=9, steps=60, score_at=[]
)


def test_results_do_not_depend_on_jobs():
    assert run_sweep(SMALL, jobs=1) == run_sweep(SMALL, jobs=2)
    lone = SMALL.model_copy(update={"learners": ["default"], "rooms": ["random"]})
    assert run_sweep(lone, jobs=1) == run_sweep(lone, jobs=2)


def test_a_dask_cluster_gives_the_same_results():
    cluster = Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, joblib.parallel_config(backend="dask"):
        assert run_sweep(SMALL) == run_sweep(SMALL, jobs=1)
        assert os.getpid() not in joblib.Parallel(-1)(joblib.delayed(os.getpid)() for _ in "ab")


def test_wilson_interval_matches_published_values():
    assert wilson_interval(0.5, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert wilson_interval(1.0, 200) == pytest.approx((0.9812, 1.0), abs=1e-4)


def test_the_command_crosses_learners_rooms_and_settings(cli):
    done = cli(
        *("sweep", "--learner", "textbook,hand-written", "random", "--room", "lamp", "dim"),
        *("--set", "epsilon=0.1,0.5", "--seeds", 4, "--steps", 6, "--jobs", 1, "--json"),
    )
    with open(Path(done.data["run"], "sweep.csv"), encoding="utf-8-sig") as file:
        final = {
            (row["learner"], row["room"]): float(row["competent"])
            for row in csv.DictReader(file)
            if row["steps"] == "6"
        }
    assert len(final) == 8
    assert (final["hand-written", "dim"], final["random", "lamp"]) == (1, 0)
    assert done.data["competent"] == pytest.approx(sum(final.values()) / 8)
    assert "<img" in Path(done.data["run"], "report.html").read_text(encoding="utf-8")


def test_no_trials_only_trains_and_still_notices_divergence(cli):
    done = cli(
        *("sweep", "--learner", "textbook", "--set", "alpha=100", "--room", "daylight"),
        *("--seeds", 5, "--steps", 3000, "--trials", 0, "--jobs", 1, "--json"),
    )
    assert done.data["competent"] is None
    assert done.data["results"][0]["diverged"] == 5


def test_a_room_name_stays_text(cli):
    name = "=1+2 $x^$ & 'é'.toml"
    Path(name).write_text("facing = 40")
    cli("sweep", "--room", name, "--seeds", 2, "--steps", 3, "--jobs", 1, "--out", "out")
    assert f",'{name}," in Path("out/sweep.csv").read_text(encoding="utf-8")
    assert "$x^$ &amp; &#39;é&#39;" in Path("out/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--seeds", 10**7], "100000"),
        (["--set", "alpah=1"], "Did you mean 'alpha'"),
        (["--room", "dayligt"], "Did you mean 'daylight'"),
        (["--score-at", 999], "after the last step"),
        (["--jobs", 0], "--jobs"),
        (["--set", "epsilon=0.1"], "It is for --learner textbook"),
        (["--set", "alpha=high"], "learning.alpha"),
        (["--set", "alpha=1", "--set", "learning.alpha=0.5"], "set twice"),
        (["--set", "noise=1", "--set", "noise=2"], "set twice"),
        (["--steps", 5, "--set", "steps=6"], "set twice"),
        (["--set", "noise=1,-3"], "noise"),
        (["--set", "noise=[]"], "no values"),
        (["--set", "room.nosie=1"], "Did you mean 'noise'"),
        (["--set", "drive.sped=1"], "Unknown key"),
        (["--set", "motor.speed=1"], "Unknown key 'motor'"),
        (["--set", "wiring.sensors=1,1"], "port of its own"),
        (["--set", "room.wiring.sensors=2"], "Port 1 is empty"),
        (["--set", "offsets=1,2"], "each of 3 sensors"),
        (["--set", "back_off_seconds=1"], "no effect"),
        (["--set", "seed=3"], "--first-seed"),
        (["--set", "robot=usb"], "--room"),
        (["--set", "learning=3"], "learning"),
        (["--set", "wiring=3"], "wiring"),
        (["--learner", "defualt", "textbook"], "Did you mean 'default'"),
        (["--learner", "gone.py", "textbook"], "Cannot read gone.py"),
        (["--learner", "groups/*.py"], "No file matches"),
    ],
)
def test_bad_sweeps_are_refused_before_any_work(cli, arguments, message):
    done = cli("sweep", *arguments)
    assert (done.status, message in done.err) == (1, True)
    assert not Path("runs").exists()


def test_every_seed_counts_and_has_the_room_that_it_draws():
    found = sweep("hand-written", ["curtained", "random"], 12, 0, first_seed=5, jobs=1)
    real, _ = (frame for _, frame in pd.DataFrame(found.seed_rows).groupby("room"))
    assert real.competent.tolist() == (real.arrivals >= 18).tolist()
    assert [result.seeds for result in found.results] == [12, 12]
    alone = evaluate(make_learner("hand-written"), load_room("curtained", 9), 9)
    assert real.set_index("seed").trip_steps[9] == alone.mean_steps


def test_any_setting_can_be_swept_and_commas_make_one_list_where_one_is_needed(cli):
    sets = "noise=1,3", "drive.wheel_speed=300", "sensors=[3,2,1],[2]", "start_distance=0.5,0.6"
    flags = "--seeds", 2, "--steps", 4, "--trials", 0, "--jobs", 1, "--json"
    done = cli("sweep", *(f"--set={one}" for one in sets), "--set", "Alpha=0.2", *flags)
    fixed = {"learning.alpha": 0.2, "drive.wheel_speed": 300, "room.start_distance": [0.5, 0.6]}
    assert [result["settings"] for result in done.data["results"]] == [
        fixed | {"room.noise": noise, "wiring.sensors": sensors}
        for noise in (1, 3)
        for sensors in ([3, 2, 1], [2])
    ]
    again = cli("sweep", "--settings", Path(done.data["run"], "sweep.json"), "--jobs", 1, "--json")
    assert len(again.data["results"]) == 4
    assert again.data["results"][0]["settings"] == done.data["results"][0]["settings"]


def test_swept_settings_reach_the_room_and_the_robot():
    found = sweep(
        "hand-written", "lamp", 3, 0, trials=4, jobs=1, noise=[0, 50], wheel_speed=(200, 400)
    )
    slow, quick, _, blind = (result.trip_seconds for result in found.results)
    assert slow == pytest.approx(2 * quick, rel=0.15)
    assert blind > 1.5 * quick


def test_flags_replace_the_settings_file(cli):
    Path("s.toml").write_text(
        'learners = ["textbook"]\nseeds = 2\nsteps = 9\ntrials = 0\n[learning]\n'
        "alpha = [0.1, 0.2]\nepsilon = [0.5]\n[drive]\nstep_seconds = 0.2\n"
        "[changes.room]\nnoise = [1, 2]"
    )
    done = cli(
        "sweep", "--settings", "s.toml", "--set=alpha=1", "--set=noise=4", "--set=steps=5", "--json"
    )
    (result,) = done.data["results"]
    assert (result["learner"], result["room"], result["seconds"]) == (
        *("textbook alpha=1 epsilon=0.5", "curtained noise=4", 1.0),
    )


def test_the_results_go_into_pandas_and_equal_the_files():
    found = sweep(
        ["textbook", "hand-written"], "lamp", 4, 300, "out", trials=2, jobs=1, alpha=np.array([0.3])
    )
    assert pd.DataFrame(found).equals(pd.DataFrame(found.rows))
    for name, rows in (
        ("sweep", found.rows),
        ("seeds", found.seed_rows),
        ("learning", found.learning_rows),
    ):
        pd.testing.assert_frame_equal(pd.read_csv(f"out/{name}.csv"), pd.DataFrame(rows))
    learning = pd.DataFrame(found.learning_rows).set_index("learner")
    steady = learning.loc["hand-written"]
    assert steady.reward.isna().all()
    assert steady.arrivals.sum() == steady.trips.sum() > 3
    assert steady.trip_seconds.mean() == pytest.approx(found.results[-1].trip_seconds, rel=0.3)
    assert learning.reward.dropna().between(-1, 1).tolist() == [True] * 10
    assert found.summary().startswith("hand-written")
    assert found.summary() in found._repr_html_()


@pytest.mark.parametrize("out", [[], ["--out", "runs/mine"]])
def test_a_sweep_that_cannot_save_prints_its_results(cli, out):
    Path("runs").write_text("a file, where a folder is needed")
    done = cli(
        "sweep", "--learner", "hand-written", "--room", "lamp", "--seeds", 1, "--steps", 0, *out
    )
    assert (done.status, "100.0%" in done.out, "not saved" in done.err) == (1, True, True)
