"""One page of text, tables and pictures, in a single file that needs nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ...robot.run_folder import write_atomically

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import FigureBase

TEMPLATE = Path(__file__).with_name("page.html")
# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#009e73", "#56b4e9", "#e69f00", "#0072b2", "#d55e00", "#cc79a7", "#444444")
PANEL_WIDTH = 4.4  # inches: one figure of this width fills a phone, and two fill a laptop's page
PHONE_LETTERS = 38  # a wider table is shown on a phone as one block for each row
LONG_CELL = 24  # letters; a column with a longer cell is set as text, and may wrap anywhere


@dataclass(frozen=True)
class Section:
    """Several figures stand side by side where there is room, and share one legend.

    The page writes that legend as text, from whatever was drawn with a `label`.
    """

    title: str
    text: str = ""
    figure: "FigureBase | Sequence[FigureBase] | None" = None
    table: Sequence[Sequence[object]] = ()  # the first row is the header
    code: str = ""  # lines that start with + or - are tinted, as in a diff

    @property
    def figures(self) -> Sequence["FigureBase"]:
        if isinstance(self.figure, Sequence):
            return self.figure
        return [self.figure] if self.figure else []

    def shows_data(self) -> bool:
        return bool(self.figures or self.table[1:] or self.code)

    @property
    def long_columns(self) -> set[int]:
        cells = (pair for row in self.table[1:] for pair in enumerate(row))
        return {column for column, cell in cells if len(str(cell)) > LONG_CELL}

    @property
    def table_is_wide(self) -> bool:
        columns = zip(*self.table, strict=False)
        words = ([word for cell in column for word in str(cell).split()] for column in columns)
        return sum(max(map(len, column), default=0) + 2 for column in words) > PHONE_LETTERS


def new_chart(xlabel: str, ylabel: str, title: str = "", height: float = 3.0) -> "Axes":
    """One chart in a figure of its own, `axes.figure`. Fixed margins make it quick to draw."""
    from matplotlib.figure import Figure  # slow to load

    figure, top = Figure((PANEL_WIDTH, height), dpi=130), 1 - (0.36 if title else 0.2) / height
    figure.subplots_adjust(left=0.21, right=0.94, bottom=0.52 / height, top=top)
    axes = figure.add_subplot(xlabel=xlabel, ylabel=ylabel)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_prop_cycle(color=COLOURS)
    axes.set_title(title, fontsize=11, y=1)
    axes.locator_params(nbins=5)
    axes.ticklabel_format(scilimits=(-3, 6), useOffset=False)  # longer numbers would not fit
    return axes


def to_one_scale(charts: Sequence["Axes"]) -> list["FigureBase"]:
    """Their figures, once all show 0 and the highest and the lowest value of any."""
    ends = [0, *(end for axes in charts for end in axes.dataLim.intervaly)]
    margin = 0.08 * (max(ends) - min(ends) or 1)
    for axes in charts:
        axes.set_ylim(min(ends) - margin, max(ends) + margin)
    return [axes.figure for axes in charts]


def short(name: str, letters: int = 34) -> str:
    """For a user's name in a picture, which has no room to wrap. A path keeps its end."""
    return name if len(name) <= letters else "…" + name[1 - letters :]


def write_page(path: Path, title: str, lead: str, sections: Sequence[Section]) -> None:
    """The first line of `lead` is the result, in a sentence. Each other line is a paragraph."""
    page = inline_html(title, lead, sections, whole=True)
    write_atomically(str(path), page.encode(errors="replace"))


def inline_html(title: str, lead: str, sections: Sequence[Section], whole: bool = False) -> str:
    """The same page as a part of another, for `_repr_html_`. It styles nothing outside itself."""
    from jinja2 import Template  # both are slow to load

    from . import pictures

    template = Template(TEMPLATE.read_text("utf-8"), autoescape=True, trim_blocks=True)
    parts = {"title": title, "lead": lead, "sections": sections, "whole": whole}
    return str(template.render(parts, pictures=pictures))
