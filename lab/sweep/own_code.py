"""Gives each seed its own copy of a student's code, so that seeds stay independent."""

import io
import linecache
import marshal
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from types import CodeType
from typing import Any, NamedTuple

import cloudpickle  # type: ignore[import-untyped]

from ...agent import Learner
from ...agent.errors import BadInputError
from ...agent.own.code import own_classes
from ...agent.own.files import OwnFile, own_code
from ...agent.own.learner import load_learner
from ...agent.own.task import load_task
from ..learners import LearnerChoice, TaskChoice, find_learner, find_task, is_own_file


class Source(NamedTuple):
    """A learner and its task. They can travel to another process or machine."""

    learner: Callable[[], Any]
    task: Callable[[], Any]
    is_own: bool

    def load(self) -> type[Learner]:
        """Each time, a student's classes are new."""
        return load_learner(self.learner()).for_task(load_task(self.task()))


def source_of(learner: LearnerChoice, task: TaskChoice) -> Source:
    """This runs none of a student's code."""
    learner_maker, own_learner = _maker(learner, find_learner)
    task_maker, own_task = _maker(task, find_task)
    return Source(learner_maker, task_maker, own_learner or own_task)


def _maker(choice: Any, find: Callable[[Any], type]) -> tuple[Callable[[], Any], bool]:
    """A function that gives the class or its file, and whether that is a student's."""
    of_a_lesson = getattr(choice, "__module__", "").startswith("lightseeker.lab.")
    if isinstance(choice, type) and own_classes(choice) and not of_a_lesson:
        kind = own_classes(choice)[0]
        return partial(_unpickled, _pickled(kind), own_code(kind, object).sources), True
    if is_own_file(str(choice)):
        file = OwnFile(os.path.expanduser(choice))
        return lambda: file, True
    find(choice)
    return partial(find, choice), False


def _pickled(kind: type) -> bytes:
    """With its methods and the global variables that they use, and not only by its name."""
    own, file = own_classes(kind), io.BytesIO()

    class NewClasses(cloudpickle.Pickler):  # type: ignore[misc]
        """cloudpickle alone would load the same class each time, with shared attributes."""

        def reducer_override(self, value: Any) -> Any:
            if isinstance(value, CodeType):  # cloudpickle would drop the name of its file
                return marshal.loads, (marshal.dumps(value),)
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


def _unpickled(pickled: bytes, sources: dict[str, str]) -> Any:
    for path, text in sources.items():  # the checks read a notebook's cells from there
        linecache.cache[path] = len(text), None, text.splitlines(keepends=True), path
    return pickle.loads(pickled)
