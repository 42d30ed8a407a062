"""What a sweep found: for each case, for each seed, and during learning."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from ...tasks import Task
from ..evaluation import measure_of
from ..evaluation.measure import Figures, Measure, joined
from ..report.page import inline_html
from .cases import Case, Plan
from .definition import Sweep
from .ranking import verdict, wilson_interval
from .scoring import BatchScores
from .workers import Scored

Row = dict[str, Any]
# What `seeds.csv` calls the figures of the lamp's trials.
COLUMN_NAMES = {
    "mean_steps": "trip_steps",
    "mean_seconds": "trip_seconds",
    "hand_written_mean_steps": "hand_written_steps",
    "hand_written_mean_seconds": "hand_written_seconds",
}


@dataclass(frozen=True)
class Result:
    """`low` and `high` bound the share with 95% confidence. None where nothing was scored."""

    learner: str
    room: str
    steps: int
    seeds: int
    competent: float | None = None
    low: float | None = None
    high: float | None = None
    slowness: float | None = None
    diverged: int = 0
    # The robot's time that those steps of learning took.
    seconds: float = 0.0
    # These are medians over the seeds: the lamp's mean trial, and the score of any task.
    trip_steps: float | None = None
    trip_seconds: float | None = None
    score: float | None = None
    reference_score: float | None = None
    settings: dict[str, Any] = field(default_factory=dict, hash=False)


@dataclass(repr=False)
class SweepResults:
    """`rows`, `seed_rows` and `learning_rows` are the three CSV files, and go into pandas."""

    sweep: Sweep
    task: type[Task]
    scored: list[tuple[Case, list[BatchScores]]]
    # From each student's learner that could not be scored to the reason.
    broken: dict[str, str]
    # By learner: its warnings, and whether it is unchanged or a copy.
    notes: dict[str, list[str]]
    # None if the results were not saved, and then `unsaved` may say why.
    folder: Path | None = None
    unsaved: str = ""

    @classmethod
    def of(cls, plan: Plan, cases: Sequence[Scored]) -> Self:
        found = cls(plan.sweep, plan.task, [], dict(plan.broken), {})
        for case, _, mistake in cases:
            if mistake:
                found.broken.setdefault(case.labels()[0], mistake.replace(case.entrant.hidden, ""))
        found.broken = {label: _whose(label, why) for label, why in found.broken.items()}
        for case, batches, _ in cases:
            if case.labels()[0] not in found.broken:
                found.scored.append((case, batches))
                warned = (text for batch in batches for text in batch.warnings)
                texts = [text.replace(case.entrant.hidden, "") for text in warned]
                earlier = found.notes.get(case.learner, case.entrant.notes)
                found.notes[case.learner] = list(dict.fromkeys(earlier + texts))
        return found

    @property
    def warnings(self) -> list[str]:
        return [_whose(name, text) for name, notes in self.notes.items() for text in notes]

    @property
    def measure(self) -> type[Measure]:
        return measure_of(self.task)

    @cached_property
    def results(self) -> list[Result]:
        """One for each case and checkpoint."""
        return [_result(self.measure, *scored) for scored in self._seed_columns()]

    @property
    def rows(self) -> list[Row]:
        rows = list(map(asdict, self.results))
        return [row | settings for row in rows for settings in [row.pop("settings")]]

    @property
    def seed_rows(self) -> list[Row]:
        return list(self.each_seed_row())

    def each_seed_row(self) -> Iterator[Row]:
        for case, steps, columns in self._seed_columns():
            start, settings = _first_columns(case, steps), case.settings()
            names = [COLUMN_NAMES.get(name, name) for name in columns]
            for values in zip(*(column.tolist() for column in columns.values()), strict=True):
                yield start | dict(zip(names, values, strict=True)) | settings

    @cached_property
    def learning_rows(self) -> list[Row]:
        """Means over all seeds, for each part of the training. `steps` is where the part ends."""
        ends = self.sweep.learning_parts()
        return [
            _learning_row(case, batches, start, end)
            for case, batches in self.scored
            for start, end in zip([0, *ends], ends, strict=False)
        ]

    @property
    def competent(self) -> float | None:
        """The share at the last step, over all cases."""
        final = [one.competent for one in self.results if one.steps == self.sweep.steps]
        return None if None in final else float(np.mean(np.array(final)))

    def rules(self) -> dict[str, list[str]]:
        """From what `competent` means to the rooms where it does."""
        rules: dict[str, list[str]] = {}
        for label, case in {case.labels()[1]: case for case, _ in self.scored}.items():
            cohort = case.cohort(self.sweep.all_seeds()[:1])
            rule = self.measure(self.task, cohort, self.sweep.trials).rule()
            rules.setdefault(rule, []).append(label)
        return rules

    def summary(self) -> str:
        return verdict(self.results, self.measure)

    def _seed_columns(self) -> Iterator[tuple[Case, int, Figures]]:
        for case, batches in self.scored:
            for steps in self.sweep.checkpoints():
                yield case, steps, joined([batch.checkpoints[steps] for batch in batches])

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.results)

    def __repr__(self) -> str:
        return f"<Sweep {self.folder or '(not saved)'}: {self.summary()}>"

    def _repr_html_(self) -> str:
        """Jupyter shows the report."""
        from .page import contents

        return inline_html(*contents(self))


def _whose(name: str, text: str) -> str:
    return text if text.startswith((f"{name},", f"{name}:")) else f"{name}: {text}"


def _first_columns(case: Case, steps: int) -> Row:
    learner, room = case.labels()
    return {"learner": learner, "room": room, "steps": steps, "seconds": _seconds(case, steps)}


def _seconds(case: Case, steps: float) -> float:
    return round(steps * case.robot.drive.step_seconds, 6)


def _result(measure: type[Measure], case: Case, steps: int, figures: Figures) -> Result:
    def median(name: str) -> float:
        return float(np.median(figures[name]))

    row = _first_columns(case, steps)
    row |= {"seeds": len(figures["seed"]), "diverged": int(figures["diverged"].sum())}
    if "competent" in figures:
        row["competent"] = float(figures["competent"].mean())
        row["low"], row["high"] = wilson_interval(row["competent"], row["seeds"])
        row["score"] = median(measure.SCORE)
        row["reference_score"] = median(measure.of_reference(measure.SCORE))
    if "mean_steps" in figures:
        row["trip_steps"], row["trip_seconds"] = median("mean_steps"), median("mean_seconds")
        row["slowness"] = float(
            np.median(figures["mean_steps"] / figures["hand_written_mean_steps"])
        )
    return Result(**row, settings=case.settings())


def _learning_row(case: Case, batches: list[BatchScores], start: int, end: int) -> Row:
    totals = zip(*(batch.learning[end] for batch in batches), strict=True)
    reward, trips, arrivals, trip_steps = map(np.concatenate, totals)
    rewarded = reward[np.isfinite(reward)]
    mean_trip = float(trip_steps.sum() / trips.sum()) if trips.any() else None
    means = {
        "reward": float(rewarded.mean() / (end - start)) if len(rewarded) else None,
        "trips": float(trips.mean()),
        "arrivals": float(arrivals.mean()),
        "arrivals_a_minute": float(arrivals.mean() * 60 / _seconds(case, end - start)),
        "trip_steps": mean_trip,
        "trip_seconds": mean_trip and _seconds(case, mean_trip),
    }
    return _first_columns(case, end) | means | case.settings()
