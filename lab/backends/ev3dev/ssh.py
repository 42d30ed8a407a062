"""`--robot ssh://robot@ev3dev.local`: our own learners run on the brick, and others from here."""

import json
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any

from ....agent import LEARNERS
from ....agent.errors import BadInputError
from ....agent.own.rehearsal import rehearse
from ....robot.config.wiring import Wiring
from ....robot.controls import Controls
from ....robot.ev3dev.layout import ORDER_FILE, own_file
from ....robot.ev3dev.protocol import WITHOUT_DETACH
from ....robot.interface import Brick, Robot
from ....robot.run_folder import snapshot
from ....robot.watcher import Watcher
from ...learners import Code, is_own_file
from ...progress import say
from ...runs.plan import Plan
from ...runs.run import Run
from ...settings import Settings
from ..connection import Connection
from . import card, fetch, identity, launcher, transfer
from .address import Address
from .remote_robot import RemoteRobot
from .shell import Shell, log_in

# Time enough to pull the cable and set the robot down.
COUNTDOWN = 10


class SshConnection(Connection):
    """Logs in when first needed, and once only."""

    def __init__(self, address: Address, ssh_options: Sequence[str] = ()) -> None:
        self._address = address
        self._ssh_options = ssh_options
        self._opened: Shell | None = None

    def shell(self, given_up: Callable[[], bool] = bool) -> Shell:
        if self._opened is None:
            self._opened = log_in(self._address, self._ssh_options, given_up)
            identity.check_is_brick(self._opened)
        return self._opened

    def close(self) -> None:
        if self._opened:
            self._opened.close()

    def identify(self, controls: Controls) -> Brick:
        return identity.identify(self.shell(lambda: controls.stopping))

    def open_robot(self, wiring: Wiring, sensor_mode: str = "ambient") -> Robot:
        self._deploy(
            {"wiring": wiring.model_dump(mode="json"), "sensor_mode": sensor_mode}, {}, say
        )
        return RemoteRobot(self.shell())

    def run(self, plan: Plan, controls: Controls, watchers: Sequence[Watcher]) -> None:
        def tell(text: str) -> None:
            for watcher in watchers:
                watcher.on_notice(text)

        # Only a whole run can show that code means the same to Python 3.5 as to ours.
        own = (plan.code or plan.task_code) and "The brick has an older Python than your code."
        if reason := own or obstacle(plan.stretch.settings.learner, None):
            tell(f"{reason} So it runs on this computer, and the brick takes single steps.")
            super().run(plan, controls, watchers)
        else:
            self._deploy_plan(plan, tell)
            launcher.run_linked(self.shell(), plan.stretch.columns(), controls, watchers)

    def detach(self, plan: Plan) -> str:
        settings = plan.stretch.settings
        why = obstacle(settings.learner, plan.code) or obstacle(settings.task, plan.task_code)
        if why:
            raise BadInputError(f"{why} {WITHOUT_DETACH}")
        self._deploy_plan(plan, say)
        launcher.run_detached(self.shell())
        return (
            f"The robot starts in {COUNTDOWN} s. Pull the cable and set it on the floor. Its Back "
            "button stops it.\nAfterwards, connect again and run: lightseeker fetch --robot "
            f"{settings.robot}"
        )

    def stop(self) -> None:
        launcher.stop(self.shell())

    def catch_up(self, run: Run) -> Run:
        # A run that is still going would be ahead again by the time it ended.
        launcher.check_is_idle(self.shell())
        return fetch.catch_up(self.shell(), run)

    def _deploy_plan(self, plan: Plan, tell: Callable[[str], None]) -> None:
        stretch, learner = plan.stretch, plan.learner
        saved = None
        if learner.state() != learner.untrained().state():
            saved = snapshot(stretch.settings.learner, learner, stretch.first_step)
        order: dict[str, Any] = {
            "record": plan.record.plain(),
            "saved": saved,
            "countdown": COUNTDOWN,
            "tethered": identity.usb_cable_is_in(self.shell()),
        }
        own_files = {
            own_file(name): text.encode()
            for code in filter(None, (plan.code, plan.task_code))
            for name, text in code.files().items()
        }
        if own_files:
            order["rehearsal"] = rehearse(type(learner), learner.spec.sensor_count)
        self._deploy(order, own_files, tell)

    def _deploy(
        self, order: dict[str, Any], own_files: dict[str, bytes], tell: Callable[[str], None]
    ) -> None:
        shell = self.shell()
        launcher.check_is_idle(shell)
        files = own_files | card.migrated_files(shell)
        copied = transfer.deploy(shell, files | {ORDER_FILE: json.dumps(order).encode()})
        count = sum(not name.endswith(".json") for name in copied)
        news = f"Copied {count} of the program's files. " if count else ""
        tell(f"{news}Starting on the brick, which can take half a minute.")


def obstacle(name: str, code: Code | None) -> str:
    """Why a learner or task cannot go to the brick. Whether it runs there, the brick finds out."""
    if code and not is_own_file(name):
        return f"The {name} is not in a file of its own, so it cannot go to the brick."
    if not code and LEARNERS.get(name.lower(), ("",))[0].startswith("advanced."):
        return f"The learner {name!r} needs numpy, which the brick lacks."
    return ""


def connect(settings: Settings, room: None) -> closing[SshConnection]:
    return closing(SshConnection(Address.parse(settings.robot)))
