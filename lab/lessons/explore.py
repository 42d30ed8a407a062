"""Lesson `explore`: five ways for the robot's own learner to explore, over many seeds."""

from typing import Any

from pydantic import Field

from ...sim.named_rooms import DEFAULT_ROOM
from ..files import validated
from ..report.page import Section
from ..sweep import Sweep, score_all
from ..sweep.charts import Curves
from ..sweep.results import Result
from .algorithms import explorers
from .base import LessonOptions, Outcome, listed, option

EXPLORERS: dict[str, Any] = {
    "curiosity": "default",
    "epsilon-greedy": explorers.EpsilonGreedy,
    "softmax": explorers.Softmax,
    "optimistic": explorers.Optimistic,
    "no exploration": explorers.Greedy,
}
LEARNING_OPTIONS = {"epsilon", "temperature", "optimism", "curiosity", "hold"}
SCORED_AT = (1 / 12, 1 / 6, 1 / 4, 1 / 3, 1 / 2, 2 / 3)  # shares of the training
MOST_ROBOTS = 0.9
TASK = (
    "Simulated robots learn to drive to a lamp. Each has its own seed, which fixes its room and "
    "its chance. All learn by the same rule from the same reward, a number that rises as they face "
    "and near the lamp. They differ in how they explore: when they try an action other than the "
    "one that looks best.\n"
    "Epsilon-greedy tries a random action now and then. Softmax takes better actions more often. "
    "Optimistic starts by expecting much of every action. Curiosity, the robot's default, adds a "
    "bonus to actions with which it has little experience.\n"
    "A robot is competent if, with learning and exploring switched off, it {}."
)
GAIN = "Exploring pays if it makes more robots competent, or sooner. Bars are the 95% ranges."
COST = "Exploring has a price: a robot that tries an action is not driving to the lamp."


class Options(LessonOptions):
    room: str = Field(default=DEFAULT_ROOM, description="a room's name, or FILE.toml")
    seeds: int = option(100, 1, 2000, "robots, counted up from --seed")
    steps: int = option(300, 12, 20_000, "steps of learning for each")
    epsilon: float = option(0.1, 0, 1, "share of random choices")
    temperature: float = option(0.03, 1e-6, 100, "how random softmax is")
    optimism: float = option(0.3, 0, 100, "the optimistic first weights")
    curiosity: float | None = option(None, 0, 100, "size of the bonus (default: the robot's)")
    hold: float | None = option(None, 1, 100, "steps in a try (default: the robot's)")


def run(options: Options) -> Outcome:
    wanted = {
        "learners": list(EXPLORERS),
        "rooms": [options.room],
        "learning": options.model_dump(include=LEARNING_OPTIONS, exclude_none=True),
        "seeds": options.seeds,
        "first_seed": options.seed,
        "steps": options.steps,
        "score_at": [round(share * options.steps) for share in SCORED_AT],
    }
    found = score_all(validated(Sweep, wanted, "lesson explore"), EXPLORERS)
    labels = [case.labels()[0] for case, _ in found.scored]
    table = [["exploration", "competent", "95% range", "90% by step", "arrivals while learning"]]
    ways = {}
    for name, label in zip(EXPLORERS, labels, strict=True):
        scores = [result for result in found.results if result.learner == label]
        arrivals = sum(row["arrivals"] for row in found.learning_rows if row["learner"] == label)
        last, learned_by = scores[-1], _learned_by(scores)
        ways[name] = {
            "competent": last.competent,
            "learned_by": learned_by,
            "arrivals": arrivals,
            "curve": [[score.steps, score.competent] for score in scores],
        }
        share = f"{last.competent:.0%}", f"{last.low:.0%} to {last.high:.0%}"
        table.append([name, *share, str(learned_by or "not yet"), f"{arrivals:.1f}"])

    def sections() -> list[Section]:
        curves = Curves("learner", labels)
        arriving = curves.of(found.learning_rows, "arrivals_a_minute", "arrivals a minute")
        return [
            Section("What they learned", GAIN, curves.competence(found.rows), table),
            Section("What it cost", COST, arriving),
        ]

    task = TASK.format(*found.rules())
    return Outcome(options, {"explorers": ways}, _result(ways), task, sections)


def _learned_by(scores: list[Result]) -> int | None:
    """The first checkpoint at which most robots are competent."""
    return next((one.steps for one in scores if (one.competent or 0) >= MOST_ROBOTS), None)


def _result(ways: dict[str, dict[str, Any]]) -> str:
    steps = {name: way["learned_by"] for name, way in ways.items() if way["learned_by"]}
    most = f"{MOST_ROBOTS:.0%} of the robots"
    if not steps:
        return f"No way to explore made {most} competent."
    soonest = min(steps.values())
    first = listed([name for name in steps if steps[name] == soonest])
    return f"Learning was quickest with {first}: {most} were competent by step {soonest:,}."
