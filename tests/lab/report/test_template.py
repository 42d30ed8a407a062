import base64
import io
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from PIL import Image

from lightseeker.lab.report import pictures
from lightseeker.lab.report.page import Section, inline_html, new_chart, write_page
from support.browsers import chromium
from support.pages import figure_faults, phone_faults

AWKWARD = "<b>$x^$ & 学習</b>"


@pytest.fixture(scope="module")
def tab():
    with chromium() as browser:
        yield browser.new_page()


def chart(label="mine", scale=1.0):
    axes = new_chart("steps", "reward", AWKWARD)
    axes.plot([0, 1e6], [-scale, scale / 3], "o--", label=label)
    return axes.figure


@pytest.fixture
def report():
    wide = [[f"column {n}" for n in range(9)], ["groups/" + "x" * 80, *range(8)]]
    sections = [
        Section("Charts", "Two of them.", [chart(AWKWARD), chart("y" * 90)], wide),
        Section("Narrow", table=[["name", "value"], ["path", "z" * 200]]),
        Section("Code", code=f" same\n-{'o' * 200}\n+  {AWKWARD}"),
    ]
    write_page(Path("report.html"), "t" * 100, f"{AWKWARD} won.\nMore.", sections)
    return Path("report.html").resolve()


def test_the_page_fits_a_phone_and_users_text_stays_text(tab, report):
    assert phone_faults(tab, report) == []
    assert tab.locator(".result").inner_text() == f"{AWKWARD} won."
    assert AWKWARD in tab.locator("figcaption").inner_text()
    assert tab.locator(".added").inner_text() == f"+  {AWKWARD}\n"
    assert tab.locator("b").count() == 0


@pytest.mark.parametrize(
    ("media", "scheme", "dark"),
    [("screen", "light", False), ("screen", "dark", True), ("print", "dark", False)],
)
def test_page_and_pictures_are_dark_only_on_a_dark_screen(tab, report, media, scheme, dark):
    tab.emulate_media(media=media, color_scheme=scheme)
    tab.goto(report.as_uri())
    for part in "h2", "img":
        shades = np.array(Image.open(io.BytesIO(tab.locator(part).first.screenshot())).convert("L"))
        assert (np.median(shades) < 60) == dark
        assert np.ptp(shades) > 170
    tab.emulate_media(media="screen", color_scheme="light")


def test_an_inline_page_restyles_neither_the_notebook_nor_its_plots(tab):
    def looks(extra):
        tab.set_content(f"<h1>a</h1><p>b</p><table><tr><td>c</td></tr></table><img>{extra}")
        return tab.evaluate(
            """["html", "body", "h1", "p", "td", "img"]
            .map(tag => getComputedStyle(document.querySelector(tag)))
            .map(s => [s.font, s.color, s.background, s.margin, s.padding, s.display, s.border])"""
        )

    before = dict(matplotlib.rcParams.copy())
    html = inline_html("Title", "Result.", [Section("Chart", figure=chart(), table=[["a"], [1]])])
    assert looks(html) == looks("")
    assert dict(matplotlib.rcParams.copy()) == before


def test_a_dollar_sign_in_a_picture_is_no_formula():
    svg = base64.b64decode(pictures.address(chart()).partition(",")[2]).decode()
    assert "$x^$ &amp; 学習" in svg


def test_the_legend_has_each_label_once():
    bars = new_chart("x", "y")
    bars.bar([1], [2], label="bars")
    bars.fill_between([0, 1], [1, 2], alpha=0.2, label="band")
    entries = pictures.legend([chart(), chart(), bars.figure])
    assert sorted(entry.label for entry in entries) == ["band", "bars", "mine"]
    assert (entries[0].colour, entries[0].marker) == ("#009e73", "●")


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize("scale", [1e-7, 0.003, 1, 900_000, 1e12])
def test_numbers_of_any_size_fit_a_chart(scale):
    figure = chart(scale=scale)
    pictures.address(figure)
    assert figure_faults(figure) == []
