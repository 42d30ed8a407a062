"""A recorded run as a page that plays by itself, with no server."""

import base64
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...agent.errors import BadInputError
from ...robot.run_folder import write_atomically
from ...sim.scenery import walker_at
from ..report.history import all_marks
from ..report.verdict import verdict_of
from ..runs.run import Run
from ..runs.step_log import WORDS, Log
from . import page
from .curve import Curve
from .render import render

REPLAY_FILE = "replay.html"
MOST_PACKED_BYTES = 3_200_000  # 4.3 MB as text
MOST_NUMBERS_READ = 6_000_000
# A run that does not fit keeps its opening, where the learning is, and then evenly spaced clips.
OPENING_STEPS = 3000
CLIP_STEPS = 300

# Numbers are kept in thousandths, except for these and the weights.
SCALES = {"step": 1, "age": 1, "time": 10, "alpha": 100_000} | dict.fromkeys(WORDS, 1)
WEIGHT_SCALE = 10_000


def write_replay(run: Run, path: Path) -> int:
    """Return how many of the run's steps the page holds."""
    steps = run.timeline["step"]
    if not len(steps):
        raise BadInputError(f"{run.name} has no steps to play. Record some: lightseeker learn")
    curve, shown = Curve.of(run), page.describe(run.record.stretches)
    names = ["time", "phase", "event", "action", "explored", "age", "score", *run.columns.update]
    names += [name for group in shown["groups"].values() for name in group]
    stride = 1 + len(steps) * len(set(names)) // MOST_NUMBERS_READ
    log = run.read_log(names, _clips(len(steps), stride))
    _add_walker(run, log)
    posed = set(run.stretch_numbers(log["step"][np.isfinite(log["x"])]).tolist())
    for number, stretch in enumerate(shown["stretches"]):
        stretch["room"] = stretch["room"] if number in posed else None
    recording = _recording(log, SCALES | dict.fromkeys(run.columns.weights, WEIGHT_SCALE))
    marks = all_marks(run.record, curve.marks)
    shown |= {
        "lastStep": int(steps[-1]),
        "recording": recording | {"whole": recording["count"] == len(steps)},
        "curve": curve.for_page(),
        "trips": curve.timer.trips,
        "marks": marks,
        "result": verdict_of(run).sentence,
    }
    write_atomically(str(path), render("replay", shown))
    return int(recording["count"])


def _clips(count: int, stride: int) -> NDArray[np.bool_]:
    """Which rows to keep: the opening, and every `stride`-th clip, counted from the end."""
    rows = np.arange(count)
    kept: NDArray[np.bool_] = (rows < OPENING_STEPS) | (rows[::-1] // CLIP_STEPS % stride == 0)
    return kept


def _add_walker(run: Run, log: Log) -> None:
    places, numbers = np.full((len(log["step"]), 2), np.nan), run.stretch_numbers(log["step"])
    for number, stretch in enumerate(run.record.stretches):
        if stretch.room and stretch.room.walker:
            for row in np.flatnonzero(numbers == number):
                places[row] = walker_at(stretch.room, log["time"][row])
    log["walker_x"], log["walker_y"] = places.T


def _recording(log: Log, special_scales: dict[str, int]) -> dict[str, Any]:
    words = {name: sorted(set(log[name])) for name in WORDS}
    log |= {name: np.searchsorted(np.array(words[name], object), log[name]) for name in WORDS}
    scales = [special_scales.get(name, 1000) for name in log]
    stride = 1
    while True:
        kept = _clips(len(log["step"]), stride)
        columns = (values[kept] for values in log.values())
        packed = zlib.compress(b"".join(map(_byte_planes, columns, scales)), 4)
        if len(packed) <= MOST_PACKED_BYTES or kept.sum() <= OPENING_STEPS + CLIP_STEPS:
            break
        stride = 1 + stride * len(packed) // MOST_PACKED_BYTES
    return {
        "columns": list(log),
        "scales": scales,
        "words": words,
        "count": int(kept.sum()),
        "packed": base64.b64encode(packed).decode(),
    }


def _byte_planes(column: NDArray[Any], scale: int) -> bytes:
    """Each float's bits, as they differ from the one before, all first bytes first.

    Neighbouring steps are alike, so this leaves long runs of zeros for zlib.
    """
    with np.errstate(over="ignore"):
        bits: NDArray[np.uint32] = np.rint(column * scale).astype("<f4").view("<u4")
    bits[1:] ^= bits[:-1]
    return bits.view(np.uint8).reshape(-1, 4).T.tobytes()
