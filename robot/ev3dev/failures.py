"""Puts what went wrong on the brick into words."""

import os
import sys

from ...agent.errors import LightseekerError
from ..run_folder import StorageError


class UnfitLearnerError(LightseekerError):
    """A student's learner or task that loads on the laptop does not load on the brick."""


def explain(error: Exception) -> str:
    if isinstance(error, StorageError):
        return "The brick's card is full or failing. {}".format(error)
    if isinstance(error, LightseekerError):
        return str(error)
    from traceback import extract_tb

    path, line, _, _ = extract_tb(error.__traceback__)[-1]
    return "The program on the brick (Python {}) failed in {}, line {}: {}: {}".format(
        sys.version.split()[0], os.path.basename(path), line, type(error).__name__, error
    )
