"""Estimates the CPU time of one step on the EV3's 300 MHz ARM926. Needs valgrind.

The method: count the instructions of the real brick-side program here, under Python 3.5.3, as
the difference between a long and a short run at 10 Hz, with its link, log and saves. Then count
those of two jobs whose time on a brick has been published, which gives two rates. A sysfs access
through the library takes a published 1.1 ms. What the library's own instructions leave of that
is the kernel's share, and is charged for every access.
The sources are in firmware_notes/ev3dev.md. Floating point, which the ARM926 does in software,
and the kernel's work for the card and the link get no extra charge. Nor do sshd and the sensors'
serial traffic, whose load is known only from one report.
"""

import re
import shutil
import sys

from brick_setup import brick_with_python35, learn, on_card, peer, shell

from lightseeker.robot.config.wiring import Wiring
from lightseeker.tasks import TASKS

SMALLEST = "--smallest" in sys.argv
SHORT, LONG = (1, 2) if SMALLEST else (20, 220)
ACCESS_MS = 1.1
LOOPS = 2000
LOOP = "from ev3dev2.motor import Motor\nm = Motor()\nfor _ in range({}): m.{}"
# What a brick needs for each, in ms.
HELLO_WORLD_MS = 2100
CACHED_PROPERTY_MS = 0.215


def count_instructions(brick):
    """From now on, each run of python3 leaves its count in ~/count."""
    python = brick.image.folder / "bin" / "python3"
    python.unlink()
    valgrind = f"{shutil.which('valgrind')} --tool=cachegrind --cache-sim=no --log-file=/dev/null"
    output = "--cachegrind-out-file=$HOME/count"
    python.write_text(
        f'#!/bin/sh\nPYTHONHASHSEED=0 exec {valgrind} {output} "{brick.python35}" "$@"\n'
    )
    python.chmod(0o755)


def cost(brick, run, *arguments):
    brick.hardware.rebuild()
    run(brick, *arguments)
    instructions = int(re.search(r"summary: (\d+)", on_card(brick, "count").read_text())[1])
    return instructions, brick.hardware.accesses().total()


def each(brick, run, few, many):
    # Each run under valgrind takes seconds, so the smallest size leaves the start-up in.
    short, long = (0, 0) if SMALLEST else cost(brick, run, few), cost(brick, run, many)
    return [(more - less) / (many - few) for less, more in zip(short, long, strict=True)]


def reading(brick, attribute):
    def read(brick, times):
        shell(brick, f"python3 -c '{LOOP.format(times, attribute)}'")

    return each(brick, read, 1, LOOPS)[0]


def our_step(wiring, task):
    def run(brick, steps):
        brick.hardware.rebuild(wiring)
        brick.hardware.set_usb_cable(True)
        learn(brick, steps, task=task, wiring=wiring)

    with brick_with_python35(task) as brick:
        run(brick, 1)  # so that the byte code is there
        count_instructions(brick)
        return each(brick, run, SHORT, LONG)


def main():
    if not shutil.which("valgrind"):
        raise SystemExit("This benchmark needs valgrind.")
    cases = {f"{task}, three sensors": (Wiring(), task) for task in TASKS if not SMALLEST}
    cases["lamp, one sensor and a bumper"] = Wiring(sensors=2, bumper=4), "lamp"
    ours = {name: our_step(*case) for name, case in cases.items()}
    with brick_with_python35() as brick:
        peer(brick, 1)
        count_instructions(brick)
        theirs = each(brick, peer, 1, 2 if SMALLEST else 31)
        rates = {
            "hello world": HELLO_WORLD_MS / cost(brick, shell, "python3 -c 'print(1)'")[0],
            "a cached property": CACHED_PROPERTY_MS / reading(brick, "count_per_rot"),
        }
        an_access = reading(brick, "speed_sp")
    for name, rate in rates.items():
        print(f"The rate from {name}: {rate * 1e6:.0f} ns an instruction.")

    def milliseconds(count, accesses):
        own = count - accesses * an_access
        return [own * rate + accesses * ACCESS_MS for rate in rates.values()]

    print(f"{'a step':30}{'instructions':>13}{'accesses':>10}{'ms':>14}{'ratio':>14}")
    for name, step in (ours | {"the peer, which keeps no log": theirs}).items():
        times = milliseconds(*step)
        ratios = [us / them for us, them in zip(times, milliseconds(*theirs), strict=True)]
        print(
            f"{name:30}{step[0]:13,.0f}{step[1]:10.1f}{min(times):6.1f} to {max(times):4.1f}"
            f"{min(ratios):6.2f} to {max(ratios):4.2f}"
        )
    print("Add 6 to 15 ms for sshd and three sensors' serial traffic. A step lasts 100 ms.")


if __name__ == "__main__":
    main()
