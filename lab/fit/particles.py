"""A rough path to start the search from."""

import numpy as np

from ...sim.body import build_body
from ...sim.room import Room
from ..hardware.spin import smoothed
from .model import Model
from .swarm import DELAYS, LOG_RATIO, PARTICLES, Swarm
from .unknowns import Guess

# After so many steps, the worse half of the swarm's islands is dropped.
CULLS = (80, 160, 240)


def particle_guess(model: Model, real: bool, seed: int) -> Guess:
    """It starts at the brightest moment, when the lamp is likeliest to be near and ahead."""
    recording = model.recording
    count, linked = len(recording), recording.linked
    moves = np.array([model.moves(build_body(Room(motor_spread=0, delay=d), 0)) for d in DELAYS])
    first = int(smoothed(recording.readings.max(axis=1), 3).argmax())
    legs = sorted([range(first + 1, count), range(first - 1, -1, -1)], key=len, reverse=True)
    swarm = Swarm(recording.readings, real, np.random.default_rng(seed))
    swarm.observe(first)
    start = swarm.state[:LOG_RATIO].copy()
    history = [(first, start.astype(np.float32), np.arange(PARTICLES))]
    for leg in legs:
        swarm.state[:LOG_RATIO] = start
        for step in leg:
            move = max(step, step - leg.step)
            if linked[move]:
                swarm.move(moves[..., move] * leg.step, backward=leg.step < 0)
            else:
                swarm.scatter()
            swarm.observe(step)
            parents = swarm.resample(cull=len(history) in CULLS)
            start = start[:, parents]
            history.append((step, swarm.state[:LOG_RATIO].astype(np.float32), parents))

    best = particle = swarm.best()
    poses = np.zeros((count, LOG_RATIO))
    for step, states, parents in reversed(history):
        poses[step], particle = states[:, particle], parents[particle]
    return swarm.guess(best, poses.T)
