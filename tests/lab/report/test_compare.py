import json
import shutil
import tracemalloc
from pathlib import Path

import pandas as pd
import pytest

import lightseeker
from lightseeker.lab.report.compare import compare
from lightseeker.lab.report.trips import timed_trips
from lightseeker.lab.report.verdict import verdict_of
from support.browsers import chromium
from support.live import SIX_BY_FOUR, learned_without_poses, own_learner
from support.pages import figure_faults, phone_faults
from support.runs import learned

FORMAT_1 = Path(__file__).parents[1] / "runs" / "format-1"


def sections_of(comparison):
    return {section.title: section for section in comparison._content[1]}


def map_among(sections):
    return sections.get("What it learned") or sections["What it chooses"]


def test_the_table_the_verdict_and_the_curves_follow_the_runs(cli):
    good = learned(robot="sim:lamp")
    learned(robot="sim:lamp", alpha=0.0)
    found = lightseeker.compare([good, 2])
    assert found.rows[0]["result"] == verdict_of(good).sentence
    assert found.differences == {"learning.alpha": [f"{good.settings.learning['alpha']:g}", "0"]}
    frame = pd.DataFrame(found.rows).set_index("run")
    assert frame.loc["001-learn", ["steps", "seconds"]].tolist() == [600, 60]
    assert frame.loc["001-learn", "arrivals"] == len(timed_trips(good).trips) > 0
    reward = sections_of(found)["Reward"].figures[0]
    assert [line.get_label() for line in reward.axes[0].lines] == ["001-learn", "002-learn"]
    assert len(map_among(sections_of(found)).figures) == 2
    assert found.result in found._repr_html_()
    assert found.page == Path("runs/003-compare/report.html")

    same = cli("compare", 1, "runs/001-learn", "--out", "same.html", "--json").data
    assert same["result"].startswith("No run is clearly best")
    assert (same["differences"], same["report"]) == ({}, "same.html")
    assert [row["run"] for row in same["runs"]] == ["001-learn (1)", "001-learn (2)"]


def test_any_runs_go_together_and_no_code_of_theirs_is_run():
    code = SIX_BY_FOUR + "open('ran', 'w').close()\n"
    for group, text in (("a", code), ("b", code.replace("1.0]", "0.5]  # <b>half</b>"))):
        Path(own_learner()).write_text(text)
        made = learned(Path(group, "run"), learner="mine.py", steps=200)
    Path("ran").unlink()
    zipped = shutil.make_archive("group c", "zip", "a")
    others = [learned_without_poses((2,), steps=100), FORMAT_1, learned(steps=0)]
    found = compare(["a/run", made, zipped, *others], "class")
    assert not Path("ran").exists()
    assert [row["simulated"] for row in found.rows] == [True, True, True, False, True, True]
    assert {"action 6", "inputs", "code", "wiring.sensors"} <= found.differences.keys()
    sections = sections_of(found)
    first, second, third = (one for title, one in sections.items() if title.startswith("The code"))
    assert (first.text, first.code[1:].split("\n ")) == (
        "Written without a template.",
        code.splitlines(),
    )
    assert "# <b>half</b>" in second.code
    assert third.text == "The same as that of a/run."
    maps = sections["What it chooses"].figures
    assert ["from the log" in one.axes[0].get_xlabel() for one in maps] == [True] * 3 + [False] * 2
    assert [
        fault for one in (*maps, *sections["What happened"].figures) for fault in figure_faults(one)
    ] == []
    with chromium() as browser:
        tab = browser.new_page()
        assert phone_faults(tab, Path("class/report.html")) == []
        assert tab.locator("article b").count() == 0


def test_bad_input_is_explained_and_nothing_is_overwritten(cli):
    learned(steps=5)
    Path("notes.html").write_text("mine")
    assert "nothing is overwritten" in cli("compare", 1, "--out", "notes.html").err
    assert Path("notes.html").read_text() == "mine"
    assert "There is no run '7'" in cli("compare", 1, 7).err
    for runs in ("1", 1, []):
        with pytest.raises(lightseeker.LightseekerError, match="compare"):
            compare(runs)
    assert list(Path("runs").glob("*compare")) == []


def test_a_room_file_that_was_edited_between_two_runs_shows():
    for noise in (1, 3):
        Path("room.toml").write_text(f"noise = {noise}")
        learned(robot="sim:room.toml", learner="random", steps=5)
    assert compare([1, 2]).differences == {"room.noise": ["1", "3"]}
    # A task brings a room of its own, which is no news.
    other_tasks = compare([learned(task=task, steps=1) for task in ("line", "torch")])
    assert not [name for name in other_tasks.differences if name.startswith("room.")]
    assert [row["arrivals"] for row in other_tasks.rows] == [None, 0]


