"""`--robot virtual:ev3dev`: the SSH backend, talking to a virtual brick on this computer."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from platform import python_version

from ....agent.errors import BadInputError
from ....sim.room import Room
from ....sim.virtual_ev3dev.brick import VirtualBrick
from ....sim.virtual_ev3dev.python35 import VERSION
from ...progress import say
from ...runs.plan import Plan
from ...runs.run import Run
from ...settings import Settings
from ..connection import Connection
from .address import Address
from .ssh import SshConnection


class VirtualConnection(SshConnection):
    def __init__(self, brick: VirtualBrick) -> None:
        super().__init__(Address.parse(brick.address), brick.ssh_options)
        self.scene = brick.chassis

    def catch_up(self, run: Run) -> Run:
        return Connection.catch_up(self, run)  # its card is new, so it has no runs

    def detach(self, plan: Plan) -> str:
        raise BadInputError(
            "The virtual brick is switched off when this command ends, so it cannot go on alone. "
            "Leave out --detach, or use a real one: --robot ssh://robot@ev3dev.local"
        )


@contextmanager
def connect(settings: Settings, room: Room) -> Iterator[SshConnection]:
    with (
        VirtualBrick(room, settings.seed, settings.wiring) as brick,
        closing(VirtualConnection(brick)) as connection,
    ):
        if not brick.python35:
            say(
                f"The virtual brick runs on Python {python_version()}. A real one has "
                f"{VERSION}, but micromamba is not installed or could not fetch that."
            )
        yield connection
