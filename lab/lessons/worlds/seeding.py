"""Makes one seed fix all the randomness in code that someone else wrote."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import numpy as np

from ....agent.own.chance import global_chance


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
