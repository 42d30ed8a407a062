"""Gives each seed its own copy of a student's code, so that seeds stay independent."""

import io
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import ExitStack, redirect_stdout
from functools import partial
from typing import Any, NamedTuple

import cloudpickle  # type: ignore[import-untyped]

from ...agent import Learner
from ...agent.checked_learner import checked_class
from ...agent.errors import BadInputError
from ...agent.learner_file import LearnerFile
from ..learners import LearnerChoice, find_learner, is_built_in, is_own_file, name_of


class Source(NamedTuple):
    """It can travel to another process or machine. Each `load` of own code makes a new class."""

    make: Callable[[], type[Learner]]
    is_own: bool

    def load(self) -> type[Learner]:
        with redirect_stdout(io.StringIO()):  # or a file's prints would appear once for each seed
            return self.make()


def source_of(choice: LearnerChoice) -> Source:
    """This runs none of a student's code."""
    name = name_of(choice)
    if isinstance(choice, type) and not is_built_in(name):
        return Source(partial(_unpickled, _pickled(choice)), True)
    if is_own_file(name):
        return Source(LearnerFile(os.path.expanduser(name)).load, True)
    find_learner(choice)
    return Source(partial(find_learner, choice), False)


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
