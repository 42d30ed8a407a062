"""Tasks: what the robot is to learn. This folder imports no other, and also runs on the brick."""

from importlib import import_module

from .setting import Setting
from .step import Step
from .task import Task

__all__ = ["TASKS", "Setting", "Step", "Task", "task_class"]

# The module and the class of each. Imported on demand, since the brick starts slowly.
TASKS = {"lamp": ("lamp", "Lamp"), "torch": ("torch", "Torch"), "line": ("line", "Line")}


def task_class(name: str) -> "type[Task]":
    module, class_name = TASKS[name]
    found = getattr(import_module("." + module, __name__), class_name)  # type: type[Task]
    return found
