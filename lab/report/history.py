"""Where a run was, and what changed in its course. The pages mark each change on their curves."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...robot.record import REVERSALS
from ..runs.record import RunRecord, Stretch
from ..runs.run import Run
from ..runs.step_log import Log
from .words import differences, robot_in_words, shown_settings

# Dragging the lamp moves it on many steps. Moves this close together are one mark.
DRAG_STEPS = 20
LOGGED = {
    "forgot": ("forgot", "It was made to forget what it had learned."),
    "weight set": ("weight set", "A weight was set by hand."),
    "restored": ("restored", "It got back what it had forgotten."),
} | {event: ("motor fixed", f"It corrected its motors: {event}.") for event in REVERSALS}


class Stay(NamedTuple):
    """Stretches that follow each other with the same robot, in the same room or in none."""

    stretches: list[Stretch]
    first_step: int  # how many steps came before
    last_step: int


class Mark(NamedTuple):
    step: int  # the last one before the change
    label: str
    sentence: str


def place_of(stretch: Stretch) -> object:
    """Equal for stretches with one robot in one room, whatever was moved or swapped between."""
    moved = {"lamp_x", "lamp_y", "lamp_orbit", "wiring"}
    room = stretch.room and stretch.room.model_dump(exclude=moved)
    return room or stretch.serial_number or stretch.settings.robot, stretch.from_log


def by_place(stretches: Iterable[Stretch]) -> list[list[Stretch]]:
    return [list(alike) for _, alike in groupby(stretches, key=place_of)]


def stays_of(run: Run) -> list[Stay]:
    """Those that have steps."""
    groups = by_place(run.record.stretches)
    edges = [*(group[0].first_step for group in groups), int(run.timeline["step"].max(initial=0))]
    stays = map(Stay, groups, edges, edges[1:])
    return [stay for stay in stays if stay.last_step > stay.first_step]


def time_after(timeline: Log, steps: Sequence[int]) -> NDArray[np.float64]:
    """The robot's time at the end of each of these steps."""
    rows = np.searchsorted(timeline["step"], steps, side="right")
    return np.asarray(np.r_[0.0, timeline["time"]][rows])


def logged_marks(log: Log) -> list[Mark]:
    """The changes that only the log holds."""
    rows = (log["event"] != "").nonzero()[0]
    events = zip(log["step"][rows].tolist(), log["event"][rows], strict=True)
    return [Mark(int(step) - 1, *LOGGED[event]) for step, event in events if event in LOGGED]


def all_marks(record: RunRecord, logged: Iterable[Mark]) -> list[Mark]:
    marks = [_resumed(*pair) for pair in pairwise(record.stretches)]
    marks += [mark for stretch in record.stretches for mark in world_changes(stretch)]
    return sorted([*marks, *logged], key=lambda mark: mark.step)


def world_changes(stretch: Stretch) -> Iterator[Mark]:
    last_move = -DRAG_STEPS
    for change in list(stretch.changes):
        if change.event == "swapped":
            yield Mark(change.step, "swap", "The motor cables were swapped.")
            continue
        if change.step - last_move >= DRAG_STEPS:
            yield Mark(change.step, "lamp", "The lamp was moved.")
        last_move = change.step


def _resumed(before: Stretch, stretch: Stretch) -> Mark:
    label, words = "resumed", "The run was resumed"
    if before.from_log and not stretch.from_log:
        label, words = "drives", f"From here on it drove {robot_in_words(stretch)} itself"
    elif place_of(before) != place_of(stretch):
        label = "new room" if before.room and stretch.room else "new robot"
        words += f" on {robot_in_words(stretch)}"
    if before.failure:
        words = f"It failed: {before.failure.splitlines()[0].rstrip('.')}. {words}"
    changed = differences([shown_settings(before), shown_settings(stretch)])
    listed = ", ".join(
        f"{name} = {new}" for name, (_, new) in changed.items() if name not in ("robot", "room")
    )
    return Mark(stretch.first_step, label, f"{words}, with {listed}." if listed else f"{words}.")
