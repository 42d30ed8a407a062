"""The virtual brick alone, spoken to in raw bytes."""

import math
import re
import runpy
import struct
from pathlib import Path

import numpy as np
import pytest
import serial
from hypothesis import given
from hypothesis import strategies as st

from lightseeker.agent.errors import BadInputError
from lightseeker.sim.virtual_stock import bytecode
from lightseeker.sim.virtual_stock.brick import VirtualBrick
from lightseeker.sim.virtual_stock.devices import Device
from lightseeker.sim.virtual_stock.link import FAULTS
from lightseeker.sim.virtual_stock.serving import on_socket
from support.stock_links import raw_frame as frame
from support.stock_links import worked_frames

ROOT = Path(__file__).parents[3]
THREE_FORMS = "99 1D 00 {0} 00 01 01 60  99 1C 00 {0} 00 01 01 64  99 1B 00 {0} 00 01 01 68"


@pytest.fixture
def brick():
    return VirtualBrick()


@pytest.fixture(scope="module")
def frames():
    return worked_frames()


def ask(brick, command):
    brick.write(command)
    length = brick.read(2, timeout=5)
    return length + brick.read(int.from_bytes(length, "little"), timeout=1)


def three_forms(brick, port):
    return struct.unpack("<fib", ask(brick, frame(THREE_FORMS.format(f"0{port - 1}"), 9))[5:])


def test_accepts_every_worked_frame(brick, frames):
    assert len(frames) == 9
    for example in frames.values():
        wants_reply = example.command[4] == 0
        assert ask(brick, example.command)[2:5] == (b"\x2a\x00\x02" if wants_reply else b"")
    assert not brick.firmware.rejections


def test_answers_as_the_recorded_brick_did(brick, frames):
    brick.plug(1, Device.TOUCH)
    brick.plug(3, Device.INFRARED)
    brick.sleep(2)
    types, battery = frames["types of ports 1 to 4"], frames["battery"]
    assert ask(brick, types.command) == types.reply
    (brick.hardware.volts,) = struct.unpack_from("<f", battery.reply, 5)
    answer = ask(brick, battery.command)
    assert (answer[:9], answer[-1]) == (battery.reply[:9], battery.reply[-1])


@pytest.mark.parametrize(
    ("title", "speeds"), [("spin", (400, -400)), ("synchronised spin", (-300, 300))]
)
def test_timed_moves_turn_the_wheels_and_end(brick, frames, title, speeds):
    ask(brick, frames[title].command)
    assert brick.wheel_speeds() == speeds
    assert ask(brick, frame("A9 00 06 60", 1))[5] == 1
    ask(brick, frame("AA 00 06"))
    assert brick.wheel_speeds() == (0, 0)
    brick.sleep(1)
    counts = struct.unpack("<ii", ask(brick, frames["tachometers of B and C"].command)[5:])
    assert counts == tuple(round(speed * 1.007 * 0.2) for speed in speeds)
    assert ask(brick, frame("B2 00 02 B3 00 01 60", 4))[5:] == bytes(4)


@pytest.mark.parametrize(
    ("motor", "speed"), [(Device.LARGE_MOTOR, 1007), (Device.MEDIUM_MOTOR, 1590), (Device.NONE, 0)]
)
def test_a_unit_of_speed_depends_on_the_motor(brick, motor, speed):
    brick.plug("A", motor)
    ask(brick, frame("AF 00 01 81 64 00 82 E8 03 00 01"))
    brick.sleep(3)
    assert struct.unpack("<i", ask(brick, frame("B3 00 00 60", 4))[5:]) == (speed,)


def test_polarity_lasts_until_a_program_stop(brick, frames):
    ask(brick, frame("A7 00 02 3F"))
    ask(brick, frames["spin"].command)
    assert brick.wheel_speeds() == (-400, -400)
    ask(brick, frame("B4"))
    assert brick.wheel_speeds() == (0, 0)
    ask(brick, frames["spin"].command)
    assert brick.wheel_speeds() == (400, -400)


