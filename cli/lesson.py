"""`lightseeker lesson NAME`."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, get_args, get_origin

from ..lab.lessons import LESSONS
from ..lab.text import aligned
from .output import Output

if TYPE_CHECKING:
    from pydantic.fields import FieldInfo

RESULT_FILE = "lesson.json"
METAVARS = {int: "N", float: "X"}


class LessonParser(ArgumentParser):
    """Gets its flags from the lesson's `Options`, once that lesson has been chosen."""

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        for name, field in _load(self.get_default("lesson")).Options.model_fields.items():
            _add_field(self, name, field)
        _add_out(self)
        self.add_argument("--json", action="store_true", help="print one JSON object")
        return super().parse_known_args(args, namespace)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", default=SUPPRESS, metavar="N", help="fixes all chance")
    _add_out(parser)
    lessons = parser.add_subparsers(dest="lesson", metavar="NAME", parser_class=LessonParser)
    for name, purpose in LESSONS.items():
        # Without defaults, a flag given before the lesson's name is kept.
        lessons.add_parser(
            name, help=purpose, description=purpose, allow_abbrev=False, argument_default=SUPPRESS
        ).set_defaults(lesson=name)


def run(args: Namespace) -> Output:
    if args.lesson is None:
        listing = aligned(list(LESSONS.items()))
        return Output({"lessons": LESSONS}, f"{listing}\n\nStart with: lightseeker lesson neuron")

    from ..lab.files import validated
    from ..lab.runs.folder import REPORT_FILE, new_folder
    from ..robot.run_folder import write_json

    lesson = _load(args.lesson)
    flags = {name: getattr(args, name) for name in lesson.Options.model_fields if name in args}
    options = validated(lesson.Options, flags, f"lesson {args.lesson}")
    out = getattr(args, "out", None)
    if out:
        new_folder(out, args.lesson)  # refuse before the work, not after it
    outcome = lesson.run(options)

    folder = new_folder(out, args.lesson)
    used = options.model_dump(mode="json")
    data = {"lesson": args.lesson, "options": used, "result": outcome.result, **outcome.data}
    write_json(str(folder / RESULT_FILE), data)
    tables = map(aligned, outcome.write_page(folder / REPORT_FILE))
    text = "\n\n".join([*tables, outcome.result, f"Report: {folder / REPORT_FILE}"])
    return Output(data | {"run": folder}, text, int("error" in data))


def _load(name: str) -> ModuleType:
    return import_module(f"..lab.lessons.{name}", __package__)


def _add_out(parser: ArgumentParser) -> None:
    meaning = "default: a new one under runs/"
    parser.add_argument("--out", type=Path, default=SUPPRESS, metavar="DIR", help=meaning)


def _add_field(parser: ArgumentParser, name: str, field: "FieldInfo") -> None:
    """Values stay text here: the lesson's `Options` converts and checks them."""
    kind: Any = field.annotation
    meaning = (field.description or "").replace("%", "%%")
    if not field.is_required() and field.default not in (None, []):
        meaning += f" (default: {field.default})"
    flag = "--" + name.replace("_", "-")
    if field.kw_only is False:
        count = None if field.is_required() else "?"
        parser.add_argument(name, nargs=count, metavar=name.upper(), help=meaning)
    else:
        action = "append" if get_origin(kind) is list else "store"
        metavar = field.title or METAVARS.get(next(iter(get_args(kind)), kind))
        parser.add_argument(flag, action=action, metavar=metavar, help=meaning)
