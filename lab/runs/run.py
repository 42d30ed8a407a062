"""Brings a stored run's learner back. A user's own code is run only if the user names it."""

from dataclasses import dataclass, field

from ...agent import Learner
from ...agent.errors import BadInputError
from ...robot.run_folder import WEIGHTS_FILE, restore
from ...tasks import TASKS
from ..learners import (
    LearnerChoice,
    TaskChoice,
    check_settings,
    code_of,
    find_learner,
    find_task,
    is_built_in,
    name_of,
    task_name,
)
from ..progress import say
from .stored import StoredRun

CODE_FOLDER = "code"


@dataclass(repr=False)
class Run(StoredRun):
    # The user's own code that made this run in this program. Never read from the folder.
    own_learner: LearnerChoice | None = field(default=None, compare=False)
    own_task: TaskChoice | None = field(default=None, compare=False)

    def become(self, newer: "Run") -> None:
        """Take on what the folder holds now."""
        self.__dict__ = vars(newer) | {"own_learner": self.own_learner, "own_task": self.own_task}

    def learner_choice(self, named: LearnerChoice | None = None) -> LearnerChoice:
        made_with, choice = self.saved.learner, named or self.own_learner
        if not is_built_in(made_with) and (choice is None or is_built_in(name_of(choice))):
            raise self._untrusted("learner", made_with, self.stretch.code)
        if choice and is_built_in(made_with) and name_of(choice).lower() != made_with.lower():
            raise BadInputError(
                f"{self.name} holds the weights of {made_with!r}, not {name_of(choice)!r}. Leave "
                "out --learner, or train another learner on its log with `learn --from`."
            )
        return choice or made_with

    def task_choice(self, named: TaskChoice | None = None) -> TaskChoice:
        if not (named or self.own_task or self.settings.task.lower() in TASKS):
            raise self._untrusted("task", self.settings.task, self.stretch.task_code)
        return named or self.own_task or self.settings.task

    def _untrusted(self, part: str, name: str, copy: str | None) -> BadInputError:
        return BadInputError(
            f"{self.name} was learned with the code in {name!r}. Opening a run never runs "
            f"code, so if you trust it, name it with --{part}.{self._copy_hint(copy)}"
        )

    def learner(
        self,
        choice: LearnerChoice | None = None,
        learning: dict[str, float] | None = None,
        task: TaskChoice | None = None,
    ) -> Learner:
        """The learner as it was saved. A user's own code is run only if it is given."""
        choice, task = self.learner_choice(choice), self.task_choice(task)
        kind, sensors = find_learner(choice, find_task(task)), self.stretch.spec().sensor_count
        check_settings(kind, learning or {})
        # An edited file, or a later release, may have dropped a setting.
        own = {
            name: value for name, value in self.settings.learning.items() if name in kind.SETTINGS
        }
        learner = kind(self.settings.seed, sensors=sensors, **own | (learning or {}))
        if self.is_other_task(task) and tuple(learner.input_names) != self.stretch.inputs:
            raise BadInputError(
                f"{self.name} holds weights for the task {self.settings.task!r}, and "
                f"{task_name(task)!r} has other inputs. Leave out --task, or start a new run."
            )
        try:
            restore(learner, self.saved.model_dump())
        except BadInputError as error:
            edited = self.code_difference(choice, task)
            raise BadInputError(f"{self.name / WEIGHTS_FILE}: {error} {edited}".strip()) from error
        return learner

    def is_other_task(self, task: TaskChoice) -> bool:
        """A user's own task may have been edited or renamed, and is still the same."""
        names = {self.settings.task.lower(), task_name(task).lower()}
        return len(names) == 2 and bool(names & TASKS.keys())

    def code_difference(self, learner: LearnerChoice | None, task: TaskChoice | None = None) -> str:
        """A message if this is not the code that the run was learned with, or else nothing."""
        pairs = (learner, self.stretch.code), (task, self.stretch.task_code)
        return " ".join(
            f"{code.stem} differs from the code that learned {self.name}, so the saved "
            f"weights may not suit it.{self._copy_hint(kept)}"
            for choice, kept in pairs
            if choice and kept and (code := code_of(choice)) and not kept.startswith(code.digest)
        )

    def announce(self, learner: LearnerChoice | None, task: TaskChoice | None = None) -> None:
        """Say which run a command uses, and whether its code has been edited since."""
        say(f"Run: {self.name}")
        if difference := self.code_difference(learner, task):
            say(difference)

    def _copy_hint(self, kept: str | None) -> str:
        return f" The run keeps a copy: {self.name / CODE_FOLDER / kept}" if kept else ""
