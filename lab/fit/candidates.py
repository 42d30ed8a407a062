"""Tries each kind of room on a log, and ranks the fits."""

from copy import copy

from ...sim.room import RESPONSES
from .model import Model
from .search import Search, costs
from .swarm import particle_guess
from .unknowns import Guess

# A fit that costs this little more than the best is not ruled out.
CLOSE_COST = 20.0
# A lit room has more numbers to adjust, so it gains about this much a sensor from mere noise.
REAL_HANDICAP = 12.0
# A beam can also pass for an error in the path, so it must lower the cost by this much.
BEAM_HANDICAP = 40.0
MOST_ATTEMPTS = 4


def best_fits(model: Model, known: dict[str, float]) -> list[Search]:
    """The best plausible fit, then those that come close. Empty if no room explains the log."""
    ranked: list[Search] = []
    # The particle filter is random and sometimes loses the path, so go on until a fit is upheld.
    for seed in range(MOST_ATTEMPTS):
        real = _refined(model, particle_guess(model, True, seed), known)
        simple = []
        if real and not (ranked and ranked[0].unknowns.real):
            simple = _refined(model, real[0].as_simple_guess(), known)
        if not (ranked and ranked[0].unknowns.real):
            simple += _refined(model, particle_guess(model, False, seed), known)
        earlier, ranked = ranked, _ranked(ranked + simple + real)
        upheld = earlier and earlier[0] in ranked and (len(ranked) > 1 or seed > 1)
        # A simple room is reached from two starts at once, which may agree already.
        agreed = [fit.unknowns.real for fit in ranked] == [False, False]
        if upheld or agreed or (seed and not ranked):
            break
    return ranked


def _refined(model: Model, guess: Guess, known: dict[str, float]) -> list[Search]:
    """The fit that this guess leads to, if it is plausible."""
    fit = Search(model, guess, known)
    start = copy(fit)
    fit.improve(8)
    fit.improve(6, learn_noise=True)
    if guess.real:
        fit.mark_pushing()
        beamed = copy(fit)
        beamed.unknowns = fit.unknowns.with_beam()
        beamed.improve(10)
        fit.improve(4)
        fit = beamed if beamed.cost() < fit.cost() - BEAM_HANDICAP else fit
    else:
        tried = sorted((_with_response(name, start, fit) for name in RESPONSES), key=Search.cost)
        fit = tried[0]
        fit.rivals = [rival for rival in tried[1:] if rival.cost() <= fit.cost() + CLOSE_COST]
    fit.improve(12, learn_noise=True)
    return [fit] if fit.plausible() else []


def _with_response(response: str, start: Search, first_fit: Search) -> Search:
    """A wrong response can bend the path for good, so also try afresh from the start."""
    onward, afresh = copy(first_fit), copy(start)
    onward.response = afresh.response = response
    onward.improve(12)
    if response == first_fit.response:
        return onward
    afresh.improve(8)
    afresh.noise, afresh.slip = first_fit.noise, first_fit.slip
    afresh.improve(8)
    return min(onward, afresh, key=Search.cost)


def _ranked(fits: list[Search]) -> list[Search]:
    scores = [
        cost + REAL_HANDICAP * len(fit.model.recording.places) * fit.unknowns.real
        for cost, fit in zip(costs(fits), fits, strict=True)
    ]
    order = sorted(range(len(fits)), key=scores.__getitem__)
    return [fits[index] for index in order if scores[index] <= min(scores) + CLOSE_COST]
