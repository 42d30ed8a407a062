"""The tables and the page of a sweep."""

from collections.abc import Iterator

from ..report.page import COLOURS, Section
from ..text import counted
from .charts import Curves
from .ranking import compared, merits, percent, ranked
from .results import SweepResults


def table(found: SweepResults) -> list[list[str]]:
    rows, measure = [], found.measure
    several_rooms = len({one.room for one in found.results}) > 1
    diverged = any(one.diverged for one in found.results)
    for one in found.results:
        row = {"learner": one.learner} | ({"room": one.room} if several_rooms else {})
        row["steps"] = f"{one.steps} ({one.seconds:g} s)"
        if one.competent is not None:
            row["competent"] = f"{one.competent:.1%}"
            row["95% range"] = f"{one.low:.0%} to {one.high:.0%}"
            row[measure.LABEL] = f"{one.score:.3g}"
            row[measure.REFERENCE] = f"{one.reference_score:.3g}"
        rows.append(row | ({"diverged": str(one.diverged)} if diverged else {}))
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def ranking_table(found: SweepResults) -> list[list[str]]:
    """Empty if there is nothing to rank."""
    standings, measure = ranked(found.results, found.measure), found.measure
    order = [merits(one, measure) for one in standings]
    rows = [["rank", compared(found.results), "competent", "95% range", measure.LABEL]]
    for one, merit in zip(standings, order, strict=True):
        share = percent(one.competent), f"{one.low:.0%} to {one.high:.0%}"
        rows.append([str(order.index(merit) + 1), one.name, *share, f"{one.score:.3g}"])
    learners = {case.labels()[0]: case.learner for case, _ in found.scored}
    unsaid = dict(found.notes)
    cells = [" ".join(unsaid.pop(learners.get(one.name, ""), [])) for one in standings]
    if any(cells):
        rows = [[*row, cell] for row, cell in zip(rows, ["notes", *cells], strict=True)]
    return rows if len(standings) > 1 else []


def other_warnings(found: SweepResults) -> list[str]:
    """None if they stand in the ranking."""
    return [] if any("notes" in row for row in ranking_table(found)[:1]) else found.warnings


def meaning_of_competent(found: SweepResults) -> list[str]:
    rules = found.rules() if found.sweep.trials else {}
    return [
        f"Competent{' in ' + '; '.join(rooms) if len(rules) > 1 else ''}: the frozen policy {rule}."
        for rule, rooms in rules.items()
    ]


def contents(found: SweepResults) -> tuple[str, str, list[Section]]:
    """The page's title, opening and sections."""
    lines = [
        found.summary(),
        f"All of this is simulated. A seed is one robot that learns to {found.task.AIM}, with its "
        "own sensor and motor errors. To score it, learning is paused, and its best guess so far, "
        "the frozen policy, drives trials from random starts.",
        *meaning_of_competent(found),
    ]
    if found.sweep.shuffle:
        lines.append("Each seed's actions were shuffled, and its side sensors swapped.")
    if found.sweep.swap_at is not None:
        lines.append(f"The motor cables were swapped after step {found.sweep.swap_at}.")
    return "Lightseeker sweep", "\n".join(lines), list(_sections(found))


def _sections(found: SweepResults) -> Iterator[Section]:
    measure, column = found.measure, compared(found.results)
    standings = ranked(found.results, measure)
    if ranking := ranking_table(found):
        text = "At the last step. The true share is in the 95% range, with 95% confidence."
        yield Section("Ranking", text, table=ranking)
    if found.broken:
        yield Section("Not scored", "\n".join(found.broken.values()))
    if warnings := other_warnings(found):
        yield Section("Warnings", "\n".join(warnings))
    names = [one.name for one in standings] or list(dict.fromkeys(row[column] for row in found))
    curves = Curves(column, names, found.sweep.swap_at)
    if standings:
        text = (
            f"Bars are the 95% ranges. The charts show at most the best {len(COLOURS)} {column}s, "
            "and the table has all."
        )
        figures = curves.competence(found.rows) + curves.of(found.rows, "score", measure.LABEL)
        yield Section("How soon it is competent", text, figures)
    figures = curves.of(found.learning_rows, "reward", "reward a step")
    figures += curves.of(found.learning_rows, "arrivals_a_minute", "arrivals a minute")
    if figures:
        text = (
            "Means over all seeds while they still explore. The reward is what a learner gives "
            "itself for a step, so it compares only between learners with the same reward."
        )
        yield Section("During learning", text, figures)
    text = (
        f"Each row is {counted(found.sweep.seeds, 'seed')} after so much learning, with a typical "
        f"seed's {measure.LABEL}, and the same for the {measure.REFERENCE} controller."
    )
    yield Section("Scores", text, table=table(found))
