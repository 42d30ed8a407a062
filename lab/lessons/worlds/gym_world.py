"""A discrete Gymnasium environment, as a world of numbered states and actions."""

import inspect
import os
import random
import sys
import warnings
from collections.abc import Hashable, Iterator
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from importlib import import_module, invalidate_caches
from itertools import product
from pathlib import Path
from typing import Any
from unittest.mock import patch

import gymnasium
import numpy as np

from ....agent.errors import BadInputError
from ....agent.own.code import describe
from ...files import user_path
from ...learners import global_chance
from ..algorithms.value_iteration import Move, Rules
from .gym_spaces import join, ranges, size, split

MOST_VALUES = 1_000_000
LARGEST_REWARD = 1e100  # sums of larger ones could overflow
OWN_ID = (
    "Name your own as FILE:ID, as in corridor:Corridor-v0, where corridor.py calls "
    'gymnasium.register("Corridor-v0", entry_point=YourClass).'
)
# These may lie inside the user's folder too.
LIBRARIES = (Path(__file__).parent, Path(os.__file__).parent)
FORMS = {
    "reset": "reset(self, seed=None, options=None) to return (observation, info)",
    "step": "step(self, action) to return (observation, reward, terminated, truncated, info): "
    "one number as the reward, then two of True or False",
}


@contextmanager
def open_world(env_id: str, seed: int, arguments: dict[str, Any]) -> Iterator["GymWorld"]:
    """`env_id` may start with the module or file that registers it: `corridor:Corridor-v0`."""
    source, _, name = env_id.rpartition(":")
    path = user_path(source.removesuffix(".py"))
    folder = path.absolute().parent if source else None
    registered = set(gymnasium.registry)
    with seeded(seed), ExitStack() as undo:
        if folder:
            sys.path.insert(0, str(folder))
            undo.callback(sys.path.remove, str(folder))
            invalidate_caches()
        try:
            if source:
                import_module(path.name)
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", DeprecationWarning)  # the error says the same
                # `GymWorld` checks every step. Gymnasium's own checker would repeat it at length.
                env = gymnasium.make(name, **{"disable_env_checker": True} | arguments)
        except (Exception, SystemExit) as error:  # the user's code may raise anything
            added = ", ".join(sorted(gymnasium.registry.keys() - registered))
            advice = f"{source} registers {added}." if added else OWN_ID
            if arguments:
                advice = "Check each --env-option."
            cause = _describe(error, folder)
            raise BadInputError(f"Gymnasium cannot make {env_id!r}: {cause}\n{advice}") from error
        world = GymWorld(env, name, seed, folder)
        yield world
        world.call("close")


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """A generator with no seed, as from `default_rng()`, gets one that follows from ours."""
    seeds, usual = random.Random(f"environment {seed}"), random.Random.seed

    def seed_generator(generator: Any, a: Any = None, version: int = 2) -> None:
        usual(generator, seeds.getrandbits(64) if a is None else a, version)

    with (
        global_chance(seeds.getrandbits(32)),
        patch.object(random.Random, "seed", seed_generator),
        patch.object(random, "seed", seed_generator.__get__(random.random.__self__)),  # type: ignore[attr-defined]
        patch.object(np.random.bit_generator, "randbits", seeds.getrandbits),
    ):
        yield