def test_a_hand_in_is_named_after_the_student():
    run = learned(steps=0)
    zips = ["in/anna/001-learn", "in/ben/runs/004-learn", "in/cy/mine", "in/di/mine", "in/red"]
    paths = [shutil.make_archive(name, "zip", run.folder) for name in zips]
    names = [row["run"] for row in compare([*paths, run]).rows]
    assert names == ["anna", "ben", "cy/mine", "di/mine", "red", "001-learn"]
    assert [row["run"] for row in compare(paths[2:4]).rows] == ["cy", "di"]


def test_students_folders_are_compared_whatever_they_called_their_zips(cli):
    run = learned(steps=0)
    names = ["anna/001-learn", "ben/project", "cy/My Run (1)"]
    zips = [shutil.make_archive(f"in/{name}", "zip", run.folder) for name in names]
    Path("in/ben/._project.zip").write_text("from a Mac")
    for named in zips, sorted(Path("in").iterdir()):
        assert [row["run"] for row in compare(named).rows] == ["anna", *names[1:]]
    assert "in holds 3 runs. Name one, such as: in/anna/001-learn.zip" in cli("compare", "in").err


def test_each_students_code_is_shown_against_the_template(cli):
    cli("template", "anna.py")
    text = Path("anna.py").read_text()
    usual = "        return super().reward(reading, next_reading)"
    Path("ben.py").write_text("import lib\n" + text.replace(usual, f"{usual} * lib.SIGN"))
    runs = [learned(Path("anna"), learner="anna.py", steps=1)]
    for sign in (1, -1):
        Path("lib.py").write_text(f"SIGN = {sign}")
        runs.append(learned(Path(f"ben{sign}"), learner="ben.py", steps=1))
    found = compare(runs)
    sections = sections_of(found)
    assert sections["The code of anna: anna.py"].text == "The template my_learner.py, unchanged."
    changes = sections["The code of ben1: ben.py"].code.splitlines()
    assert [line for line in changes if line[0] == "+"] == ["+import lib", f"+{usual} * lib.SIGN"]
    assert sections["The code of ben-1: lib.py"].code == " SIGN = -1"
    assert len(set(found.differences["code"])) == 3


def test_the_parts_that_a_student_deleted_do_not_bury_their_own_lines(cli):
    cli("template", "anna.py")
    kept = Path("anna.py").read_text().partition("    def reward")[0]
    Path("anna.py").write_text(kept + "    def reward(self, before, after):\n        return 1\n")
    section = sections_of(compare([learned(learner="anna.py", steps=1)]))
    changes = section["The code of 001-learn: anna.py"].code.splitlines()
    assert [line[:4] for line in changes if line[0] in "+-"] == ["- … ", "+   ", "+   "]


def test_a_hand_in_that_cannot_be_read_is_listed_and_the_class_is_compared(cli):
    for name in ("anna", "ben", "cleo"):
        learned(steps=5, out=Path(name), learner=own_learner())
    Path("ben/steps.csv").write_text("my answers\n")
    next(Path("cleo/code").iterdir()).write_bytes(b"# caf\xe9")
    Path("dan.zip").write_text("no zip")
    answer = cli("compare", "anna", "ben", "cleo", "dan.zip", "--json")
    assert (answer.status, [row["run"] for row in answer.data["runs"]]) == (0, ["anna", "cleo"])
    assert list(answer.data["broken"]) == ["ben", "dan.zip"]
    assert "dan.zip is left out. Cannot unpack" in Path(answer.data["report"]).read_text("utf-8")
    assert "not a step log" in cli("compare", "anna", "ben").out
    nothing = cli("compare", "ben", "dan.zip")
    assert nothing.status == 1
    assert "not a step log" in nothing.err
    assert "dan.zip" in nothing.err


def test_a_class_needs_no_more_memory_than_its_largest_run():
    run = learned(steps=5, learner=own_learner())
    saved = json.loads((run.folder / "weights.json").read_text())
    saved["state"]["table"] = [[0.5]] * 100_000
    (run.folder / "weights.json").write_text(json.dumps(saved))

    def peak(count):
        tracemalloc.start()
        try:
            compare([run.folder] * count)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    compare([run.folder])  # the first one imports the charts
    assert peak(4) < 1.5 * peak(1)


def test_running_out_of_memory_is_said_plainly(cli, monkeypatch):
    learned(steps=5)
    monkeypatch.setattr(json, "loads", lambda _: bytes(2**62))
    answer = cli("compare", 1)
    assert answer.status == 1
    assert "Out of memory" in answer.err