def test_tells_its_name_and_its_bluetooth_address_only():
    brick = VirtualBrick(name="Lovelace", serial_number="0016534a2b3c")
    assert ask(brick, frame("D3 0D 05 60", 5))[5:] == b"Love\0"
    assert ask(brick, frame("D3 0C 02 0D 60", 13))[5:] == b"0016534A2B3C\0"
    assert ask(brick, frame("D3 0C 01 0D 60", 13))[5:] == bytes(13)
    assert ask(brick, frame("D3 0C 02 0D 60", 12))[4] == 4


@pytest.mark.parametrize(("sensor", "edges"), [(Device.TOUCH, (1, 0)), (Device.NXT_TOUCH, (0, 1))])
def test_a_touch_sensor_counts_its_edges_between_commands(brick, sensor, edges):
    def state():
        code = "99 1F 00 03 60  99 19 00 03 64  9A 00 03 00 00 68"
        return struct.unpack("<ffb", ask(brick, frame(code, 9))[5:])

    brick.plug(4, sensor)
    assert state() == (0, 0, 0)
    brick.press(4, 0.5)
    assert state() == (*edges, 100)
    brick.sleep(1)
    assert state() == (1, 1, 0)


def test_a_port_opened_during_the_last_disconnect_hangs_up(brick):
    serial.serial_for_url(brick.url).close()
    brick.sleep(0.03)
    with serial.serial_for_url(brick.url, timeout=1) as port:
        port.write(frame("01"))
        assert port.read(5) == b""
        with pytest.raises(serial.SerialException, match="disconnected"):
            port.read(5)
    with serial.serial_for_url(brick.url, timeout=1) as port:
        port.write(frame("01"))
        assert len(port.read(5)) == 5


def test_the_port_of_a_brick_that_is_off_opens_first_and_hangs_up_later(brick):
    brick.switch_off()
    with serial.serial_for_url(brick.url, timeout=3) as port:
        assert port.read(1) + port.read(1) == b""
        with pytest.raises(serial.SerialException, match="disconnected"):
            port.read(1)


def test_nothing_stops_an_untimed_move_when_the_port_closes(brick):
    with serial.serial_for_url(brick.url) as port:
        port.write(frame("B1 00 06 1E 00 00 01"))
    brick.sleep(5)
    assert brick.wheel_speeds() == (300, 300)


def test_a_stop_queues_behind_a_command_that_waits():
    brick = VirtualBrick(round_trip=0.06)
    brick.write(frame("AF 00 06 1E 00 82 D0 07 00 01  85 82 E8 03 40 86 40", locals_=4))
    brick.write(frame("A3 00 06 01"))
    brick.sleep(1.0)
    assert brick.wheel_speeds() == (300, 300)
    brick.sleep(0.05)
    assert brick.wheel_speeds() == (0, 0)


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("FE", "unknown"),
        ("99 00 05 00 60 61", "unknown"),  # the sub-command belongs straight after the opcode
        ("81 01 61", "misaligned"),
        ("81 01 68", "outside"),
        ("85 01 40", "outside"),
        ("81 01 05", "variable"),
        ("A3 00 82 C8 00 01", "fit"),
        ("A3 00 06", "cut short"),
        ("A3 00 84 41 00 01", "strings"),
    ],
)
def test_invalid_code_fails_before_any_of_it_runs(brick, code, reason):
    assert ask(brick, frame("AF 00 06 1E 00 82 D0 07 00 01" + code, 8))[4] == 4
    assert reason in brick.firmware.rejections[-1]
    assert brick.wheel_speeds() == (0, 0)
    assert ask(brick, frame("01"))[4] == 2


def test_other_types_of_command(brick):
    assert ask(brick, frame("FE", kind=0x80)) == b""
    assert ask(brick, bytes.fromhex("04 00 2A 00 01 9D")) == bytes.fromhex("05 00 2A 00 05 9D 0A")


