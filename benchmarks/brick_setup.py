"""What the brick benchmarks share: a virtual brick, and ways to run us and the peer on it."""

import sys
from contextlib import closing, contextmanager
from pathlib import Path

from lightseeker.lab.backends.ev3dev.address import Address
from lightseeker.lab.backends.ev3dev.shell import Shell
from lightseeker.lab.backends.ev3dev.virtual import VirtualConnection
from lightseeker.lab.learners import find_learner
from lightseeker.lab.rooms import load_room
from lightseeker.lab.runs.plan import new_plan
from lightseeker.lab.runs.record import Stretch
from lightseeker.lab.settings import Settings
from lightseeker.robot.controls import Controls
from lightseeker.robot.watcher import Watcher
from lightseeker.sim.named_rooms import DEFAULT_ROOM
from lightseeker.tasks import task_class

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.ev3dev import LastingBrick


class Log(Watcher):
    def __init__(self, after_step=None):
        self.times, self.saved, self._after_step = [], None, after_step

    def on_step(self, step):
        self.times.append(step.time)
        if self._after_step:
            self._after_step(step)

    def on_save(self, saved):
        self.saved = saved


@contextmanager
def brick_with_python35(task="lamp"):
    with LastingBrick(load_room(DEFAULT_ROOM, 0, scene=task_class(task).ROOM)) as brick:
        if not brick.python35:
            raise SystemExit("The brick benchmarks need micromamba, to get Python 3.5.3.")
        yield brick


def on_card(brick, name):
    return brick.path(brick.image.card) / name


def learn(brick, steps, log=None, task="lamp", wiring=None, controls=None):
    log, kind = log or Log(), task_class(task)
    settings = Settings(steps=steps, wiring=wiring or {}).for_task(kind)
    made = find_learner("default", kind)(sensors=len(settings.wiring.sensors))
    plan = new_plan(Stretch(settings=settings), made, "default", task)
    with closing(VirtualConnection(brick)) as connection:
        connection.run(plan, controls or Controls(), [log])
    return log


def shell(brick, script):
    with closing(Shell(Address.parse(brick.address), brick.ssh_options)) as remote:
        said = remote.run(script)
    assert remote.status == 0, said
    return said


def peer(brick, steps, how="block"):
    source = Path(__file__).with_name("brick_peer.py").read_bytes()
    on_card(brick, "peer.py").write_bytes(source)
    shell(brick, f"brickrun -- python3 peer.py {steps} {how}")
