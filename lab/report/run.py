"""The report of one run."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ..runs.folder import REPORT_FILE
from ..runs.run import Run
from ..text import in_seconds, times
from . import charts
from .history import stays_of
from .page import COLOURS, Section, inline_html, short, write_page
from .paths import paths_section
from .summary import PATH_STEPS, Summary
from .words import learner_name, robot_in_words, shown_settings, terms_of

MOST_CHANGES_LISTED = 30
MOST_WEIGHT_CHARTS = 6


def write_run_report(run: Run) -> Path:
    path = run.page_path(REPORT_FILE)
    write_page(path, *report_of(run))
    return path


def run_page(run: Run) -> str:
    """For a notebook."""
    return inline_html(*report_of(run))


def report_of(run: Run) -> tuple[str, str, list[Section]]:
    """The title, the lead and the sections."""
    summary, terms = Summary(run), dict(terms_of(run.stretch))
    sections = [
        charts.progress_section([summary]),
        _changes(summary),
        paths_section(stays_of(run), summary.sample),
        charts.map_section([summary]),
        charts.trials_section([summary]),
        _signals(run, summary, terms),
        _weights(run, summary, terms),
    ]
    shown = [section for section in sections if summary.seconds and section.shows_data()]
    lead = "\n".join(filter(None, _lead(run, summary)))
    return f"Lightseeker run {run.name.resolve().name}", lead, shown


def _lead(run: Run, summary: Summary) -> Iterator[str]:
    yield summary.verdict.sentence
    stretch = run.stretch
    robots = ", and then ".join(dict.fromkeys(map(robot_in_words, run.record.stretches)))
    driver = "Another learner" if stretch.from_log else f"The learner {learner_name(stretch)}"
    yield (
        f"{driver} drove {robots} for {run.duration()}, with seed {run.settings.seed}. "
        f"Its task, {shown_settings(stretch)['task']}, was to {stretch.task_class().AIM}."
    )
    task, events = stretch.task_class(), run.timeline["event"]
    counts = {words: int((events == event).sum()) for event, words in task.EVENTS.items()}
    told = task.EVENTS.get(task.GOAL[0]) if task.GOAL else None
    yield " ".join(f"It {words} {times(n)}." for words, n in counts.items() if n and words != told)
    warnings = dict.fromkeys(text for one in run.record.stretches for text in one.warnings)
    yield from (f"It warned: {text}" for text in warnings if text not in summary.verdict.sentence)


def _changes(summary: Summary) -> Section:
    marks = summary.marks[:MOST_CHANGES_LISTED]
    rows = [
        [mark.sentence, f"{mark.step:,}", in_seconds(time)]
        for mark, time in zip(marks, summary.mark_times, strict=False)
    ]
    text = "Upright lines mark these on the curves."
    if len(marks) < len(summary.marks):
        text += f" These are the first {len(marks)} of {len(summary.marks):,}."
    return Section("What changed", text, table=[["change", "after step", "time"], *rows])


def _signals(run: Run, summary: Summary, terms: dict[str, str]) -> Section:
    # In a long run, all of the readings together would be one smudge.
    log = {name: values[-PATH_STEPS:] for name, values in summary.sample.items()}
    figures: list[Any] = []
    if np.isfinite(log[run.columns.reading[0]]).any():
        axes = charts.time_chart([summary], "reading", "Readings")
        for name, ink in zip(run.columns.reading, (3, 0, 4), strict=False):
            label = f"{name} sensor"
            charts.draw_line(axes, log["time"], log[name], color=COLOURS[ink], lw=0.9, label=label)
        if log["step"][0] > 1:
            axes.set(title=f"Readings in the last {PATH_STEPS} steps", xlim=log["time"][[0, -1]])
        figures.append(axes.figure)
    ylabel = "mean of the latest updates"
    rewards = charts.curve_charts([summary], ylabel, "Reward and surprise", "reward", "surprise")
    text = f"{terms['Step']} {terms['Reading']}\n{terms['Reward'] if rewards else ''}"
    return Section("What it saw", text, figures + rewards)


def _weights(run: Run, summary: Summary, terms: dict[str, str]) -> Section:
    sample, inputs, actions = summary.sample, run.stretch.inputs, run.stretch.spec().action_names
    figures: list[Any] = []
    if run.stretch.mode == "learn" and np.isfinite(sample[run.columns.weights[0]]).any():
        for place, name in enumerate(inputs[:MOST_WEIGHT_CHARTS]):
            axes = charts.time_chart([summary], "weight", f"Input: {short(name, 24)}")
            for action, column in enumerate(run.columns.weights[place :: len(inputs)]):
                style = {"color": charts.colour(action), "label": f"“{actions[action]}”"}
                charts.draw_line(axes, sample["time"], sample[column], **style)
            figures.append(axes.figure)
    meanings = (f"{term}: {text}" for term, text in terms.items() if term.startswith("The input"))
    text = [terms.get("Weights", ""), *meanings]
    if any(mark.label == "swap" for mark in summary.marks):
        text.append("Actions keep their names after a swap of the cables, but turn the other way.")
    rows = [
        [name, *(f"{weight:+z.3f}" if abs(weight) < 1e4 else f"{weight:+.1e}" for weight in row)]
        for name, row in zip(actions, run.weights, strict=False)
    ]
    return Section("Weights", "\n".join(text), figures, [["action", *inputs], *rows])
