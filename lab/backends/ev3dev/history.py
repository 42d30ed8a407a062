"""How a stretch on the brick's card relates to a run at home that has the same id."""

from dataclasses import dataclass
from math import inf, isclose

from ...runs.record import Stretch
from ...runs.run import Run
from .card import CardStretch


@dataclass
class Match:
    part: CardStretch
    run: Run
    # The history that ends with the card's stretch.
    stretches: list[Stretch]
    logged_steps: int
    # Up to this step, the run's log tells what came before the card's stretch.
    shared_steps: int = 0
    # The run has all of the stretch, or else the rest of it can be appended.
    holds: bool = False
    continues: bool = False


def match(part: CardStretch, run: Run) -> Match:
    home, logged = run.record.stretches, int(run.timeline["step"].max(initial=0))
    stretches = part.record.stretches
    if not home[0].is_same_as(stretches[0]):
        stretches = _history_by_logs(part, run)
    same = 0
    while same < min(len(home), len(stretches)) and home[same].is_same_as(stretches[same]):
        same += 1
    # Where each history leaves what the two have in common.
    home_end, card_end = (
        history[same].first_step if same < len(history) else inf for history in (home, stretches)
    )
    first_step, steps = part.record.stretches[-1].first_step, part.saved.steps
    found = Match(part, run, [*home[:same], *stretches[same:]], logged)
    found.shared_steps = int(min(home_end, card_end, logged, first_step))
    if same == len(stretches):
        # The log on the card is downloaded only if the weights leave that in doubt.
        found.holds = steps <= min(home_end, run.saved.steps) and (
            steps <= logged or max(part.rows, default=0) <= logged
        )
    if same == len(home) and not found.holds:
        found.continues = max(logged, run.saved.steps) <= card_end
    return found


def _history_by_logs(part: CardStretch, run: Run) -> list[Stretch]:
    """Where the records do not even begin alike, the logs show if the two went the same way."""
    own, home = part.record.stretches[-1], run.record.stretches
    log = run.read_log(("time", *run.columns.next_reading))
    places = {int(number): place for place, number in enumerate(log["step"])}
    if both := part.rows.keys() & places.keys():
        step = own.columns().step(part.rows[max(both)])
        at_home = [log[name][places[step.number]] for name in ("time", *run.columns.next_reading)]
        on_card = [step.time, *(step.next_reading or ())]
        if all(isclose(a, b, abs_tol=1e-4) for a, b in zip(on_card, at_home, strict=False)):
            return [stretch for stretch in home if stretch.first_step < step.number]
    start = places.get(own.first_step)
    if start is not None and not isclose(log["time"][start], own.first_time, abs_tol=1e-3):
        return [own]
    return [*(stretch for stretch in home if stretch.first_step < own.first_step), own]
