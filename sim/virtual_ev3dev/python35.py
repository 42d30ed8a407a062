"""The brick's own Python, 3.5.3, fetched once through micromamba."""

import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

VERSION = "3.5.3"


def brick_python() -> Path | None:
    """None without micromamba, offline, or on a processor that it was never built for."""
    home = user_cache_path("lightseeker", ensure_exists=True) / f"python-{VERSION}"
    complete = home / "complete"
    with FileLock(f"{home}.lock"), suppress(OSError, subprocess.CalledProcessError):
        if not complete.exists():
            shutil.rmtree(home, ignore_errors=True)
            where = ["--prefix", str(home), "--override-channels", "--channel", "conda-forge"]
            command = ["micromamba", "create", "--yes", "--quiet", *where, f"python={VERSION}"]
            subprocess.run(command, capture_output=True, check=True)
            complete.touch()
    return home / "bin" / "python3.5" if complete.exists() else None
