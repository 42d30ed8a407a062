"""What each student changed in the template. Their code is only ever read as text."""

from collections.abc import Iterator, Sequence
from difflib import unified_diff

from ...agent.errors import BadInputError
from ..files import read_text
from ..learners import is_built_in
from ..runs.run import CODE_FOLDER, Run
from .page import Section
from .words import learner_name

MOST_LINES = 300


def code_sections(names: Sequence[str], runs: Sequence[Run]) -> Iterator[Section]:
    """Each student's code against the first that there is."""
    first: tuple[str, list[str]] | None = None
    for name, run in zip(names, runs, strict=True):
        if is_built_in(run.saved.learner):
            continue
        title, lines = f"The code of {name}", _kept_lines(run)
        if lines is None:
            yield Section(title, f"This run holds no copy of {learner_name(run.stretch)}.")
        elif first is None:
            first = name, lines
            yield Section(title, code=_shortened(lines))
        else:
            changes = list(unified_diff(first[1], lines, lineterm=""))[2:]  # past the file names
            text = f"Against {first[0]}: + marks its own lines, and - those that it lacks."
            text = text if changes else f"The same as in {first[0]}."
            yield Section(title, text, code=_shortened(changes))


def _kept_lines(run: Run) -> list[str] | None:
    try:
        return read_text(run.folder / CODE_FOLDER / (run.stretch.code or "")).splitlines()
    except BadInputError:
        return None


def _shortened(lines: list[str]) -> str:
    more = [f"… and {len(lines) - MOST_LINES:,} more lines"] if len(lines) > MOST_LINES else []
    return "\n".join(lines[:MOST_LINES] + more)
