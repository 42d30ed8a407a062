"""How a stretch on the brick's card relates to a run at home that has the same id."""

from itertools import takewhile
from math import inf, isclose

from ...runs.record import Stretch
from ...runs.run import Run
from .card import CardStretch


class Match:
    def __init__(self, part: CardStretch, run: Run) -> None:
        self.part, self.run = part, run
        home, card = run.record.stretches, part.record.stretches
        if not home[0].is_same_as(card[0]):
            card = _history_by_logs(part, run)
        same = len(list(takewhile(bool, map(Stretch.is_same_as, home, card))))
        # Where each history leaves what the two have in common.
        home_end, card_end = (
            history[same].first_step if same < len(history) else inf for history in (home, card)
        )
        # The history that ends with the card's stretch.
        self.stretches = [*home[:same], *card[same:]]
        self.logged_steps = logged = int(run.timeline["step"].max(initial=0))
        # Up to this step, the run's log tells what came before the card's stretch.
        self.shared_steps = min(home_end, card_end, logged, part.record.stretches[-1].first_step)
        # The run has all of the stretch. The card's log is downloaded only if that is in doubt.
        self.holds = (
            same == len(card)
            and part.saved.steps <= min(home_end, run.saved.steps)
            and (part.saved.steps <= logged or max(part.rows, default=0) <= logged)
        )
        # The rest of it can be appended.
        fits = same == len(home) and max(logged, run.saved.steps) <= card_end
        self.continues = fits and not self.holds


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
