"""Which source files run on the brick."""

import os

FOLDERS = ("tasks", "tasks/lamp", "agent", "agent/own", "robot", "robot/ev3dev")


def brick_files() -> "dict[str, bytes]":
    """Their paths inside a copy of the package, with their content in Unix line endings."""
    root = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    files = {"lightseeker/__init__.py": b""}
    for folder in FOLDERS:
        for name in os.listdir(os.path.join(root, folder)):
            if name.endswith(".py"):
                with open(os.path.join(root, folder, name), "rb") as file:
                    source = file.read().replace(b"\r\n", b"\n")
                files["lightseeker/{}/{}".format(folder, name)] = source
    return files
