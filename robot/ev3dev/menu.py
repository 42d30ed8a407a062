"""Makes the order for a start from the brick's own menu, out of the runs on the card."""

import json
import os

from ...agent.errors import LightseekerError
from ..run_folder import FORMAT, PREVIOUS_WEIGHTS_FILE, SETTINGS_FILE, WEIGHTS_FILE, run_number
from .layout import MIGRATED_FILE, RUNS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

COUNTDOWN = 3


def menu_order(mode: str) -> "dict[str, Any]":
    """Learn anew as the last learning run did, or seek with the newest weights."""
    for name in sorted(os.listdir(RUNS) if os.path.isdir(RUNS) else [], key=run_number)[::-1]:
        migrated = _read(name, MIGRATED_FILE)
        record = migrated.get("record", _read(name, SETTINGS_FILE))
        saved = migrated.get("saved", _read(name, WEIGHTS_FILE, PREVIOUS_WEIGHTS_FILE))
        if record.get("format") != FORMAT or (mode == "seek" and not saved):
            continue  # cut short by a power cut: an older run will do
        stretch = record["stretches"][-1]
        if stretch["mode"] in ("learn", mode):
            stretch["settings"]["steps"] += stretch["first_step"]  # as long as that whole run
            stretch.update(mode=mode, first_step=0, first_time=0.0)
            record.update(id=os.urandom(16).hex(), stretches=[stretch])
            return {"record": record, "saved": saved if mode == "seek" else None}
    raise LightseekerError("No run is on this brick yet. Do one from the laptop first.")


def _read(run: str, *names: str) -> "dict[str, Any]":
    """The first of these files that is whole, or else nothing."""
    for name in names:
        try:
            with open(os.path.join(RUNS, run, name), encoding="utf-8") as file:
                return dict(json.load(file))
        except (OSError, ValueError):
            continue
    return {}
