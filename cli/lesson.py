"""`lightseeker lesson NAME`."""

from argparse import Namespace
from importlib import import_module

from ..lab.lessons import LESSONS
from ..lab.text import aligned
from ..robot.run_folder import write_json
from .output import Output

RESULT_FILE = "lesson.json"


def run(args: Namespace) -> Output:
    if args.lesson is None:
        listing = aligned(list(LESSONS.items()))
        return Output({"lessons": LESSONS}, f"{listing}\n\nStart with: lightseeker lesson neuron")

    from ..lab.files import validated  # slow to load, and the list needs neither
    from ..lab.runs.folder import REPORT_FILE, new_folder

    lesson = import_module(f"..lab.lessons.{args.lesson}", __package__)
    flags = {name: getattr(args, name) for name in lesson.Options.model_fields if name in args}
    options = validated(lesson.Options, flags, f"lesson {args.lesson}")
    if args.out:
        new_folder(args.out, args.lesson)  # refuse before the work, not after it
    outcome = lesson.run(options)

    folder = new_folder(args.out, args.lesson)
    used = options.model_dump(mode="json")
    data = {"lesson": args.lesson, "options": used, "result": outcome.result, **outcome.data}
    write_json(str(folder / RESULT_FILE), data)
    tables = map(aligned, outcome.write_page(folder / REPORT_FILE))
    text = "\n\n".join([*tables, outcome.result, f"Report: {folder / REPORT_FILE}"])
    return Output(data | {"run": folder}, text, int("error" in data))
