"""Several runs in one table and one page. No run's code is ever executed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean
from typing import Any

from ...agent.errors import BadInputError
from ..files import user_path
from ..runs.folder import REPORT_FILE, RunChoice, new_folder
from ..runs.record import Stretch
from ..runs.run import Run
from ..text import in_seconds
from . import charts
from .compare_code import code_sections
from .hand_ins import open_hand_in, student_names
from .history import place_of
from .page import Section, inline_html, write_page
from .summary import Summary
from .verdict import best_of
from .words import NOT_SET, differences, learner_name, shown_settings

TITLE = "Lightseeker comparison"
Row = dict[str, Any]


@dataclass(frozen=True)
class Comparison:
    result: str  # in a sentence
    rows: list[Row]  # one for each run; `pandas.DataFrame(rows)` works
    table: list[list[str]]  # the same as text, under a header
    # For each setting that is not the same in all runs, its value in each.
    differences: dict[str, list[str]]
    page: Path
    broken: dict[str, str]  # for each hand-in that cannot be read, why
    _content: tuple[str, list[Section]] = field(repr=False)

    def __repr__(self) -> str:
        return f"<Comparison of {len(self.rows)} runs: {self.result}>"

    def _repr_html_(self) -> str:
        return inline_html(TITLE, *self._content)


def compare(runs: Iterable[RunChoice], out: str | Path | None = None) -> Comparison:
    """Compare runs, each given as a `Run`, a folder, a number or a zip file.

    The page goes into `out`, which is a new folder or a new .html file, or else under `runs/`.
    """
    if isinstance(runs, str) or not isinstance(runs, Iterable):
        raise BadInputError("Give the runs as a list, as in compare([run, other]).")
    read, broken = [], {}
    for choice in runs:
        try:
            read.append(_summed_up(choice))
        except BadInputError as error:
            if not (isinstance(choice, str | Path) and user_path(choice).exists()):
                raise  # the mistake is in the command
            broken[str(choice)] = str(error)
    if not read:
        nothing = "Name the runs to compare, as in: lightseeker compare 1 2"
        raise BadInputError("\n".join(broken.values()) or nothing)
    opened, summaries, rows = zip(*read, strict=True)
    names = student_names([run.name for run in opened])
    for name, summary, row in zip(names, summaries, rows, strict=True):
        summary.name = row["run"] = name
    left_out = (f"{name} is left out. {why}" for name, why in broken.items())
    result = "\n".join([_result(opened, summaries), *left_out])
    # Rooms that were asked for alike may still differ, and then their keys are shown too.
    rooms = {(run.stretch.room_name, run.settings.seed, run.settings.task) for run in opened}
    differing = differences([shown_settings(run.stretch, len(rooms) == 1) for run in opened])
    table = _table(rows)
    lead = f"{result}\nOne run is partly luck. To compare learners over many seeds, use sweep."
    sections = [*_sections(summaries, table, differing), *code_sections(names, opened)]
    page = _page_path(out)
    write_page(page, TITLE, lead, sections)
    return Comparison(result, list(rows), table, differing, page, broken, (lead, sections))


def _result(runs: Sequence[Run], summaries: Sequence[Summary]) -> str:
    if len(runs) == 1:
        return summaries[0].verdict.sentence
    if len({_measure(run.stretch) for run in runs}) > 1:
        return "The runs had different tasks, so none is named best."
    by_trips = bool(runs[0].stretch.task_class().GOAL)
    result = best_of({one.name: one.verdict for one in summaries}, by_trips)
    same_place = all(place_of(run.stretch) == place_of(runs[0].stretch) for run in runs)
    return result + " They did not all have the same robot and room." * (not same_place)


def _measure(stretch: Stretch) -> object:
    """Users' own tasks are the same only if their code is."""
    return (stretch.task_code or stretch.settings.task.lower()).partition("-")[0]


