"""Shares a sweep's seeds out to processes. A student's code never shares one with other code."""

import math
import threading
import warnings
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

from joblib import Parallel, delayed, effective_n_jobs

from ...agent.errors import BadInputError, LightseekerError
from .cases import Case, Plan
from .definition import Sweep
from .process import Process
from .scoring import BatchScores, train_and_score

MOST_JOBS = 1024
# Robots in one batch: enough to hide numpy's overhead, few enough to keep memory small.
ROBOTS_A_BATCH = 16_384
LEARNERS_A_BATCH = 256
# Not set by `jobs`, so that code that draws from `random` itself gives the same results.
OWN_LEARNERS_A_BATCH = 50
# From so many steps on, batches are that small too, so that there is progress to show.
LONG_TRAINING = 2000


class Scored(NamedTuple):
    """If the student's code failed, there is only `mistake`."""

    case: Case
    batches: list[BatchScores]
    mistake: str = ""


def score_cases(
    plan: Plan, jobs: int = -1, progress: Callable[[float], None] = lambda share: None
) -> Generator[Scored, None, None]:
    """Each case in order, as soon as it is done. `progress` gets the share of the work done."""
    if not (isinstance(jobs, int) and 0 < abs(jobs) <= MOST_JOBS):
        raise BadInputError(f"--jobs must be from 1 to {MOST_JOBS}, not {jobs!r}.")
    sweep, cases, count = plan.sweep, plan.cases, effective_n_jobs(jobs)
    batches = [_batches(sweep, case, math.ceil(count / len(cases))) for case in cases]
    work = [(case, seeds) for case, own in zip(cases, batches, strict=True) for seeds in own]
    workers = _Workers(here=min(count, len(work)) == 1)
    parallel = Parallel(min(count, len(work)), prefer="threads", return_as="generator")
    tasks = (delayed(workers.score)(sweep, case, seeds) for case, seeds in work)
    with warnings.catch_warnings(), closing(workers), closing(parallel(tasks)) as parts:
        warnings.filterwarnings("ignore", ".*tasks", UserWarning, "joblib")  # left unfinished
        numbered = enumerate(parts, 1)
        for case, own in zip(cases, batches, strict=True):
            found = []
            for _, (done, part) in zip(own, numbered, strict=False):
                found.append(part)
                progress(done / len(work))
            mistakes = [part for part in found if isinstance(part, str)]
            yield Scored(case, [], mistakes[0]) if mistakes else Scored(case, found)


def _batches(sweep: Sweep, case: Case, workers: int) -> list[range]:
    most = LEARNERS_A_BATCH if sweep.steps < LONG_TRAINING else OWN_LEARNERS_A_BATCH
    most = min(most, max(1, ROBOTS_A_BATCH // max(1, sweep.trials)))
    size = math.ceil(sweep.seeds / (workers * math.ceil(sweep.seeds / (most * workers))))
    if case.entrant.source.is_own:
        size = min(most, OWN_LEARNERS_A_BATCH)
    return [sweep.all_seeds()[start : start + size] for start in range(0, sweep.seeds, size)]


class _Workers:
    """Each of joblib's threads has a process. With `here`, built-in learners need none."""

    def __init__(self, here: bool) -> None:
        self._here = here
        self._processes: dict[int, tuple[str, Process]] = {}
        self._mistakes: dict[tuple[str, str], str] = {}

    def __reduce__(self) -> Any:
        return _Workers, (True,)  # a cluster's worker is a process already

    def score(self, sweep: Sweep, case: Case, seeds: range) -> BatchScores | str:
        """The scores, or the mistake in a student's code."""
        work = partial(train_and_score, sweep, case, seeds)
        if not case.entrant.source.is_own:
            return work() if self._here else self._process("").call(work)
        if case.labels() not in self._mistakes:
            try:
                return self._process(case.learner).call(work)
            except LightseekerError as error:
                self._mistakes[case.labels()] = str(error)
                self._processes.pop(threading.get_ident())[1].close()
        return self._mistakes[case.labels()]

    def _process(self, student: str) -> Process:
        thread = threading.get_ident()
        if thread in self._processes and self._processes[thread][0] != student:
            self._processes.pop(thread)[1].close()
        if thread not in self._processes:
            self._processes[thread] = student, Process()
        return self._processes[thread][1]

    def close(self) -> None:
        for _, process in list(self._processes.values()):
            process.close()
