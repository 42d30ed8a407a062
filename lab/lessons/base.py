"""What every lesson takes and gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from ..report.page import Section, inline_html, write_page
from . import LESSONS

Table = Sequence[Sequence[object]]  # the first row is the header
TINY = 1e-9  # the least step size


def option(default: Any, low: float, high: float, meaning: str) -> Any:
    return Field(default=default, ge=low, le=high, description=meaning)


class LessonOptions(BaseModel):
    """A field is a flag, and its description the flag's help. `kw_only=False` makes it an argument.

    A field of type list may be given several times.
    """

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    seed: int = option(0, 0, 2**32 - 1, "fixes all chance")


@dataclass(frozen=True, repr=False)
class Outcome:
    """The result of a lesson. In a notebook it shows itself as the lesson's page."""

    options: LessonOptions
    data: dict[str, Any]  # plain JSON values, for --json; with "error" if the lesson failed
    result: str  # in a sentence or two, which open the page
    task: str  # what the learners had to do, with the terms explained
    sections: Callable[[], Sequence[Section]]  # drawn only when a page is wanted

    @property
    def lesson(self) -> str:
        return self.options.__module__.rpartition(".")[2]

    def __repr__(self) -> str:
        return f"<Lesson {self.lesson}: {self.result}>"

    def _repr_html_(self) -> str:
        return inline_html(*self._page())

    def write_page(self, path: Path) -> list[Table]:
        """Return the page's tables of results."""
        title, lead, sections = self._page()
        write_page(path, title, lead, sections)
        return [section.table for section in sections[:-1] if section.table]

    def _page(self) -> tuple[str, str, list[Section]]:
        rows = [("option", "value", "meaning")]
        for name, field in type(self.options).model_fields.items():
            value = getattr(self.options, name)
            if value not in (None, []):
                shown = " ".join(value) if isinstance(value, list) else str(value)
                rows.append((name, shown, field.description or ""))
        title = f"Lesson {self.lesson}: {LESSONS[self.lesson]}"
        sections = [*self.sections(), Section("Options", table=rows)]
        return title, f"{self.result}\n{self.task}", sections


def listed(names: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
