"""One page of text, tables and pictures, in a single file that needs nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from ...robot.run_folder import write_atomically

if TYPE_CHECKING:
    from jinja2 import Template
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure, FigureBase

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


def new_figure(width: float = 8.0, height: float = 3.5, **margins: float) -> "Figure":
    """Margins, as for `subplots_adjust`, save the time that an automatic layout takes.

    On a phone, a figure much wider than `PANEL_WIDTH` has to be scrolled sideways.
    """
    from matplotlib.figure import Figure  # slow to load

    figure = Figure((width, height), dpi=130, layout=None if margins else "constrained")
    if margins:
        figure.subplots_adjust(**margins)
    # Changing matplotlib's global style instead would change a notebook's own plots too.
    figure.add_axobserver(_style_new_axes)
    return figure


def new_chart(xlabel: str, ylabel: str, title: str = "", height: float = 3.0) -> "Axes":
    """One chart in a figure of its own, `axes.figure`, that fits a phone and is quick to draw."""
    top = 1 - (0.36 if title else 0.2) / height
    figure = new_figure(PANEL_WIDTH, height, left=0.21, right=0.94, bottom=0.52 / height, top=top)
    axes = figure.add_subplot(xlabel=xlabel, ylabel=ylabel)
    axes.set_title(title, fontsize=11, y=1)
    axes.locator_params(nbins=5)
    axes.ticklabel_format(scilimits=(-3, 6), useOffset=False)  # longer numbers would not fit
    return axes


def short(name: str, letters: int = 34) -> str:
    """For a user's name in a picture, which has no room to wrap. A path keeps its end."""
    return name if len(name) <= letters else "…" + name[1 - letters :]


def _style_new_axes(figure: "Figure") -> None:
    for axes in figure.axes[-1:]:
        if not axes.has_data():
            axes.set_prop_cycle(color=COLOURS)
            for side in {"top", "right"} & set(axes.spines):
                axes.spines[side].set_visible(False)


def write_page(path: Path, title: str, lead: str, sections: Sequence[Section]) -> None:
    """The first line of `lead` is the result, in a sentence. Each other line is a paragraph."""
    page = _render(title, lead, sections, whole=True)
    write_atomically(str(path), page.encode(errors="replace"))


def inline_html(title: str, lead: str, sections: Sequence[Section]) -> str:
    """The same page as a part of another, for `_repr_html_`. It styles nothing outside itself."""
    return _render(title, lead, sections, whole=False)


def _render(title: str, lead: str, sections: Sequence[Section], whole: bool) -> str:
    from . import pictures

    return _template().render(
        title=title, lead=lead, sections=sections, whole=whole, pictures=pictures
    )


@cache
def _template() -> "Template":
    from jinja2 import Template

    source = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    template: Template = Template(source, autoescape=True, trim_blocks=True)
    return template
