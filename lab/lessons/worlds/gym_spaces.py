"""Numbers the members of a discrete Gymnasium space, so that a table can list them."""

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np
from gymnasium import spaces

from ....agent.errors import BadInputError


def ranges(space: spaces.Space[Any], what: str) -> list[range]:
    """The values that each whole number in a member of the space can take."""
    if isinstance(space, spaces.Discrete):
        return [range(space.start, space.start + space.n)]
    if isinstance(space, spaces.MultiDiscrete):
        starts, counts = space.start.ravel().tolist(), space.nvec.ravel().tolist()
        return [range(start, start + count) for start, count in zip(starts, counts, strict=True)]
    if isinstance(space, spaces.MultiBinary):
        return [range(2)] * prod(space.shape)
    if isinstance(space, spaces.Box) and space.low.dtype.kind in "iub":
        ends = zip(space.low.flat, space.high.flat, strict=True)
        return [range(int(low), int(high) + 1) for low, high in ends]
    if isinstance(space, spaces.Tuple):
        return [values for part in space for values in ranges(part, what)]
    if isinstance(space, spaces.Dict):
        return [values for key in sorted(space) for values in ranges(space[key], what)]
    raise BadInputError(
        f"{what} are not discrete (they hold a {type(space).__name__} space), so no table can "
        "list them. A Box of whole numbers needs dtype=int. FrozenLake-v1 is one that works."
    )


def size(parts: Sequence[range]) -> int:
    return prod(part.stop - part.start for part in parts)  # `len` overflows on an unbounded Box


def split(member: Any) -> tuple[int, ...]:
    """The whole numbers in a member of a space, in the order of `ranges`."""
    if isinstance(member, int):
        return (member,)
    if isinstance(member, dict):
        member = [member[key] for key in sorted(member)]
    if isinstance(member, np.ndarray):
        return tuple(member.ravel().tolist())
    if isinstance(member, (tuple, list)):
        return tuple([number for part in member for number in split(part)])
    return (member,)


def join(space: spaces.Space[Any], numbers: list[int]) -> Any:
    """The opposite of `split`. It uses up `numbers` from the front."""
    if isinstance(space, spaces.Discrete):
        return numbers.pop(0)
    if isinstance(space, spaces.Tuple):
        return tuple(join(part, numbers) for part in space)
    if isinstance(space, spaces.Dict):
        return {key: join(space[key], numbers) for key in sorted(space)}
    shape: Sequence[int] = space.shape or ()
    return np.array([numbers.pop(0) for _ in range(prod(shape))], space.dtype).reshape(shape)