@pytest.mark.parametrize("command", [frame(""), frame("01", 1022)])
def test_an_empty_or_oversized_command_leaves_it_deaf(brick, command):
    assert ask(brick, command)[4] == 4
    assert ask(brick, frame("01")) == b""


def test_commands_may_come_in_pieces_or_together(brick):
    for byte in frame("01") * 2:
        brick.write(bytes([byte]))
    brick.write(frame("01") * 2)
    assert brick.read(100, timeout=1) == bytes.fromhex("03 00 2A 00 02") * 4


def test_an_empty_port_gives_markers_not_an_error(brick):
    si, raw, percent = three_forms(brick, 4)
    assert (math.isnan(si), raw, percent) == (True, -(2**31), -128)


def test_a_busy_sensor_is_waited_for_and_then_gives_markers(brick):
    brick.hardware.sensors[1].busy_until = math.inf
    assert ask(brick, frame("99 1B 00 00 00 01 01 60", 1))[5] == 0x80
    assert brick.now() == pytest.approx(1.26, abs=0.07)


@pytest.mark.parametrize("sensor", [Device.COLOUR, Device.NXT_LIGHT])
def test_ambient_light_is_stale_at_first_and_then_the_rooms(sensor):
    brick = VirtualBrick(light_sensor=sensor, round_trip=0.06)
    assert three_forms(brick, 2)[0] == pytest.approx(79, abs=0.02)
    si, raw, percent = three_forms(brick, 2)
    assert si == pytest.approx(brick.chassis.lights()[2], abs=4)
    assert percent == int(si)
    assert raw == pytest.approx(si if sensor == Device.COLOUR else 3411 - 27.78 * si)


def test_round_trips_are_as_recorded(brick):
    times = [0.0]
    for _ in range(2000):
        ask(brick, frame("01"))
        times.append(brick.now())
    spread = np.percentile(np.diff(times), [5, 50, 95])
    assert spread == pytest.approx([0.041, 0.061, 0.085], abs=0.004)


some_byte = st.sampled_from([0, 1, 2, 6, 0x3F, 0x40, 0x60, 0x64]) | st.integers(0, 255)
operations = st.tuples(st.sampled_from(list(bytecode.OPERATIONS)), st.lists(some_byte, max_size=8))


@given(st.lists(operations, min_size=1, max_size=2))
def test_any_code_gets_a_reply_or_is_still_waiting(program):
    brick = VirtualBrick()
    code = b"".join(bytes([*opcode, *rest]) for opcode, rest in program)
    answer = ask(brick, frame(code.hex(), 8, 8))
    assert answer[4] in (2, 4) if answer else brick.firmware.history


def test_its_url_is_an_ordinary_pyserial_port(brick):
    with serial.serial_for_url(brick.url) as port:
        port.write(frame("01"))
        assert port.read(5) == bytes.fromhex("03 00 2A 00 02")
        with pytest.raises(serial.SerialException, match="for ever"):
            port.read(1)
    with pytest.raises(serial.PortNotOpenError):
        port.write(b"x")


def test_misuse_is_explained(brick):
    with pytest.raises(BadInputError, match="Did you mean 'garble'"):
        brick.link.spoil("garbled")
    with pytest.raises(BadInputError, match="real_time=True"), on_socket(brick):
        pass


def test_shares_no_code_with_the_codec():
    for path in (ROOT / "sim" / "virtual_stock").glob("*.py"):
        assert "robot.stock" not in path.read_text(encoding="utf-8").replace("`robot.stock`", "")


def test_the_example_runs(capsys):
    runpy.run_path(str(ROOT / "examples" / "virtual_brick.py"))
    assert "Unplugged: -128\nWith a lost reply: no reply" in capsys.readouterr().out


def test_the_manuals_snippets_run(capsys):
    manual = (ROOT / "firmware_notes" / "stock.md").read_text(encoding="utf-8")
    for snippet in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        exec(snippet, {})
    assert capsys.readouterr().out.startswith("socket://127.0.0.1:")
    assert all(f"`{fault}`" in manual for fault in FAULTS)
