"""Many robots' bodies as one, whose numbers are arrays."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from .body import Body, Grid, same_kind


def stack(bodies: Sequence[Body], copies: int = 1) -> Body:
    """Many bodies as one, each `copies` times in a row. What they all share stays a float."""

    def merged(values: Sequence[Any]) -> Any:
        if isinstance(values[0], tuple):
            return same_kind(values[0], [merged(column) for column in zip(*values, strict=True)])
        return values[0] if len(set(values)) == 1 else np.repeat(values, copies)

    grids, light = _joined_tables(bodies) if bodies[0].grid else ([None] * len(bodies), None)
    alike = [
        body._replace(grid=grid, room_light=None) for body, grid in zip(bodies, grids, strict=True)
    ]
    stacked: Body = merged(alike)
    return stacked._replace(room_light=light)


def _joined_tables(bodies: Sequence[Body]) -> tuple[Sequence[Grid | None], Any]:
    """All rooms' tables of light in one array. Robots in the same room share its table."""
    tables = {id(body.room_light): body.room_light for body in bodies}
    firsts = dict(zip(tables, accumulate(map(len, tables.values()), initial=0), strict=False))
    grids = [one.grid and one.grid._replace(first=firsts[id(one.room_light)]) for one in bodies]
    return grids, np.concatenate(list(tables.values()))
