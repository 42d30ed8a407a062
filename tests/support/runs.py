"""Runs and stretches for tests, without the cost of a report."""

from contextlib import nullcontext

from lightseeker.agent import make_learner
from lightseeker.lab.hardware.scripted_drive import Script
from lightseeker.lab.runs.plan import new_plan
from lightseeker.lab.runs.record import Stretch
from lightseeker.lab.session.arguments import make_request
from lightseeker.lab.session.carrying_out import carry_out
from lightseeker.lab.settings import Settings
from lightseeker.robot.watcher import Watcher


def request(mode="learn", earlier=None, **settings):
    return make_request(mode, settings, {}, earlier)


def learned(out=None, earlier=None, mode="learn", watcher=None, controls=None, **settings):
    """`watcher` is a Watcher, or a function from the connection to one."""

    def attach(plan, connection):
        return nullcontext(watcher(connection) if callable(watcher) else watcher or Watcher())

    return carry_out(request(mode, earlier, **settings), out, controls, [attach])


def scripted(script, **settings):
    """A run of these wheel shares, one pair a step."""

    def attach(plan, connection):
        plan.learner.task = Script()
        plan.learner.task.wheels = script
        return nullcontext(Watcher())

    return carry_out(request("script", steps=len(script), **settings), attachments=[attach])


def stretch(mode="learn", **settings):
    """What `ControlLoop` takes, for a built-in learner."""
    chosen = Settings().changed(settings)
    learner = make_learner(chosen.learner, sensors=len(chosen.wiring.sensors), **chosen.learning)
    return new_plan(Stretch(mode=mode, settings=chosen), learner, chosen.learner).stretch.plain()
