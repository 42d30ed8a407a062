"""Steps a second over USB and Bluetooth, against separate commands built with ev3_dc.

Both programs drive the virtual brick through the same transport, at the link's median round trip.
"""

import struct
import sys
import time

import ev3_dc as ev3
from common import print_table
from stock_links import count_pauses, learn_on, robot_on

from lightseeker.sim.virtual_stock.brick import VirtualBrick

ROUND_TRIPS = {"usb": 0.0075, "usb at full speed": 0.0075, "wifi": 0.0175, "bluetooth": 0.061}
MOVE = ev3.opOutput_Time_Speed + b"".join(map(ev3.LCX, (0, 6, 41, 0, 100, 0, 1)))
READS = [
    ev3.opInput_Device + ev3.READY_PCT + b"".join(map(ev3.LCX, (0, port, 29, 1, 1))) + ev3.GVX(0)
    for port in range(3)
]


def separate_commands(robot, steps):
    transport = robot.link.transport

    def send(code, results):
        transport.write(struct.pack("<HHBH", len(code) + 5, 42, 0, results) + code)
        reply = b""
        while len(reply) < 5 + results:
            reply += transport.read(5 + results - len(reply))
        assert reply[4] == 2

    for _ in range(steps):
        send(MOVE, 0)
        robot.clock.sleep(0.1)
        for read in READS:
            send(read, 1)


def measured(kind, real_time, steps, program):
    """Round trips, pauses, seconds and CPU seconds, each for one step."""
    brick = VirtualBrick(real_time=real_time, round_trip=ROUND_TRIPS[kind])
    with robot_on(brick, kind) as robot:
        pauses = count_pauses(brick)
        commands, began, cpu = brick.firmware.commands, brick.now(), time.process_time()
        program(robot, steps)
        trips, seconds = brick.firmware.commands - commands, brick.now() - began
        totals = trips, len(set(pauses)), seconds, time.process_time() - cpu
    return [total / steps for total in totals]


def main():
    head = ("link", "clock", "program", "round trips", "pauses", "CPU ms", "steps/s", "ratio")
    rows = [head]
    few = 2 if "--smallest" in sys.argv else 200
    cases = [(kind, False, 10 * few) for kind in ROUND_TRIPS] + [("usb", True, few)]
    for kind, real_time, steps in cases:
        peer_seconds = None
        for name, program in (("separate commands", separate_commands), ("Lightseeker", learn_on)):
            trips, pauses, seconds, cpu = measured(kind, real_time, steps, program)
            peer_seconds = peer_seconds or seconds
            figures = (trips, pauses, cpu * 1000, 1 / seconds, peer_seconds / seconds)
            label = (kind, "real" if real_time else "simulated", name)
            rows.append((*label, *(f"{figure:.2f}" for figure in figures)))
    print_table("One step, with the run's first reading and last stop spread over all", rows)
    print("\nCPU time includes the virtual brick's.")


if __name__ == "__main__":
    main()
