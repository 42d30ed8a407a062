import struct
from functools import reduce
from operator import xor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lightseeker.robot.config.wiring import Wiring
from lightseeker.robot.stock.codec import Command
from lightseeker.robot.stock.frames import CHECKSUM_SEED, Frame, Reply, ReplyFinder, pack
from lightseeker.robot.stock.status import Status, ask_status
from support.stock_links import worked_frames

WORKED = worked_frames()
counters = st.integers(0, 0xFFFF)
payloads = st.binary(max_size=60)


def reply(counter, payload, kind=2):
    return struct.pack("<HHB", len(payload) + 3, counter, kind) + payload


def with_checksum(payload):
    payload += bytes(-len(payload) % 4)
    words = struct.unpack(f"<{len(payload) // 4}I", payload)
    return payload + struct.pack("<I", reduce(xor, words, CHECKSUM_SEED))


def whole_step(wiring=None):
    command = Command().run_motor("B", 41, 360).run_motor("C", -41, 360).wait(100)
    return command.then(ask_status(wiring or Wiring()))


def types():
    return Command().type_and_mode(1).type_and_mode(2).type_and_mode(3).type_and_mode(4)


def short_step():
    command = Command().run_motor("B", 30, 200).run_motor("C", 30, 200).wait(200)
    return command.light(1).light(2).light(3)


@pytest.mark.parametrize(
    ("title", "command"),
    [
        ("types of ports 1 to 4", types()),
        ("spin", Command().run_motor("B", 40, 200).run_motor("C", -40, 200)),
        ("stop B and C", Command().stop_motors("BC", brake=True)),
        ("tachometers of B and C", Command().degrees_turned("B").degrees_turned("C")),
        ("short step", short_step()),
    ],
)
def test_builds_the_worked_byte_codes_and_adds_only_the_checksum(title, command):
    worked, code = WORKED[title].command[7:], Frame(command.operations).code
    assert code.startswith(worked)
    assert code[len(worked) :][:1] in (b"", b"\x2a")


def test_reads_the_replies_of_a_real_brick():
    found = ReplyFinder(42, 8).feed(WORKED["types of ports 1 to 4"].reply)
    results = Frame(types().operations).results(with_checksum(found.payload))
    assert results == (16, 0, 29, 0, 33, 0, 126, 0)
    # The recorded command also asks for the current, a float like the volts.
    frame = Frame(Command().battery_volts().battery_volts().battery_percent().operations)
    found = ReplyFinder(42, 9).feed(WORKED["battery"].reply)
    assert frame.results(with_checksum(found.payload)) == pytest.approx(
        (7.53, 0.18, 100), abs=0.005
    )


def test_builds_and_reads_a_whole_step():
    frame = Frame(whole_step().operations)
    assert frame.encode(42) == WORKED["whole step"].command
    found = ReplyFinder(42, frame.reply_size).feed(WORKED["whole step"].reply)
    status = Status(frame.results(found.payload), Wiring())
    assert (status.lights, status.degrees) == ((2, 4, 6), [18, -18])
    assert status.battery().volts == pytest.approx(7.9)
    assert not status.problems


def test_the_checksum_catches_every_change_of_one_byte_and_a_reply_of_zeros():
    frame, payload = Frame(whole_step().operations), WORKED["whole step"].reply[5:]
    for at in range(len(payload)):
        for change in range(1, 256):
            changed = bytearray(payload)
            changed[at] ^= change
            assert frame.results(changed) is None
    assert frame.results(bytes(len(payload))) is None


@pytest.mark.parametrize(
    ("wiring", "count"), [(Wiring(sensors=2), 2), (Wiring(), 3), (Wiring(bumper=4), 4)]
)
def test_a_step_is_split_for_short_reports_and_only_for_them(wiring, count):
    operations = tuple(whole_step(wiring).operations)
    assert len(pack(operations, 1024)) == 1
    frames = pack(operations, 64)
    assert len(frames) == count
    assert all(len(frame.encode(1)) <= 64 and frame.reply_size + 5 <= 64 for frame in frames)
    assert frames[0].seconds == 0.1  # both motors start in the first, so they start together


def test_builds_nothing_that_would_hang_a_brick():
    for operations in ([], Command().light(1).operations * 200):
        with pytest.raises(ValueError, match="hang"):
            Frame(operations).encode(1)
    with pytest.raises(ValueError, match="empty"):
        pack((), 1024)


@given(counters, payloads, st.lists(payloads, max_size=3), st.binary(max_size=50), st.data())
def test_finds_its_reply_however_the_stream_is_split(counter, payload, late, junk, data):
    older = b"".join(reply((counter - 1) % 0x10000, earlier) for earlier in late)
    stream = older + junk + reply(counter, payload)
    finder = ReplyFinder(counter, len(payload))
    while True:
        assert 0 < finder.missing <= len(stream)  # so a read of that many never waits in vain
        size = data.draw(st.integers(1, finder.missing))
        found, stream = finder.feed(stream[:size]), stream[size:]
        if found:
            break
    assert (found, stream) == (Reply(False, payload), b"")


@given(counters, payloads)
def test_ignores_what_follows_its_reply(counter, payload):
    assert ReplyFinder(counter, len(payload)).feed(reply(counter, payload) * 2).payload == payload


@given(counters, payloads, st.integers(0, 4), st.integers(1, 255))
def test_never_accepts_a_changed_header_or_a_cut_reply(counter, payload, at, change):
    frame = bytearray(reply(counter, payload))
    assert ReplyFinder(counter, len(payload)).feed(bytes(frame[:-1])) is None
    frame[at] ^= change
    found = ReplyFinder(counter, len(payload)).feed(bytes(frame))
    assert found is None or found.refused


@pytest.mark.parametrize("payload", [b"", bytes(12)])
def test_a_refusal_may_or_may_not_carry_the_variables(payload):
    finder = ReplyFinder(7, 12)
    found = [finder.feed(bytes([byte])) for byte in reply(7, payload, kind=4)[:5]]
    assert found == [None] * 4 + [Reply(True, b"")]
