import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb

from lightseeker.lab.evaluation.trials import Arrivals
from lightseeker.lab.report.page import COLOURS
from lightseeker.lab.sweep import Result
from lightseeker.lab.sweep.api import sweep
from lightseeker.lab.sweep.page import _sections
from lightseeker.lab.sweep.ranking import verdict, wilson_interval
from support.pages import figure_faults


def results(*cases, diverged=0):
    """Each case is a learner, a room, and its shares after 50 and 100 steps."""
    return [
        Result(
            learner,
            room,
            steps,
            100,
            share,
            *wilson_interval(share, 100),
            1,
            diverged,
            steps / 10,
            50,
            5,
        )
        for learner, room, *shares in cases
        for steps, share in zip((50, 100), shares, strict=True)
    ]


@pytest.mark.parametrize(
    ("found", "sentence"),
    [
        (
            results(("a", "dim", 0, 0.9)),
            "a was competent on 90% of 100 seeds in dim after 100 steps (10 s).",
        ),
        (
            results(("a", "dim", 0.9, 0.1), ("b", "dim", 0, 0.9)),
            "b won: it was competent on 90% of 100 seeds in dim "
            "after 100 steps (10 s), and a was competent on 10% of 100 seeds.",
        ),
        (results(("a", "dim", 0, 0.88), ("b", "dim", 0, 0.9)), "could be chance: try more seeds."),
        (results(("a", "dim", 0, 1), ("b", "dim", 0.5, 1)), "but b learned sooner."),
        (
            results(("a", "dim", 0, 0), ("b", "dim", 0.5, 0)),
            "no seed was competent in dim after 100 steps (10 s).",
        ),
        (
            results(("a", "dim", 0, 0.2), ("a", "lamp", 0, 1)),
            "in lamp after 100 steps (10 s), and was competent on 20% of 100 seeds in dim.",
        ),
        (results(("a", "dim", 0, 0), diverged=7), "The weights grew without bound on 7 seeds."),
    ],
)
def test_the_first_sentence_follows_the_data(found, sentence):
    assert verdict(found, Arrivals).endswith(sentence)


def test_curves_that_coincide_all_show():
    # With alpha 0 nothing is learned, so all four are alike.
    found = sweep(
        "textbook", "lamp", 2, 12, trials=1, jobs=1, swap_at=6, alpha=0, gamma=[0, 0.1, 0.2, 0.3]
    )
    figures = [figure for section in _sections(found) for figure in section.figures]
    assert len(figures) >= 3
    for figure in figures:
        assert figure_faults(figure) == []
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
        pixels = np.asarray(canvas.buffer_rgba())[..., :3] / 255
        for colour in COLOURS[:4]:
            assert (np.abs(pixels - to_rgb(colour)).max(axis=-1) < 0.1).sum() > 300
