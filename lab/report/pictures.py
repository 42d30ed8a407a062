"""Turns matplotlib's figures into a page's pictures and legends."""

import base64
import io
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import matplotlib
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.colors import to_hex, to_rgba_array
from matplotlib.container import Container
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text

# The browser draws the text, and the same figure always gives the same bytes.
SVG_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "lightseeker",
    "svg.image_inline": True,
    "text.parse_math": False,
}
# In dark mode, these colours are swapped for those that show on a dark page.
DARK_COLOURS = {
    "#ffffff": "#14181f",
    "#000000": "#e3e7ee",
    "#444444": "#aab2bf",
    "#666666": "#8f98a6",
    "#d8dde5": "#454e5c",
    "#0072b2": "#2385d0",
}
DARK_STYLE = "".join(
    f'[style*="{part}: {light}"]{{{part}:{dark}!important}}'
    for light, dark in DARK_COLOURS.items()
    for part in ("fill", "stroke")
)
DASHES = {"--": "6 3", ":": "2 3", "-.": "7 2 2 2"}
MARKERS = {"x": "\N{MULTIPLICATION X}", "+": "+", "*": "★", "s": "■", "^": "▲", "v": "▼", "D": "◆"}


class LegendEntry(NamedTuple):
    label: str
    colour: str
    width: float  # of the sample line; 0 for none
    dashes: str = "none"
    marker: str = ""


def address(figure: Figure) -> str:
    """The figure as an SVG picture, held in a `data:` address."""
    drawing = io.StringIO()
    with matplotlib.rc_context(SVG_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser has more fonts
        for text in figure.findobj(Text):
            text.set_parse_math(False)  # a dollar sign in a user's label stays a dollar sign
        # `savefig` would lay the figure out twice.
        canvas: Any = FigureCanvasSVG(figure)
        canvas.print_svg(drawing, metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    dark = (
        f"@media (prefers-color-scheme:dark){{svg{{fill:{DARK_COLOURS['#000000']}}}{DARK_STYLE}}}"
    )
    svg = drawing.getvalue().replace("</style>", f"{dark}</style>", 1)
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode(errors="replace")).decode()


def description(figure: Figure) -> str:
    """For a reader who cannot see the picture."""
    axes = figure.axes[0]
    plotted = " against ".join(filter(None, (axes.get_ylabel(), axes.get_xlabel())))
    return ", ".join(filter(None, (axes.get_title(), plotted)))


def legend(figures: Sequence[Figure]) -> list[LegendEntry]:
    """One entry for each label."""
    entries = (
        _entry(handle, label)
        for figure in figures
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    )
    return list({entry.label: entry for entry in entries}.values())


def _entry(handle: Any, label: str) -> LegendEntry:
    if isinstance(handle, Container):
        handle = handle[0]
    if not isinstance(handle, Line2D):
        colours = [*to_rgba_array(handle.get_facecolor()), *to_rgba_array(handle.get_edgecolor())]
        return LegendEntry(label, _css_colour(colours[0]), width=12)
    style, marker = str(handle.get_linestyle()), str(handle.get_marker())
    return LegendEntry(
        label,
        _css_colour(to_rgba_array(handle.get_color(), handle.get_alpha())[0]),
        0 if style == "None" else 1 + handle.get_linewidth(),
        DASHES.get(style, "none"),
        "" if marker in ("None", "") else MARKERS.get(marker, "●"),
    )


def _css_colour(rgba: Any) -> str:
    light = to_hex(rgba, keep_alpha=rgba[3] < 1)
    return f"light-dark({light}, {DARK_COLOURS[light]})" if light in DARK_COLOURS else light
