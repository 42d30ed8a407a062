"""The sections that a report and a comparison share. Each shows one run or several."""

from collections.abc import Sequence
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.ticker import PercentFormatter

from ...agent.spec import STANDARD_ACTIONS
from ...sim.world import Floats
from ..evaluation.learned_map import LearnedMap
from .page import COLOURS, Section, new_chart, short
from .summary import Summary
from .verdict import NOTHING_LEARNED
from .words import TRIP, room_in_words

MORE_COLOURS = (*COLOURS, *(to_hex(colormaps["tab20b"](n * 7 % 20)) for n in range(20)))
DASHES = ("-", "--", "-.")
# The colour that each curve or mark has on a page of one run, and how it is drawn.
STYLES = {
    "a trip": (3, "o-"),
    "not there yet": (4, "x"),
    "arrived by hand": (5, "^"),
    "reward": (1, "-"),
    "surprise": (2, "-"),
    "hand-written": (6, ":"),
    "swap": (5, "--"),
    "lamp": (2, ":"),
    "forgot": (4, "-."),
    "restored": (0, "-."),
}
MARK_NAMES = {"swap": "cables swapped", "lamp": "lamp moved"}


def colour(number: int) -> str:
    return MORE_COLOURS[number % len(MORE_COLOURS)]


def time_chart(runs: Sequence[Summary], ylabel: str, title: str) -> Axes:
    """With an upright line for each change in the runs."""
    axes = new_chart("robot time (s)", ylabel, title, 2.7)
    seconds = max(run.seconds for run in runs)
    axes.set_xlim(-0.02 * seconds, 1.02 * max(seconds, 0.1))  # so the axis hides no early point
    for number, run in enumerate(runs):
        for label in dict.fromkeys(mark.label for mark in run.marks):
            times = run.mark_times[[mark.label == label for mark in run.marks]]
            ink, dashes = STYLES.get(label, (6, "-."))
            axes.plot(
                np.repeat(times, 3),
                np.tile([0, 1, np.nan], len(times)),
                dashes,
                transform=axes.get_xaxis_transform(),
                label=run.prefix + MARK_NAMES.get(label, label),
                color=colour(number if run.name else ink),
                linewidth=1.2,
            )
    return axes


def draw_line(axes: Axes, times: Floats, values: Floats, form: str = "-", **style: Any) -> None:
    """A single point would not show as a line."""
    axes.plot(times, values, "o" if len(times) == 1 and form in DASHES else form, ms=5, **style)


def curve_charts(runs: Sequence[Summary], ylabel: str, title: str, *names: str) -> list[Any]:
    """A figure of these curves, or none if no run has one. Named runs each have a colour."""
    found = [(n, run, name) for n, run in enumerate(runs) for name in names if name in run.curves]
    if not found:
        return []
    axes = time_chart(runs, ylabel, title)
    axes.update_datalim([(0, 0)])
    for number, run, name in found:
        ink, form = STYLES.get(name, (0, "-"))
        label = name
        if run.name:
            # The dashes differ too, so that a curve still shows where another lies on it.
            ink, form = number, form.replace("-", DASHES[number % len(DASHES)])
            label = run.name if name == names[0] else run.prefix + name
        draw_line(axes, *run.curves[name], form, color=colour(ink), label=label)
    return [axes.figure]


def progress_section(runs: Sequence[Summary]) -> Section:
    """What the verdict rests on."""
    names = "a trip", "not there yet", "arrived by hand"
    trips = curve_charts(runs, "seconds for the trip", "Trips", *names)
    scores = curve_charts(runs, "mean of the latest steps", "Score", "score")
    text = f"{TRIP} Of very many trips, the later dots are means of several." * len(trips)
    meanings = " ".join(
        dict.fromkeys(run.score_help or "" for run in runs if "score" in run.curves)
    )
    text += f"\nThe task gives each step a score. Higher is better. {meanings}" * len(scores)
    return Section("What happened", text.strip(), trips + scores)


def trials_section(runs: Sequence[Summary]) -> Section:
    scored = {run.prefix: run.trials for run in runs if run.trials}
    rooms = " and ".join(dict.fromkeys(room_in_words(one.room_name) for one in scored.values()))
    text = [
        "These did not happen in the run. In a trial, the weights of one moment are frozen and "
        f"drive from a new start, simulated in {rooms}."
    ]
    for prefix, one in scored.items():
        label, (first, last) = one.measure.LABEL, one.values[[0, -1]]
        text.append(f"{prefix}{label.capitalize()}: {first:.3g} at first, {last:.3g} in the end.")
        if (arrived := one.figures.get("arrivals")) is not None:
            text[-1] += (
                f" The first weights arrive in {arrived[0]:.0f} of {one.measure.trials} trials, "
                f"and the final ones in {arrived[-1]:.0f}. A miss counts with all its time."
            )
    reference = ["hand-written"] * (len(runs) == 1)
    labels = dict.fromkeys(one.measure.LABEL for one in scored.values())
    figures = [curve_charts(runs, one, "Frozen weights", one, *reference)[0] for one in labels]
    return Section("Simulated trials", "\n".join(text), figures)


def map_section(runs: Sequence[Summary]) -> Section:
    maps = [(run.name, run.learned) for run in runs if run.learned]
    # A move has the same colour in every map of a page.
    moves = [*dict.fromkeys([*dict(STANDARD_ACTIONS), *(m for _, one in maps for m in one.moves)])]
    figures = [_map_figure(name, one, moves) for name, one in maps]
    text = "The moves that it chooses when it does not explore."
    if len(runs) == len(maps) == 1:
        text += "\n" + " ".join(f"{line}." for line in maps[0][1].in_words())
    in_vain = any(run.verdict.kind in NOTHING_LEARNED for run in runs if run.learned)
    return Section("What it chooses" if in_vain else "What it learned", text, figures)


def _map_figure(owner: str, learned: LearnedMap, moves: list[str]) -> Any:
    if learned.by_bearing is None:
        counts, ticks = np.array(list(learned.cases.values())), list(learned.cases)
        places = (np.arange(len(ticks)) + 0.5) / len(ticks)
    else:
        counts, places = learned.by_bearing[::-1], np.linspace(0, 1, 5)
        ticks = [f"light {side}" for side in ("behind", "left", "ahead", "right", "behind")]
    axes = new_chart(f"share of its choices\n({learned.source})", "", short(owner), 3.1)
    axes.figure.subplots_adjust(left=0.27, bottom=0.23)
    shares = counts / np.maximum(1, counts.sum(axis=1, keepdims=True))
    edges = np.linspace(0, 1, len(shares) + 1)
    for move, share, end in zip(learned.moves, shares.T, shares.cumsum(axis=1).T, strict=True):
        if share.any():
            style: Any = {"color": colour(moves.index(move)), "label": move, "fill": True}
            axes.stairs(end, edges, baseline=end - share, orientation="horizontal", **style)
    axes.set(xlim=(0, 1), ylim=(1, 0), xticks=(0, 0.5, 1))
    axes.set_yticks(places, [fill(tick, 12, max_lines=2, placeholder="…") for tick in ticks])
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return axes.figure
