"""Text for people: tables, amounts, and commands to paste."""

import os
import shlex
import subprocess
from collections.abc import Sequence


def command_line(*words: object) -> str:
    """Quoted, whatever is in its paths."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    launcher = os.environ.get("LIGHTSEEKER_COMMAND", "lightseeker")
    return f"{launcher} {join([str(word) for word in words])}"


def aligned(rows: Sequence[Sequence[object]]) -> str:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(str(cell).ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in rows
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def in_seconds(seconds: float) -> str:
    return f"{seconds:,.{1 if seconds < 10 else 0}f} s"


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")
