"""`lightseeker.sweep`."""

import time
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from ...agent.errors import BadInputError, LightseekerError
from ...robot.run_folder import StorageError
from ..files import user_path
from ..learners import TaskChoice, task_name
from ..progress import say
from ..runs.folder import new_folder
from ..text import counted
from .arguments import Learners, Rooms, make_sweep
from .cases import plan_cases
from .page import other_warnings
from .results import SweepResults
from .saving import save
from .workers import Scored, score_cases

SECONDS_BETWEEN_LINES = 2.0


def sweep(
    learner: Learners | None = None,
    room: Rooms | None = None,
    seeds: int | None = None,
    steps: int | None = None,
    out: str | Path | None = None,
    *,
    task: TaskChoice | None = None,
    first_seed: int | None = None,
    score_at: int | Iterable[int] | None = None,
    trials: int | None = None,
    shuffle: bool | None = None,
    swap_at: int | None = None,
    jobs: int | None = None,
    settings: str | Path | Mapping[str, Any] | None = None,
    **changes: Any,
) -> SweepResults:
    """Train many seeds of each learner in each room, and save how many become competent.

    By default the `default` learner takes 300 steps on 200 seeds in `curtained`. `learner` may be
    names, files, a pattern of files, classes, or a dict from a label to each. Any other keyword is
    a setting with the values to try, as in `alpha=[0.1, 0.3]` or `noise=[1, 3]`. `settings` is a
    dict of more of those, or a sweep's settings file.
    """
    keys: dict[str, Any] = {"learners": learner, "rooms": room, "seeds": seeds, "steps": steps}
    keys |= {"first_seed": first_seed, "score_at": score_at, "trials": trials}
    keys |= {"shuffle": shuffle, "swap_at": swap_at}
    if isinstance(settings, Mapping):
        changes, settings = {**settings, **changes}, None
        for name, key in (("learner", "learners"), ("steps", "steps")):  # as `learn` takes them
            value = changes.pop(name, None)
            keys[key] = value if keys[key] is None else keys[key]
        task = task or changes.get("task")
        changes.pop("task", None)
    keys["task"] = task and task_name(task)
    plan = plan_cases(*make_sweep(settings, keys), changes, task)
    out = user_path(out) if out else None
    if out:
        with suppress(StorageError):  # the results can still be shown
            new_folder(out, "sweep")  # refuse before the work, not after it
    cases = score_cases(plan, -1 if jobs is None else jobs, _Progress())
    count = "" if len(plan.cases) == 1 else f" in each of {len(plan.cases)} cases"
    say(f"Training {counted(plan.sweep.seeds, 'seed')} for {plan.sweep.steps} steps{count}...")
    scored: list[Scored] = []
    try:
        with ThreadPoolExecutor(1) as meanwhile, closing(cases):
            if plan.sweep.trials:  # matplotlib loads while this process waits
                meanwhile.submit(import_module, "..report.pictures", __package__)
            for case in cases:
                scored.append(case)
    except (KeyboardInterrupt, LightseekerError):
        done = SweepResults.of(plan, scored)
        if done.scored and _saved(done, out).folder:
            say(f"Saved {len(done.scored)} of {len(plan.cases)} cases in {done.folder}.")
        raise
    results = SweepResults.of(plan, scored)
    if not results.scored:
        raise BadInputError("\n".join(results.broken.values()))
    if results.broken:
        say(f"Not scored: {', '.join(results.broken)}")
    for text in other_warnings(results):
        say(text)
    return _saved(results, out)


def _saved(results: SweepResults, out: Path | None) -> SweepResults:
    try:
        folder = new_folder(out, "sweep")
        save(results, folder)
        results.folder = folder
    except (LightseekerError, OSError) as error:
        results.unsaved = f"The results are not saved. {error}"
        say(results.unsaved)
    return results


class _Progress:
    def __init__(self) -> None:
        self._started = self._said = time.monotonic()

    def __call__(self, share: float) -> None:
        now = time.monotonic()
        if share < 1 and now - self._said >= SECONDS_BETWEEN_LINES:
            self._said = now
            say(f"{share:4.0%} done, about {(now - self._started) * (1 / share - 1):.0f} s to go")
