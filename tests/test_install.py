"""The two documented ways to install: uv, and run.py."""

import json
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from support.checkout import ROOT, copy_checkout

pytestmark = pytest.mark.skipif(os.name == "nt", reason="uses symbolic links and POSIX paths")


def install(command, folder, **options):
    """Return the installed package."""
    folders = {"UV_TOOL_DIR": os.path.abspath("tools"), "UV_TOOL_BIN_DIR": os.path.abspath("bin")}
    words = [sys.executable, "-m", *shlex.split(command)]
    subprocess.run(words, cwd=folder, env=os.environ | folders | options, check=True)
    (installed,) = Path().glob("tools/lightseeker/lib/*/site-packages/lightseeker")
    return installed


def lightseeker(*words):
    return json.loads(subprocess.check_output(["bin/lightseeker", *words, "--json"]))


def test_the_documented_uv_command_installs_from_a_git_url(tmp_path):
    source = copy_checkout(tmp_path / "source")
    git = ["git", "-C", source, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for words in (
        ["init"],
        ["add", "--force", "."],
        ["commit", "--no-gpg-sign", "--message", "Copy"],
    ):
        subprocess.run([*git, *words], check=True, capture_output=True)
    (command,) = re.findall(r"(?m)^uv .*git\+URL.*", (ROOT / "docs/install.md").read_text("utf-8"))
    command = command.replace("URL", source.as_uri())
    installed = install(command, tmp_path, UV_CONSTRAINT=str(ROOT / "requirements.lock"))
    for layer in "tasks", "agent", "robot", "sim", "lab", "cli":
        for path in (source / layer).rglob("*.*"):
            assert (installed / path.relative_to(source)).exists(), f"{path} is not installed"
    shutil.rmtree(source)
    assert Path(lightseeker("learn", "--steps", "50")["run"], "report.html").exists()


def test_the_readmes_command_works_with_the_oldest_libraries_and_installs_nothing_stale(tmp_path):
    source = copy_checkout(tmp_path / "source")
    stale = source / "build/lib/lightseeker/of_an_older_release.py"
    stale.parent.mkdir(parents=True)
    stale.touch()
    (command,) = re.findall(r"(?m)^uv tool .*", (ROOT / "README.md").read_text("utf-8"))
    assert not (install(command, source, UV_RESOLUTION="lowest-direct") / stale.name).exists()
    assert lightseeker("learn", "--steps", "50")["steps"] == 50
    assert lightseeker("sweep", "--seeds", "2", "--steps", "20")


@pytest.fixture
def project(tmp_path):
    """run.py beside a project that needs no packages, and so is quick to install."""
    shutil.copy(ROOT / "run.py", tmp_path)
    Path("requirements.lock").touch()
    Path("pyproject.toml").write_text('[project]\nname = "lightseeker"\nversion = "0"\n')
    Path("lightseeker").mkdir()
    Path("lightseeker/cli.py").write_text("import sys; print(*sys.argv[1:])")
    return lambda: subprocess.run(
        [sys.executable, "run.py", "hello"], capture_output=True, text=True
    )


def test_run_py_rebuilds_an_environment_whose_python_has_gone(project):
    venv.create(".venv", symlinks=True)
    Path(".venv/installed-").write_bytes(runpy.run_path("run.py")["recipe"]())
    for link in Path(".venv/bin").glob("python*"):
        link.unlink()
        link.symlink_to("/uninstalled/python3")
    first, second = project(), project()
    assert (first.returncode, first.stdout) == (0, "hello\n")
    assert "has gone" in first.stderr
    assert (second.stdout, second.stderr) == ("hello\n", "")


def test_run_py_says_when_it_cannot_make_its_environment(project):
    Path(".venv").write_text("a file in the way")
    result = project()
    assert result.returncode == 1
    assert "Cannot make" in result.stderr
    assert "Traceback" not in result.stderr
