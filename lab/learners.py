"""Turns the user's choice of a learner or a task into its class: a name, a file or a class."""

import ast
import hashlib
import inspect
import os
import random
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import resolve_name
from itertools import accumulate
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple, TypeVar, cast

from ..agent import LEARNERS, Learner, learner_class
from ..agent.errors import BadInputError, unknown
from ..agent.own.code import own_classes
from ..agent.own.files import OwnFile, read_source
from ..agent.own.learner import load_learner
from ..agent.own.task import load_task
from ..tasks import TASKS, Task, task_class

LearnerChoice = str | Path | type[Learner]
TaskChoice = str | Path | type[Task]
Kind = TypeVar("Kind")


class Code(NamedTuple):
    """A student's learner or task as text. `beside` holds the files that it imports."""

    stem: str
    text: str
    beside: tuple[tuple[str, str], ...] = ()

    @property
    def digest(self) -> str:
        whole = self.text + "".join(name + text for name, text in self.beside)
        return hashlib.sha256(whole.encode(errors="replace")).hexdigest()[:12]

    @property
    def file_name(self) -> str:
        """Several files get a folder, so that the copy can be run."""
        stem = re.sub(r"[^A-Za-z0-9_-]", "_", self.stem)[:60]
        return f"{self.digest}-{stem}{f'/{stem}' if self.beside else ''}.py"

    def files(self) -> dict[str, str]:
        """The text for each path inside a run's folder of code."""
        folder = self.file_name.rpartition("/")[0]
        return {self.file_name: self.text} | {
            f"{folder}/{name}": text for name, text in self.beside
        }


# One command asks several times. A file runs again only when it, or what it holds, has changed.
_loaded: dict[tuple[str, str, str], tuple[Code | None, Any]] = {}


def is_built_in(name: str) -> bool:
    return name.lower() in LEARNERS


def is_own_file(name: str) -> bool:
    return name.lower().endswith(".py")


def name_of(choice: LearnerChoice) -> str:
    return _name(choice, Learner, LEARNERS)


def task_name(choice: TaskChoice) -> str:
    return _name(choice, Task, TASKS)


def _name(choice: object, base: type, ours: dict[str, tuple[str, str]]) -> str:
    if isinstance(choice, str | os.PathLike):
        return str(os.fspath(choice))
    if not (isinstance(choice, type) and issubclass(choice, base)):
        raise BadInputError(
            f"A {base.__name__.lower()} is a name, a file or a subclass of {base.__name__}, not "
            f"{choice!r:.80}. For a class, leave out the brackets."
        )
    names = [name for name, (_, class_name) in ours.items() if class_name == choice.__name__]
    return names[0] if names and not own_classes(choice) else f"class {choice.__name__}"


def find_learner(choice: LearnerChoice, task: type[Task] | None = None) -> type[Learner]:
    """Runs the file if `choice` is one, so it must come from the user, never from a run."""
    name = name_of(choice)
    if isinstance(choice, type):
        kind = load_learner(choice)
    elif is_built_in(name):
        kind = learner_class(name.lower())
    else:
        kind = _from_file(name, load_learner, "learner", LEARNERS)
    return kind.for_task(task) if task else kind


def find_task(choice: TaskChoice) -> type[Task]:
    """Like `find_learner`, it runs a file."""
    name = task_name(choice)
    if isinstance(choice, type):
        return load_task(choice)
    if name.lower() in TASKS:
        return task_class(name.lower())
    return _from_file(name, load_task, "task", TASKS)


def _from_file(name: str, load: Callable[[OwnFile], Kind], what: str, ours: Iterable[str]) -> Kind:
    if not is_own_file(name):
        hint = unknown(what, name, ours)
        raise BadInputError(f"{hint} A {what} of your own is a path that ends in .py.")
    file = OwnFile(os.path.expanduser(name))
    key, code = (what, file.path, os.getcwd()), code_of(name)
    known, kind = _loaded.get(key, (None, None))
    if known != code or kind.OWN_CODE.changed_data():
        _, kind = _loaded[key] = code, load(file)
    return cast(Kind, kind)


@contextmanager
def global_chance(seed: int) -> Iterator[None]:
    """Seeds `random` and `numpy.random` for a while, for code that does not use `self.random`."""
    import numpy as np  # slow to load

    before = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    try:
        yield
    finally:
        random.setstate(before[0])
        np.random.set_state(before[1])


def templates() -> dict[str, str]:
    """The text of each file that a student can start from, by its usual name."""
    folder = Path(__file__).parent
    return {path.stem: path.read_text("utf-8") for path in sorted(folder.glob("*.py.txt"))}


def check_settings(kind: type[Learner], learning: dict[str, float]) -> None:
    """Refuse a bad value. For a setting of other learners, say which have it."""
    for name in sorted(learning.keys() - kind.SETTINGS.keys()):
        if owners := learners_with(name):
            raise BadInputError(
                f"This learner has no setting {name!r}. It is for --learner {', '.join(owners)}."
            )
    kind.resolve(learning)


def learners_with(setting: str) -> list[str]:
    return [name for name in LEARNERS if setting in learner_class(name).SETTINGS]


def code_of(choice: LearnerChoice | TaskChoice) -> Code | None:
    """None for what is built in. Nothing is run."""
    if isinstance(choice, type):
        own = own_classes(choice)[::-1]
        return Code(choice.__name__, "\n\n".join(map(_class_source, own))) if own else None
    name = os.fspath(choice)
    if not is_own_file(name):
        return None
    file, beside = OwnFile(os.path.expanduser(name)), {}
    waiting = [("", file.source)]
    for package, text in waiting:
        for path in filter(None, map(file.path_beside, _imported(text, package))):
            inside = Path(path).relative_to(Path(file.path).parent)
            if path.endswith(".py") and inside.as_posix() not in beside:
                beside[inside.as_posix()] = read_source(path)
                waiting.append((".".join(inside.parent.parts), beside[inside.as_posix()]))
    texts = tuple((name, _unix(text)) for name, text in sorted(beside.items()))
    return Code(PureWindowsPath(name).stem, _unix(file.source), texts)


def _unix(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text)


def _imported(text: str, package: str) -> Iterator[str]:
    """Each module that the text may import, and the packages above it."""
    with suppress(SyntaxError, ValueError, ImportError):  # running the file will say what is wrong
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Import | ast.ImportFrom):
                start = "." * getattr(node, "level", 0) + (getattr(node, "module", "") or "")
                for alias in node.names:
                    parts = f"{resolve_name(start, package)}.{alias.name}".strip(".").split(".")
                    yield from accumulate(parts, "{}.{}".format)


def _class_source(kind: type) -> str:
    with suppress(OSError, TypeError):
        return inspect.getsource(kind)
    # In a notebook, Python finds the source of functions but not of classes.
    lines = [f"class {kind.__name__}({', '.join(base.__name__ for base in kind.__bases__)}):\n"]
    for name, value in vars(kind).items():
        if inspect.isfunction(value):
            with suppress(OSError):
                lines.append(inspect.getsource(value))
        elif name == "SETTINGS":
            made = (f"{key!r}: Setting{tuple(vars(one).values())}" for key, one in value.items())
            lines.append(f"    SETTINGS = {{{', '.join(made)}}}\n")
        elif not name.startswith("_"):
            lines.append(f"    {name} = {value!r}\n")
    return "".join(lines)
