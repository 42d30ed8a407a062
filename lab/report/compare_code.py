"""What each student changed in the template. Their code is only ever read as text."""

import re
from collections.abc import Iterator, Sequence
from difflib import unified_diff
from pathlib import Path

from ...agent.errors import BadInputError
from ..files import read_text
from ..learners import is_built_in, templates
from ..runs.run import CODE_FOLDER, Run
from .page import Section

MOST_LINES = 300


def code_sections(names: Sequence[str], runs: Sequence[Run]) -> Iterator[Section]:
    first_owner: dict[str, str] = {}
    for name, run in zip(names, runs, strict=True):
        files = [*_kept(run, run.stretch.code), *_kept(run, run.stretch.task_code)]
        if not files and not is_built_in(run.saved.learner):
            yield Section(f"The code of {name}", "This run holds no copy of it.")
        for path in files:
            title = f"The code of {name}: {path.name.rpartition('-')[2]}"
            try:
                text = read_text(path)
            except BadInputError:
                yield Section(title, "It is not UTF-8 text of at most 1 MB, so it is not shown.")
                continue
            words, lines = _against_templates(text.splitlines())
            if lines and first_owner.setdefault(text, name) != name:
                words, lines = f"The same as that of {first_owner[text]}.", []
            if len(lines) > MOST_LINES:
                lines[MOST_LINES:] = [f"… and {len(lines) - MOST_LINES:,} more lines"]
            yield Section(title, words, code="\n".join(lines))


def _kept(run: Run, copy: str | None) -> list[Path]:
    """The file, or the folder's files if it imports others."""
    if not copy:
        return []
    kept = run.folder / CODE_FOLDER / Path(copy).parts[0]
    return sorted(kept.rglob("*.py")) if kept.is_dir() else [kept] * kept.is_file()


def _against_templates(lines: list[str]) -> tuple[str, list[str]]:
    """The changes to the nearest template, or all lines if most of them are new."""
    name, known = max(templates().items(), key=lambda one: _shared(lines, one[1]))
    if _shared(lines, known) < 3:
        return "Written without a template.", [f" {line}" for line in lines]
    changes = list(unified_diff(known.splitlines(), lines, lineterm="", n=2))[2:]
    if not changes:
        return f"The template {name}, unchanged.", []
    words = f"Against the template {name}: + marks the student's lines, and - those removed."
    # The template says to delete the other parts, and those must not bury the student's lines.
    text = re.sub(r"(?m)(^-.*\n){4,}", _count_removed, "\n".join(changes) + "\n")
    return words, re.sub(r"(?m)^@@.*", "…", text).splitlines()


def _count_removed(lines: re.Match[str]) -> str:
    return f"- … {len(lines[0].splitlines())} lines\n"


def _shared(lines: list[str], text: str) -> int:
    return len(set(filter(str.strip, lines)) & set(text.splitlines()))
