"""Seeds x rooms x learners x settings, on all cores."""

from collections.abc import Mapping

from ...agent.errors import LightseekerError
from ..learners import LearnerChoice
from .cases import plan_cases
from .definition import Sweep
from .results import Result, SweepResults
from .workers import score_cases

__all__ = ["Result", "Sweep", "run_sweep", "score_all"]


def run_sweep(sweep: Sweep, jobs: int = -1) -> list[Result]:
    """One result for each case and checkpoint. `jobs` changes the time, never the results."""
    return score_all(sweep, {}, jobs).results


def score_all(sweep: Sweep, choices: Mapping[str, LearnerChoice], jobs: int = -1) -> SweepResults:
    """It saves and prints nothing, and a mistake in any learner is an error."""
    plan = plan_cases(sweep, choices)
    found = SweepResults.of(plan, list(score_cases(plan, jobs)))
    if found.broken:
        raise LightseekerError("\n".join(found.broken.values()))
    return found