class GymWorld:
    """Turns any mistake of the environment into a message. `folder` holds the user's code."""

    def __init__(self, env: Any, name: str, seed: int, folder: Path | None = None) -> None:
        self._env, self._name, self._folder = env, name, folder
        observations, actions = self._ranges("observation"), self._ranges("action")
        self.states, self.actions = size(observations), size(actions)
        if self.states * self.actions > MOST_VALUES:
            raise BadInputError(
                f"{name} has too many states and actions for a table: the limit is "
                f"{MOST_VALUES:,} values in all. Give its spaces narrower bounds."
            )
        self._numbers: dict[Hashable, int] = {
            parts: number for number, parts in enumerate(product(*observations))
        }
        self._actions = [join(env.action_space, list(parts)) for parts in product(*actions)]
        self.time_limit: int | None = env.spec.max_episode_steps if env.spec else None
        self.call("reset", seed=seed)  # later episodes go on with the same generator

    def _ranges(self, kind: str) -> list[range]:
        space = getattr(self._env, f"{kind}_space", None)
        if not isinstance(space, gymnasium.Space):
            raise BadInputError(
                f"{self._name} must set self.{kind}_space in __init__, to a space such as "
                "gymnasium.spaces.Discrete(4)."
            )
        return ranges(space, f"{self._name}'s {kind}s")

    def call(self, method: str, *arguments: Any, **keywords: Any) -> Any:
        try:
            return getattr(self._env, method)(*arguments, **keywords)
        except (Exception, SystemExit) as error:
            message = f"{self._name} failed in {method}(): {_describe(error, self._folder)}"
            if method in FORMS:
                message += f"\nGymnasium needs {FORMS[method]}."
            raise BadInputError(message) from error

    def reset(self) -> int:
        result = self.call("reset")
        if not (isinstance(result, (tuple, list)) and len(result) == 2):
            raise self._wrong_form("reset", result)
        return self._number(result[0], "reset")

    def step(self, action: int) -> tuple[int, float, bool, bool]:
        chosen = self._actions[action]
        # An environment may change the array that it is given.
        result = self.call("step", chosen if isinstance(chosen, int) else deepcopy(chosen))
        try:
            observation, reward, ended, timed_out, _ = result
            usable = abs(reward) <= LARGEST_REWARD
            reward, ended, timed_out = float(reward), bool(ended), bool(timed_out)
        except (TypeError, ValueError, OverflowError) as error:
            raise self._wrong_form("step", result) from error
        if not usable:
            raise BadInputError(
                f"{self._name} gave a reward of {reward}, and must give numbers from "
                f"-{LARGEST_REWARD:g} to {LARGEST_REWARD:g}."
            )
        return self._number(observation, "step"), reward, ended, timed_out

    def _wrong_form(self, method: str, result: object) -> BadInputError:
        return BadInputError(
            f"{self._name}'s {method}() gave {result!r:.200}. Gymnasium needs {FORMS[method]}."
        )

    def _number(self, observation: Any, method: str) -> int:
        try:
            return self._numbers[split(observation)]
        except (KeyError, TypeError) as error:
            raise BadInputError(
                f"{self._name}'s {method}() gave the observation {observation!r:.200}, which is "
                f"not in its observation space, {self._env.observation_space}. Change one of them."
            ) from error

    def purpose(self) -> str:
        """The first paragraph of the environment's docstring, as a line of its own."""
        text = inspect.cleandoc(type(self._env.unwrapped).__doc__ or "").split("\n\n")[0]
        return f"The task: {' '.join(text.split())}\n" if text else ""

    def published_rules(self) -> Rules | None:
        """The table of moves that Gymnasium's toy-text environments carry, if it is valid."""
        inner = self._env.unwrapped
        try:
            moves = [
                [[Move(*move) for move in inner.P[state][action]] for action in range(self.actions)]
                for state in range(self.states)
            ]
            rules = Rules(moves, inner.initial_state_distrib)
            first_step = rules.starts @ rules.look_ahead(np.zeros(self.states), 1.0)
            sums = [sum(move.probability for move in choice) for row in moves for choice in row]
        except (AttributeError, LookupError, TypeError, ValueError):
            return None
        valid = np.allclose([*sums, rules.starts.sum()], 1) and np.isfinite(first_step).all()
        return rules if valid else None


def _describe(error: BaseException, folder: Path | None) -> str:
    """With the last line of the user's own files that was running, if any was."""

    def label(name: str) -> str | None:
        path = Path(name)
        library = "site-packages" in path.parts or any(map(path.is_relative_to, LIBRARIES))
        own = folder and path.is_relative_to(folder) and not library
        return os.path.relpath(path, folder) if own else None

    return describe(error, "", label).removeprefix(": ")
