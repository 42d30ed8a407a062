"""Who takes part in a sweep: built-in learners, students' files and classes, and their hand-ins."""

import ast
import os
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from ...agent.errors import LightseekerError
from ..files import user_path
from ..learners import LearnerChoice, TaskChoice, code_of, is_built_in, task_name, templates
from ..report.hand_ins import open_hand_in
from ..runs.run import CODE_FOLDER
from .own_code import Source, source_of
from .process import Process


@dataclass
class Entrant:
    choice: LearnerChoice
    source: Source
    # What a hand-in was learned with, and the start of its code's path, which messages leave out.
    learning: dict[str, float] = field(default_factory=dict)
    hidden: str = ""
    notes: list[str] = field(default_factory=list)
    setting_names: set[str] = field(default_factory=set)


def is_hand_in(choice: LearnerChoice) -> bool:
    """A run's folder or a zip of it. To name one as a learner is to ask that its code be run."""
    text = os.path.expanduser(str(choice))
    return not is_built_in(text) and (os.path.isdir(text) or text.lower().endswith(".zip"))


def enter(
    choices: Mapping[str, LearnerChoice], task: TaskChoice, sets_any: bool
) -> tuple[dict[str, Entrant], dict[str, str]]:
    """By their labels: those who can take part, and why the others cannot."""
    entrants, broken = {}, {}
    for label, choice in choices.items():
        try:
            entrant = _entrant(choice, task)
            entrant.setting_names = _setting_names(entrant.source) if sets_any else set()
            entrants[label] = entrant
        except LightseekerError as error:
            if not (isinstance(choice, type) or user_path(choice).exists()):
                raise  # the mistake is in the command
            broken[label] = str(error)
    _flag_copies(entrants)
    return entrants, broken


def _entrant(choice: LearnerChoice, task: TaskChoice) -> Entrant:
    if isinstance(choice, type) or not is_hand_in(choice):
        return Entrant(choice, source_of(choice, task))
    run = open_hand_in(choice)
    folder, code = run.folder / CODE_FOLDER, run.stretch.code
    learner = folder / code if code else run.learner_choice()
    notes = [] if code else [f"This is the built-in learner {learner}."]
    if run.is_other_task(task):
        notes.append(f"It was made for the task {run.settings.task}, not {task_name(task)}.")
    hidden = f"{folder}{os.sep}{code.partition('-')[0]}-" if code else ""
    learning = run.stretch.given.get("learning", {})
    notes += [f"It set {name}={value:g}." for name, value in learning.items()]
    return Entrant(learner, source_of(learner, task), learning, hidden, notes)


def _setting_names(source: Source) -> set[str]:
    if not source.is_own:
        return set(source.load().SETTINGS)
    with closing(Process()) as process:
        return process.call(lambda: set(source.load().SETTINGS))


def _flag_copies(entrants: Mapping[str, Entrant]) -> None:
    alike: dict[tuple[str, ...], list[str]] = {}
    for label, entrant in entrants.items():
        if isinstance(entrant.choice, str | Path) and (code := code_of(entrant.choice)):
            texts = code.text, *dict(code.beside).values()
            alike.setdefault(tuple(map(_essence, texts)), []).append(label)
    unchanged = [(_essence(text),) for text in templates().values()]
    for essence, labels in alike.items():
        for label in labels:
            if essence in unchanged:
                entrants[label].notes.append("This is the template, unchanged.")
            elif others := [other for other in labels if other != label]:
                entrants[label].notes.append(f"The same code as {', '.join(others)}.")


def _essence(text: str) -> str:
    """The code without its comments and layout."""
    try:
        return ast.dump(ast.parse(text))
    except (SyntaxError, ValueError, RecursionError):  # running it will say what is wrong
        return text
