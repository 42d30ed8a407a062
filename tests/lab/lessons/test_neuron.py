import numpy as np
import pytest

from lightseeker.lab.lessons import neuron
from lightseeker.lab.lessons.algorithms.neuron import train


def test_two_updates_worked_on_paper():
    # The errors are 3, then 0 - (-0.3 + 0.3) = 0 for the second point, then 1 - 0.3.
    steps = list(train([(1.0, 3.0), (-1.0, 0.0), (0.0, 1.0)], alpha=0.1, passes=1))
    assert np.array(steps) == pytest.approx(np.array([[0.3, 0.3], [0.3, 0.3], [0.3, 0.37]]))


def test_it_finds_the_least_squares_line_of_points_that_lie_on_none():
    *_, weights = train([(-1.0, 0.0), (0.0, 2.0), (1.0, 1.0)], alpha=0.05, passes=1000)
    assert weights == pytest.approx([0.5, 1.0], abs=0.005)


@pytest.mark.parametrize("seed", range(2))
def test_it_agrees_with_least_squares(seed):
    data = neuron.run(neuron.Options(seed=seed)).data
    assert data["weights"] == pytest.approx(data["least_squares"], abs=0.01)
    assert data["settled"]


@pytest.mark.parametrize("alpha", [2, 5, 100])
def test_a_large_step_diverges(alpha):
    assert neuron.run(neuron.Options(alpha=alpha)).data["diverged"]


def test_divergence_is_reported_with_its_picture_and_no_weights(cli, tmp_path):
    result = cli("lesson", "neuron", "--alpha", 3, "--json")
    assert (result.status, result.data["weights"]) == (1, None)
    assert "diverged" in result.data["error"]
    assert "diverged" in (tmp_path / result.data["run"] / "report.html").read_text("utf-8")


def test_a_short_run_has_an_axis_that_can_be_read():
    axes = neuron.run(neuron.Options(alpha=3)).sections()[1].figures[1].axes[0]
    low, high = axes.get_xlim()
    assert sum(low <= tick <= high for tick in axes.get_xticks()) >= 3


def test_too_little_learning_is_not_called_agreement():
    data = neuron.run(neuron.Options(alpha=0.0001)).data
    assert (data["settled"], data["diverged"]) == (False, False)


def test_points_that_are_all_zero_need_no_learning(cli):
    result = cli("lesson", "neuron", "--slope", 0, "--bias", 0, "--noise", 0, "--json")
    assert (result.data["weights"], result.data["settled"]) == ([0, 0], True)
