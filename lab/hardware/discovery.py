"""Works out the wiring from what is plugged into a brick."""

from collections.abc import Iterable, Sequence
from typing import Any

from ...agent.errors import BadInputError
from ...agent.spec import SENSOR_NAMES
from ...robot.config.wiring import Wiring
from ...robot.interface import LARGE_MOTOR, LIGHT_SENSOR, MEDIUM_MOTOR, TOUCH_SENSOR, SetupError

STANDARD = Wiring()


def find_wiring(given: Wiring, ports: dict[str, str], known: Sequence[Wiring] = ()) -> Wiring:
    """What `given` sets is kept. `known` is how this robot was wired before, most trusted first.

    Ports in rising order are taken to run from left to right.
    """
    table, problems = given.model_dump(exclude_unset=True), []
    for name, find in (("sensors", _sensors), ("motors", _motors)):
        if name not in table:
            try:
                table[name] = find(ports, known)
            except BadInputError as error:
                problems.append(str(error))
    if problems:
        raise SetupError(problems)
    touch = [port for port in map(int, _on(ports, TOUCH_SENSOR)) if port not in table["sensors"]]
    same_motors = (old.motor_signs for old in known if old.motors == table["motors"])
    found = {
        "motor_signs": next(same_motors, STANDARD.motor_signs),
        "bumper": touch[0] if len(touch) == 1 else None,
    }
    return Wiring.model_validate(found | table)


def only_sensor(ports: dict[str, str], known: Sequence[Wiring]) -> int:
    """The port of the light sensor that points ahead, for `--one-sensor`."""
    lights = list(map(int, _on(ports, LIGHT_SENSOR)))
    alone = [old.sensors[0] for old in known if len(old.sensors) == 1 and old.sensors[0] in lights]
    if alone or len(lights) == 1:
        return [*alone, *lights][0]
    if len(lights) == 2:
        raise BadInputError(
            f"There are light sensors in ports {_listed(lights)}. Name the one that points ahead, "
            f"as in --set wiring.sensors={lights[0]}"
        )
    return _sensors(ports, known if lights else ())[1]


def in_words(wiring: Wiring) -> str:
    names = SENSOR_NAMES[len(wiring.sensors)]
    parts = [
        f"{name} sensor in port {port}" for name, port in zip(names, wiring.sensors, strict=True)
    ]
    if len(parts) == 1:
        parts = [f"one light sensor in port {wiring.sensors[0]}"]
    for side, port, sign in zip(("left", "right"), wiring.motors, wiring.motor_signs, strict=True):
        parts.append(f"{side} motor in {port}{' (reversed)' if sign < 0 else ''}")
    return ", ".join(parts + ([f"bumper in port {wiring.bumper}"] if wiring.bumper else []))


def _sensors(ports: dict[str, str], known: Sequence[Wiring]) -> tuple[int, ...]:
    lights = tuple(map(int, _on(ports, LIGHT_SENSOR)))
    for old in known:
        if len(old.sensors) > len(lights):
            missing = _listed(port for port in old.sensors if port not in lights)
            raise BadInputError(
                f"This robot had {len(old.sensors)} light sensors before, and now port "
                f"{missing} has none. Push the cable in. To go on with fewer, start a new run "
                "and name their ports with --set wiring.sensors="
            )
    for old in (*known, STANDARD):
        if set(old.sensors) == set(lights) or (len(lights) == 4 and len(old.sensors) == 3):
            return old.sensors
    if not lights:
        others = _listed(f"{ports[port]} in port {port}" for port in "1234" if port in ports)
        raise BadInputError(
            "No light sensor of a kind that works here is plugged in. Use an EV3 colour sensor "
            f"or an NXT light sensor, but no NXT colour sensor. Found: {others or 'nothing'}."
        )
    if len(lights) == 2:
        raise BadInputError(
            f"Two light sensors were found, in ports {_listed(lights)}, which usually means "
            "that a third has a loose cable. If the robot has just two, give the left and then "
            f"the right: --set wiring.sensors={lights[0]},{lights[1]}"
        )
    return lights


def _motors(ports: dict[str, str], known: Sequence[Wiring]) -> tuple[Any, ...]:
    large, medium = _on(ports, LARGE_MOTOR), _on(ports, MEDIUM_MOTOR)
    for old in known:
        if set(old.motors) <= {*large, *medium}:
            return old.motors
    alike = large if len(large) > 1 else medium
    if set(STANDARD.motors) <= set(alike):
        return STANDARD.motors
    if len(alike) == 2:
        return tuple(alike)
    found = _listed(f"a {ports[port]} in port {port}" for port in sorted(large + medium))
    raise BadInputError(
        f"The robot needs two drive motors of one kind, and has {found or 'no motor'}. Push "
        "the cables in, or give the left and the right one, as in --set wiring.motors=B,C"
    )


def _on(ports: dict[str, str], kind: str) -> list[str]:
    return sorted(port for port, device in ports.items() if device == kind)


def _listed(things: Iterable[object]) -> str:
    return " and ".join(map(str, things))
