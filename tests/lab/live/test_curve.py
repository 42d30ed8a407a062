import numpy as np
import pytest

from lightseeker.lab.live.curve import MOST_POINTS, Curve
from lightseeker.lab.runs.record import Stretch


def curve_of(count, rows_at_once):
    steps = np.arange(1.0, count + 1)
    chose = np.where(steps % 100 > 0, 1.0, np.nan)  # one step in a hundred backs off
    log = {"step": steps, "time": steps / 10, "action": chose, "light": 2 + 0 * steps}
    log |= {"reward": 0.5 * chose, "target": (-1) ** steps * chose, "prediction": 0 * chose}
    log |= {"phase": np.full(count, "learn"), "event": np.where(steps % 100 == 99, "arrived", "")}
    log["metres"] = 0 * steps
    curve = Curve()
    for row in range(0, count, rows_at_once):
        curve.add({name: log[name][row : row + rows_at_once] for name in log}, Stretch())
    return curve


def test_the_curve_stays_small_and_loses_no_total_however_the_steps_come():
    whole, live = curve_of(10_000, 10_000), curve_of(10_000, 37)
    points = whole.for_page()["points"]
    assert MOST_POINTS / 2 <= len(points) <= MOST_POINTS + 1
    assert points[-1] == pytest.approx((10_000, 4950, 9900, 9900, 20_000))
    assert live.for_page() == whole.for_page()
    assert live.timer.trips == whole.timer.trips == [(n, 9.9) for n in range(99, 10_000, 100)]
