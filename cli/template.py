"""`lightseeker template`."""

from argparse import Namespace
from pathlib import Path

from ..agent.errors import BadInputError
from ..lab.learners import templates
from ..lab.text import command_line
from .output import Output


def run(args: Namespace) -> Output:
    what = "task" if args.task else "learner"
    path = args.file or Path(f"my_{what}.py")
    if path.suffix.lower() != ".py":
        raise BadInputError(f"The name of a {what}'s file ends in .py, and {path} does not.")
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(templates()[f"my_{what}.py"])
    except FileExistsError as error:
        raise BadInputError(f"{path} exists, and is left as it is. Name a new file.") from error
    command = command_line("learn", f"--{what}", path, "--watch")
    return Output({"file": path}, f"Wrote {path}. Edit it, and then: {command}")
