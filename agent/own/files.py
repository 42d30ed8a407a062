"""Runs a student's file. Only a path that the user names may come here."""

import builtins
import os
import re
import sys
from collections import OrderedDict
from functools import lru_cache
from importlib.machinery import PathFinder
from types import ModuleType

from ..errors import BadInputError
from .code import SECONDS_TO_START, OwnCode, describe, own_classes, place
from .time_limit import WATCHDOG, Overdue

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MOST_BYTES = 1000000
# Never the file's own name, so that a robot.py or a random.py hides nothing.
MODULE_NAME = "lightseeker_own"
# A sweep runs the same text anew for each seed.
_compiled = lru_cache(maxsize=32)(compile)


class OwnFile:
    """A file's text as it was read. It can travel to another process."""

    def __init__(self, path: str) -> None:
        self.path = str(path)
        self.source = read_source(self.path)

    def path_beside(self, module: str) -> str:
        """The file or folder beside this one that an import means. A library comes first."""
        folder, top = os.path.dirname(self.path), module.partition(".")[0]
        stem = os.path.join(folder, *module.split("."))
        paths = list(
            filter(os.path.exists, (stem + ".py", os.path.join(stem, "__init__.py"), stem))
        )
        if not paths or top in ("", "lightseeker", *sys.builtin_module_names):
            return ""
        no_library = os.path.abspath(folder), os.getcwd()
        elsewhere = [path for path in sys.path if os.path.abspath(path) not in no_library]
        return "" if PathFinder.find_spec(top, elsewhere) else paths[0]


def own_code(choice: "OwnFile | type", base: type) -> OwnCode:
    """The class, or the one subclass of `base` in a file. Each call runs the file anew."""
    if isinstance(choice, OwnFile):
        return _Program(choice).only_subclass(base)
    from linecache import getlines  # it also knows a notebook's cells

    methods = [value for one in own_classes(choice) for value in vars(one).values()]
    paths = {method.__code__.co_filename for method in methods if hasattr(method, "__code__")}
    sources = {path: "".join(getlines(path)) for path in paths}
    return OwnCode(choice, "class " + choice.__name__, sources)


def read_source(path: str) -> str:
    try:
        with open(path, "rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise BadInputError(
            "Cannot read {}: {}. Check the path.".format(path, error.strerror)
        ) from error
    if len(content) > MOST_BYTES:
        raise BadInputError("{} is larger than the limit of 1 MB.".format(path))
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        where = place(path, content.count(b"\n", 0, error.start) + 1)
        raise BadInputError("{}: not UTF-8 text. Save it again as UTF-8.".format(where)) from error


class _Program:
    """A file and those beside it. Python caches none, so two groups can each have a helpers.py."""

    def __init__(self, file: OwnFile) -> None:
        self._file = file
        self._sources = OrderedDict()  # type: dict[str, str]
        self._modules = {}  # type: dict[str, ModuleType]

    def only_subclass(self, base: type) -> OwnCode:
        path, source, what = self._file.path, self._file.source, base.__name__.lower()
        module = ModuleType(MODULE_NAME)
        try:
            WATCHDOG.call(SECONDS_TO_START, self._run, (module, path, source))
        except (Exception, SystemExit, Overdue) as error:
            message = describe(error, path, lambda name: name if name in self._sources else None)
            raise BadInputError(message) from error
        classes = {one for one in vars(module).values() if isinstance(one, type)}
        kinds = {one for one in classes if issubclass(one, base) and one.__module__ == MODULE_NAME}
        kinds -= {parent for kind in kinds for parent in kind.__mro__[1:]}
        found = sorted((self._line_of(kind), kind.__name__) for kind in kinds)
        if not found:
            raise BadInputError(
                "{} holds no {}: no subclass of {}. A learner goes with --learner, and a task with "
                "--task. To get a file to start from, run: lightseeker template{}".format(
                    path, what, base.__name__, " --task" * (what == "task")
                )
            )
        if len(found) > 1:
            listed = ", ".join("{1} (line {0})".format(*entry) for entry in found)
            raise BadInputError(
                "{} holds several {}s: {}. Give each a file of its own.".format(path, what, listed)
            )
        return OwnCode(kinds.pop(), place(path, found[0][0]), self._sources)

    def _line_of(self, kind: type) -> int:
        found = re.search(r"class {}\b *\(".format(kind.__name__), self._file.source)
        return self._file.source.count("\n", 0, found.start() if found else 0) + 1

    def _run(self, module: ModuleType, path: str, source: str) -> None:
        self._sources[path] = source
        module.__file__ = os.path.abspath(path)
        vars(module)["__builtins__"] = dict(vars(builtins), __import__=self._import)
        sys.modules[module.__name__] = module  # a dataclass looks for it there
        try:
            exec(_compiled(source, path, "exec"), vars(module))
        finally:
            sys.modules.pop(module.__name__, None)

    def _import(
        self, name: str, names: "Any" = None, _: "Any" = None, wanted: "Any" = (), level: int = 0
    ) -> ModuleType:
        if level and names["__package__"]:
            name = ".".join(filter(None, [names["__package__"].rsplit(".", level - 1)[0], name]))
        top = name.partition(".")[0]
        if not (top in self._modules or self._file.path_beside(top)):
            return __import__(name, names, None, wanted, level)
        module = self._module(name)
        for part in wanted or ():
            if not hasattr(module, part) and self._file.path_beside(name + "." + part):
                self._module(name + "." + part)
        return module if wanted else self._modules[top]

    def _module(self, name: str) -> ModuleType:
        package, _, last = name.rpartition(".")
        parent, path = self._module(package) if package else None, self._file.path_beside(name)
        if not path:
            raise ImportError("No module named {!r}".format(name))
        if name not in self._modules:
            module = self._modules[name] = ModuleType(MODULE_NAME + "." + name)
            module.__package__ = name if path.endswith("__init__.py") else package
            if path.endswith(".py"):
                self._run(module, path, read_source(path))
            if parent:
                setattr(parent, last, module)
        return self._modules[name]
