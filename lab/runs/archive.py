"""Opens a run that was handed in as a zip file."""

import atexit
import io
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from ...agent.errors import BadInputError
from ...robot.run_folder import SETTINGS_FILE, WEIGHTS_FILE, run_number
from ..files import MEGABYTE
from ..progress import say

LARGEST_UNPACKED = 1000 * MEGABYTE
# For each unpacked copy, the path by which the user knows it.
_NAMES: dict[Path, Path] = {}


def zip_in(path: Path) -> Path | None:
    """The zip file that the path names, or leads into."""
    zips = (one for one in (path, *path.parents) if one.suffix.lower() == ".zip" and one.is_file())
    return next(zips, None)


def unpacked(file: Path, path: Path) -> Path:
    """The folder of the run at this path in the file, as a copy that lasts until we exit."""
    try:
        with zipfile.ZipFile(file) as archive:
            # PowerShell writes backslashes.
            entries = {file / one.filename.replace("\\", "/"): one for one in archive.infolist()}
            name, top = _one_run(entries.keys(), path)
            own = {inner: entry for inner, entry in entries.items() if top in inner.parents}
            if sum(entry.file_size for entry in own.values()) > LARGEST_UNPACKED:
                raise BadInputError(f"{name} unpacks to more than the limit of 1,000 MB.")
            folder = Path(tempfile.mkdtemp(dir=_scratch_folder()), name.name)
            for inner, entry in own.items():
                if entry.file_size or not entry.filename.endswith(("/", "\\")):
                    entry.filename = inner.relative_to(top).as_posix()
                    archive.extract(entry, folder)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError) as error:
        raise BadInputError(
            f"Cannot unpack {file}: {error}. Zip the run's folder again."
        ) from error
    _NAMES[folder] = name
    return folder


def _one_run(files: Collection[Path], path: Path) -> tuple[Path, Path]:
    """What to call it, and where it lies. Of one project's numbered runs, the latest counts."""
    runs = sorted(
        file.parent
        for file in files
        if file.name == WEIGHTS_FILE and file.with_name(SETTINGS_FILE) in files
        if path in file.parents
    )
    if len(runs) == 1:
        return path, runs[0]
    learned = [run for run in runs if not run.name.endswith("-seek")]
    numbered = all(re.fullmatch(r"[0-9]+-learn", run.name) for run in learned)
    if len(learned) == 1 or (numbered and len({run.parent for run in learned}) == 1):
        latest = max(learned, key=lambda run: run_number(run.name))
        say(f"{path} holds {len(runs)} runs. Its latest learning run is used.")
        return latest, latest
    if runs:
        some = ", ".join(map(str, runs[:5]))
        raise BadInputError(f"{path} holds {len(runs)} runs. Name one of them, such as: {some}")
    raise BadInputError(f"{path} holds no run: no folder with {SETTINGS_FILE} and {WEIGHTS_FILE}.")


def known_as(folder: Path) -> Path:
    return _NAMES.get(folder, folder)


@contextmanager
def naming_the_zip(folder: Path) -> Iterator[None]:
    """An error must not name a copy that is gone by the time it is read."""
    try:
        yield
    except BadInputError as error:
        error.args = (str(error).replace(str(folder), str(known_as(folder))),)
        raise


def refuse_if_unpacked(folder: Path) -> None:
    """What is written into a temporary copy would be lost."""
    if folder in _NAMES:
        raise BadInputError(
            f"Nothing can be added to {known_as(folder)}. Unpack it first, or give --out."
        )


@cache
def _scratch_folder() -> str:
    folder = tempfile.mkdtemp(prefix="lightseeker-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def pack(folder: Path) -> bytes:
    """The zip to hand in."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted(folder.rglob("[!.]*")):
            archive.write(path, folder.resolve().name / path.relative_to(folder))
    return packed.getvalue()
