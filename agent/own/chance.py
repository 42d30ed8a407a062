"""Lets a run's seed fix the chance in code that does not draw from `self.random`."""

import random
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def global_chance(seed: int) -> "Iterator[None]":
    """Seeds `random` and `numpy.random` for a while. It is for the laptop, which has numpy."""
    import numpy as np

    before = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    try:
        yield
    finally:
        random.setstate(before[0])
        np.random.set_state(before[1])
