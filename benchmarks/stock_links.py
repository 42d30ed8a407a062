"""What the stock-firmware benchmarks share with the tests: each link to a virtual brick."""

import sys
from contextlib import contextmanager
from pathlib import Path

from lightseeker.robot.stock.robot import StockRobot

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.stock_links import LINKS, count_pauses, learn_on, linked, route_to, watch_sensors

__all__ = ["LINKS", "count_pauses", "learn_on", "robot_on", "watch_sensors"]


@contextmanager
def robot_on(brick, kind):
    with (
        route_to(brick, kind) as route,
        linked(route, brick) as link,
        StockRobot(link) as robot,
    ):
        yield robot
