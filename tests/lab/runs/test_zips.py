"""Hand-ins, as students' tools make them."""

import zipfile
from pathlib import Path

import pytest

import lightseeker
from lightseeker.lab.runs.archive import pack
from lightseeker.lab.runs.folder import open_run
from support.runs import learned

CLUTTER = [".vscode/settings.json", "__MACOSX/runs/001-learn/._weights.json", "../outside.txt"]


def zipped(places, clutter=(), slash="/"):
    """`places` has the run for each folder inside the zip."""
    with zipfile.ZipFile("group.zip", "w") as archive:
        for name in clutter:
            archive.writestr(name, "{}")
        for place, run in places.items():
            for path in run.folder.iterdir():
                name = f"{place}/{path.name}".lstrip("/").replace("/", slash)
                archive.writestr(name, path.read_bytes())
    return "group.zip"


@pytest.mark.parametrize("slash", ["/", "\\"])
@pytest.mark.parametrize("place", ["", "001-learn", "lab 2/lab 2/runs/001-learn"])
def test_the_run_is_found_wherever_it_lies(place, slash):
    run = learned(steps=5)
    opened = open_run(zipped({place: run}, CLUTTER, slash))
    assert (opened.weights, len(opened.log["step"])) == (run.weights, 5)
    assert opened.name == Path("group.zip")


def test_of_a_whole_project_the_latest_learning_run_counts(capsys):
    names = ("009-learn", "010-learn", "011-seek")
    zipped({f"runs/{name}": learned(steps=int(name[:3])) for name in names}, CLUTTER)
    assert open_run("group.zip").name == Path("group.zip/runs/010-learn")
    assert "holds 3 runs" in capsys.readouterr().err
    assert open_run("group.zip/runs/009-learn").saved.steps == 9


def test_the_runs_of_several_people_are_never_chosen_among():
    zipped({"anna/001-learn": learned(steps=1), "ben/002-learn": learned(steps=2)})
    with pytest.raises(lightseeker.LightseekerError, match=r"Name one of them.*anna"):
        open_run("group.zip")
    assert open_run("group.zip/anna").saved.steps == 1


def test_a_packed_run_is_whole_and_is_named_by_its_zip(cli):
    run = learned(Path("mine"), steps=20)
    Path("hand in.zip").write_bytes(pack(run.folder))
    assert lightseeker.load("hand in.zip").weights == run.weights
    assert "hand in.zip. Unpack it first" in cli("learn", "--resume", "hand in.zip").err
    assert learned(Path("on"), open_run("hand in.zip"), steps=1).saved.steps == 21


@pytest.mark.parametrize("name", ["weights.json", "steps.csv"])
def test_damage_inside_is_named_by_the_zip(name):
    run = learned(steps=5)
    (run.folder / name).write_text("nonsense\n")
    with pytest.raises(lightseeker.LightseekerError, match=rf"(^| )group\.zip.{name}"):
        open_run(zipped({"mine": run})).summary()


def test_a_zip_that_is_cut_short_or_holds_no_run_says_so(cli):
    assert "holds no run" in cli("seek", zipped({}, CLUTTER)).err
    Path("broken.zip").write_bytes(pack(learned(steps=1).folder)[:300])
    assert "Cannot unpack" in cli("seek", "broken.zip").err
