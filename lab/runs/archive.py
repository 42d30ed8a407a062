"""Opens a run that was handed in as a zip file."""

import atexit
import io
import shutil
import tempfile
import zipfile
import zlib
from functools import cache
from pathlib import Path, PurePosixPath

from ...agent.errors import BadInputError
from ...robot.run_folder import SETTINGS_FILE
from ..files import MEGABYTE

LARGEST_UNPACKED = 1000 * MEGABYTE


def unpacked(path: Path) -> Path:
    """The run's folder, as a copy that is named after the zip and lasts until this program ends."""
    try:
        with zipfile.ZipFile(path) as archive:
            entries = archive.infolist()
            names = (PurePosixPath(entry.filename) for entry in entries)
            tops = [name.parent for name in names if name.name == SETTINGS_FILE]
            if len(tops) != 1:
                raise BadInputError(f"{path} holds {len(tops)} runs. Zip the folder of one run.")
            if sum(entry.file_size for entry in entries) > LARGEST_UNPACKED:
                raise BadInputError(f"{path} unpacks to more than the limit of 1,000 MB.")
            place = Path(tempfile.mkdtemp(dir=_scratch_folder()))
            archive.extractall(place / "all")
            found = next((place / "all").rglob(SETTINGS_FILE)).parent
            return found.rename(place / path.name)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise BadInputError(
            f"Cannot unpack {path}: {error}. Zip the run's folder again."
        ) from error


def refuse_if_unpacked(folder: Path) -> None:
    """What is written into a temporary copy would be lost."""
    if folder.suffix.lower() == ".zip" and folder.is_relative_to(_scratch_folder()):
        raise BadInputError(f"Nothing can be added to {folder.name}. Unpack it first.")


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