def _summed_up(choice: RunChoice) -> tuple[Run, Summary, Row]:
    """Each run's log, weights and history go before the next is read, so a class fits in memory."""
    run = replace(open_hand_in(choice), own_learner=None, own_task=None)  # so no code is run
    summary, stretch = Summary(run), run.stretch
    record = run.record.model_copy(update={"stretches": [stretch]})
    outline = Run(run.folder, record, run.saved.model_copy(update={"weights": [], "state": {}}))
    verdict, robot = summary.verdict, stretch.brick_name or stretch.settings.robot
    has_goal = bool(stretch.task_class().GOAL)
    own = summary.timer.own_seconds_here() if verdict.latest else []
    row = {
        "run": "",
        "learner": learner_name(stretch) + ", from a log" * stretch.from_log,
        "robot": f"simulated, {stretch.room_name}" if stretch.room else robot,
        "simulated": stretch.room is not None,
        "steps": len(run.timeline["step"]),
        "seconds": summary.seconds,
        "arrivals": (0 if stretch.from_log else len(summary.timer.trips)) if has_goal else None,
        # These two are of the latest robot and room, and None if it never arrived by itself.
        "first_trip_seconds": own[0] if own else None,
        "latest_trip_seconds": fmean(verdict.latest) if own else None,
        "latest_score": fmean(verdict.latest) if verdict.latest and not has_goal else None,
        "failed": verdict.kind in ("failed", "diverged"),
        "outcome": verdict.kind,
        "result": verdict.sentence,
    }
    return outline, summary, row


def _table(rows: Sequence[Row]) -> list[list[str]]:
    """Without the columns that no run fills."""
    cells = [
        {
            "run": row["run"],
            "learner": row["learner"],
            "robot": row["robot"],
            "steps": f"{row['steps']:,}",
            "arrivals": row["arrivals"] is not None and f"{row['arrivals']:,}",
            "first trip": row["first_trip_seconds"] and in_seconds(row["first_trip_seconds"]),
            "latest trips": row["latest_trip_seconds"] and in_seconds(row["latest_trip_seconds"]),
            "latest score": row["latest_score"] is not None and f"{row['latest_score']:.3g}",
            "verdict": row["outcome"],
        }
        for row in rows
    ]
    header = [name for name in cells[0] if any(row[name] for row in cells)]
    return [header, *([str(row[name] or NOT_SET) for name in header] for row in cells)]


def settings_table(names: Sequence[str], differing: dict[str, list[str]]) -> list[Sequence[str]]:
    """With the longer side down, so that a whole class fits. Empty if no setting differs."""
    rows: list[Sequence[str]] = [[name, *values] for name, values in differing.items()]
    if len(rows) < len(names):
        return list(zip(["run", *names], *rows, strict=True)) if rows else []
    return [["setting", *names], *rows]


def _sections(
    runs: Sequence[Summary], table: list[list[str]], differing: dict[str, list[str]]
) -> list[Section]:
    rewards = charts.curve_charts(runs, "mean of the latest updates", "Reward", "reward")
    verdicts = [[run.name, run.verdict.sentence] for run in runs]
    sections = [
        Section("The runs", table=table),
        Section("Verdicts", table=[["run", "verdict"], *verdicts]),
        charts.progress_section(runs),
        Section("Reward", "Learners with different rewards cannot be compared by it.", rewards),
        charts.map_section(runs),
        charts.trials_section(runs),
        Section(
            "Settings that differ",
            "As they were at the end of each run. A dash is a setting that a run does not have.",
            table=settings_table([run.name for run in runs], differing),
        ),
    ]
    return [section for section in sections if section.shows_data()]


def _page_path(out: str | Path | None) -> Path:
    path = user_path(out) if out else None
    if path is None or path.suffix.lower() not in (".html", ".htm"):
        return new_folder(path, "compare") / REPORT_FILE
    if path.exists():
        raise BadInputError(f"{path} exists, and nothing is overwritten. Name a new file.")
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
