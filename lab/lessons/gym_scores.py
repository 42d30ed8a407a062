"""Scores greedy policies on a Gymnasium environment: exactly, or else by trial episodes."""

from statistics import fmean
from typing import NamedTuple

from .algorithms.table import World
from .algorithms.value_iteration import Move, Rules, value_iteration

# A policy is tried for about this many steps: at the end, and for a point of its curve.
TRIAL_STEPS, SHORT_TRIAL_STEPS = 30_000, 1500
MOST_TRIAL_EPISODES = 5000

Policy = list[int]


class Scores(NamedTuple):
    curves: dict[str, list[float]]  # the mean return of each of a learner's policies, in order
    # Only if the rules are known: the most that any policy can earn, and the share of each last
    # policy's episodes that run out of time.
    best: float | None
    unfinished: dict[str, float]


def score(world: World, rules: Rules | None, runs: dict[str, list[Policy]], limit: int) -> Scores:
    """`runs` holds each learner's policies over the course of its learning."""

    def exact(known: Rules, policy: Policy | None) -> float:
        return float(known.starts @ value_iteration(known, 1.0, limit, policy))

    def sampled(policy: Policy, steps: int = SHORT_TRIAL_STEPS) -> tuple[float, bool]:
        """The mean return, and whether all moves were in the rules, which a wrapper may change."""
        returns: list[float] = []
        fits = True
        while steps > 0 and len(returns) < MOST_TRIAL_EPISODES:
            state, total = world.reset(), 0.0
            for _ in range(limit):
                moves = rules.moves[state][policy[state]] if rules else []
                state, reward, ended, timed_out = world.step(policy[state])
                fits &= any(move[1:] == (state, reward, ended) for move in moves)
                total, steps = total + reward, steps - 1
                if ended or timed_out:
                    break
            returns.append(total)
        return fmean(returns), fits

    if rules and all(sampled(policies[-1])[1] for policies in runs.values()):
        curves = {name: [exact(rules, policy) for policy in runs[name]] for name in runs}
        # With a reward of 1 for the end and nothing else, the return is the chance of ending.
        ending = rules.changed(lambda _, move: Move(*move[:2], move.ended, move.ended))
        unfinished = {name: 1 - exact(ending, runs[name][-1]) for name in runs}
        return Scores(curves, exact(rules, None), unfinished)
    curves = {name: [sampled(policy)[0] for policy in runs[name][:-1]] for name in runs}
    for name, curve in curves.items():
        curve.append(sampled(runs[name][-1], TRIAL_STEPS)[0])
    return Scores(curves, None, {})
