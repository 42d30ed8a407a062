"""Students' code in a sweep: a copy of it for each seed, and an end to its endless loops."""

import io
import os
import pickle
import random
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from functools import partial
from typing import Any, NamedTuple

import cloudpickle  # type: ignore[import-untyped]
import numpy as np

from ...agent import Learner
from ...agent.checked_learner import checked_class
from ...agent.errors import BadInputError, LightseekerError
from ...agent.learner_file import LearnerFile
from ..learners import LearnerChoice, find_learner, is_built_in, is_own_file, name_of
from .process import answer

SECONDS_FOR_A_CALL = 5
# Running a file and making a learner may import large libraries.
SECONDS_TO_START = 20
TICK_SECONDS = 0.25


class Source(NamedTuple):
    """It can travel to another process or machine. Each `load` of own code makes a new class."""

    make: Callable[[], type[Learner]]
    # The files that hold a student's code. There are none for a built-in learner.
    files: frozenset[str] = frozenset()

    def load(self) -> type[Learner]:
        with redirect_stdout(io.StringIO()):  # or a file's prints would appear once for each seed
            return self.make()


def source_of(choice: LearnerChoice) -> Source:
    """This runs none of a student's code."""
    name = name_of(choice)
    if isinstance(choice, type) and not is_built_in(name):
        members = [value for kind in _own_classes(choice) for value in vars(kind).values()]
        files = {one.__code__.co_filename for one in members if hasattr(one, "__code__")}
        return Source(partial(_unpickled, _pickled(choice)), frozenset({name, *files}))
    if is_own_file(name):
        file = LearnerFile(os.path.expanduser(name))
        return Source(file.load, frozenset({file.path}))
    find_learner(choice)
    return Source(partial(find_learner, choice))


def _own_classes(kind: type) -> list[type]:
    ours = ("lightseeker.agent", "lightseeker.tasks", "abc", "builtins")
    return [one for one in kind.__mro__ if not one.__module__.startswith(ours)]


def _pickled(kind: type) -> bytes:
    """With its methods and the global variables that they use, and not only by its name."""
    own, file = _own_classes(kind), io.BytesIO()

    class NewClasses(cloudpickle.Pickler):  # type: ignore[misc]
        """cloudpickle alone would load the same class each time, with shared attributes."""

        def reducer_override(self, value: Any) -> Any:
            if not (isinstance(value, type) and value in own):
                return super().reducer_override(value)
            members = dict(vars(value))
            for made_by_python in ("__dict__", "__weakref__", "_abc_impl"):
                members.pop(made_by_python, None)
            return type(value), (value.__name__, value.__bases__, {}), (None, members)

    names = {one.__module__ for one in own} & sys.modules.keys()
    with ExitStack() as registered:
        for name in names - cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(sys.modules[name])
            registered.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        try:
            NewClasses(file).dump(kind)
        except (pickle.PicklingError, TypeError) as error:
            raise BadInputError(
                f"class {kind.__name__}: each seed needs its own copy of it, but it uses something "
                f"that cannot be copied ({error}). Make that in __init__, or leave it out."
            ) from error
    return file.getvalue()


def _unpickled(pickled: bytes) -> type[Learner]:
    return checked_class(pickle.loads(pickled))


@contextmanager
def watched(files: frozenset[str], seed: int = 0) -> Iterator[None]:
    """Surrounds the use of these files in their own `Process`. It also fixes their chance."""
    done = threading.Event()
    if files:
        random.seed(seed)
        np.random.seed(seed)
        threading.Thread(target=_watch, args=(files, threading.get_ident(), done)).start()
    try:
        yield
    finally:
        done.set()


def _watch(files: frozenset[str], thread: int, done: threading.Event) -> None:
    """Time is counted in ticks, so a laptop that was asleep has used none of it."""
    call, seconds = None, 0.0
    while not done.wait(TICK_SECONDS):
        stack = traceback.walk_stack(sys._current_frames()[thread])
        own = [(frame, line) for frame, line in stack if frame.f_code.co_filename in files]
        seconds = seconds + TICK_SECONDS if own and own[-1][0] is call else 0.0
        call = own[-1][0] if own else None
        if not call:
            continue
        limit = getattr(call.f_locals.get("self"), "TIME_LIMIT", SECONDS_FOR_A_CALL)
        if call.f_code.co_name in ("<module>", "__init__"):
            limit = max(limit, SECONDS_TO_START)
        if seconds > limit:
            frame, line = own[0]
            text = (
                f"{frame.f_code.co_filename}, line {line}: the code was still running here, so it "
                f"was stopped. Look for an endless loop. If it needs over {limit:g} s, give the "
                "class a TIME_LIMIT."
            )
            answer(LightseekerError(text))
            os._exit(1)
