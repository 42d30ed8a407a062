"""The tables and the page of a sweep."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..report.page import COLOURS, Section, inline_html, write_page
from . import charts
from .ranking import Standing, compared, percent, ranked, seeds_text
from .results import Result, SweepResults

TITLE = "Lightseeker sweep"


def table(results: Sequence[Result]) -> list[list[str]]:
    rows = []
    for one in results:
        row = {
            "learner": one.learner,
            "room": one.room,
            "steps": f"{one.steps} ({one.seconds:g} s)",
        }
        if one.competent is not None:
            row["competent"] = f"{one.competent:.1%}"
            row["95% range"] = f"{one.low:.0%} to {one.high:.0%}"
            row |= {"trip": f"{one.trip_seconds:.1f} s", "slowness": f"{one.slowness:.2f}"}
        rows.append(row | {"diverged": str(one.diverged)})
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def ranking_table(standings: Sequence[Standing], column: str) -> list[list[str]]:
    rows = [["rank", column, "competent", "95% range", "trip"]]
    rank, before = 0, None
    for place, one in enumerate(standings, 1):
        rank, before = rank if one[1:] == before else place, one[1:]
        span, trip = f"{one.low:.0%} to {one.high:.0%}", f"{one.trip_seconds:.1f} s"
        rows.append([str(rank), one.name, percent(one.competent), span, trip])
    return rows


def meaning_of_competent(found: SweepResults) -> list[str]:
    rules = found.rules() if found.sweep.trials else {}
    return [
        f"Competent{' in ' + '; '.join(rooms) if len(rules) > 1 else ''}: the frozen policy {rule}."
        for rule, rooms in rules.items()
    ]


def write_sweep_report(path: Path, found: SweepResults) -> None:
    write_page(path, TITLE, _lead(found), list(_sections(found)))


def sweep_page(found: SweepResults) -> str:
    """For a notebook."""
    return inline_html(TITLE, _lead(found), list(_sections(found)))


def _lead(found: SweepResults) -> str:
    lines = [
        found.summary(),
        "All of this is simulated. A seed is one robot that learns from the start, with its own "
        "sensor and motor errors. To score it, learning is paused, and its best guess so far, the "
        "frozen policy, drives trials: trips to the lamp from random starts.",
        *meaning_of_competent(found),
    ]
    if found.sweep.shuffle:
        lines.append("Each seed's actions were shuffled, and its side sensors swapped.")
    if found.sweep.swap_at is not None:
        lines.append(f"The motor cables were swapped after step {found.sweep.swap_at}.")
    return "\n".join(lines)


def _sections(found: SweepResults) -> Iterator[Section]:
    standings, column = ranked(found.results), compared(found.results)
    if len(standings) > 1:
        text = (
            "The share of competent seeds at the last step. The true share is in the 95% range, "
            "with 95% confidence. Trip is a typical seed's mean time to the lamp, and a trial "
            "that never arrives counts all its time. Ties go to whoever learned sooner."
        )
        yield Section("Ranking", text, table=ranking_table(standings, column))
    if found.broken:
        yield Section("Not scored", "\n".join(found.broken.values()))
    if found.warnings:
        yield Section("Warnings", "\n".join(found.warnings))
    names = [one.name for one in standings] or list(dict.fromkeys(row[column] for row in found))
    curves = charts.Curves(column, names, found.sweep.swap_at)
    if standings:
        text = (
            f"Bars are the 95% ranges. The charts show at most the best {len(COLOURS)} {column}s, "
            "and the table has all."
        )
        yield Section("How soon it is competent", text, curves.competence(found.rows))
    figures = curves.of(found.learning_rows, "reward", "reward a step")
    figures += curves.of(found.learning_rows, "arrivals_a_minute", "arrivals a minute")
    if figures:
        text = (
            "Means over all seeds while they still explore. The reward is what a learner gives "
            "itself for a step, so it compares only between learners with the same reward. A robot "
            "is placed anew when it arrives, or when the time of a trial is up. All start "
            "together, so the curves may dip where the first trials run out."
        )
        yield Section("During learning", text, figures)
    text = (
        f"Each row is {seeds_text(found.sweep.seeds)} after so much learning. Trip is a typical "
        "seed's mean time to the lamp. Slowness is that time as a multiple of the hand-written "
        "controller's, which simply turns to the brightest light. Diverged counts the seeds "
        "whose weights grew without bound."
    )
    yield Section("Scores", text, table=table(found.results))
