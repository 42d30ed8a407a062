"""`--robot wifi:HOST:PORT`, through real sockets on this computer alone."""

import errno
import socket
from threading import Thread
from unittest.mock import Mock

import pytest

from lightseeker.robot.interface import RobotError
from lightseeker.robot.stock import wifi
from lightseeker.robot.stock.identity import identify
from lightseeker.robot.stock.link import SocketTransport, open_link
from lightseeker.robot.stock.wifi import WifiRoute
from lightseeker.sim.virtual_stock.brick import VirtualBrick
from lightseeker.sim.virtual_stock.serving import on_wifi
from support.stock_links import linked


def test_learns_and_then_stops_over_wifi(cli):
    brick = VirtualBrick(real_time=True)
    with on_wifi(brick) as address:
        result = cli("learn", "--robot", f"wifi:{address}", "--steps", 5, "--json")
        assert (result.status, result.data["steps"]) == (0, 5)
        assert cli("stop", "--robot", f"wifi:{address}").status == 0
    assert not brick.firmware.rejections


def test_a_second_program_is_told_that_the_brick_is_taken(monkeypatch):
    with on_wifi(VirtualBrick(real_time=True)) as address, linked(WifiRoute(address)) as first:
        monkeypatch.setattr(wifi, "UNLOCK_SECONDS", 0.1)
        with pytest.raises(RobotError, match="one program at a time"):
            open_link(WifiRoute(address))
        assert identify(first).name == "EV3"


@pytest.mark.parametrize(
    ("answer", "advice"), [(b"SSH-2.0-OpenSSH_7.4\r\n", "not as an EV3"), (b"", "Could not reach")]
)
def test_another_kind_of_server_is_not_taken_for_a_brick(answer, advice):
    def serve():
        with server.accept()[0] as client:
            client.recv(100)
            client.sendall(answer)

    with socket.create_server(("127.0.0.1", 0)) as server:
        thread = Thread(target=serve)
        thread.start()
        with pytest.raises(RobotError, match=advice):
            open_link(WifiRoute(f"127.0.0.1:{server.getsockname()[1]}"))
        thread.join()


def test_a_refused_connection_says_where_to_find_the_address(cli):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        result = cli("learn", "--robot", f"wifi:127.0.0.1:{unheard.getsockname()[1]}")
    assert (result.status, "Brick Info" in result.err) == (1, True)


@pytest.mark.parametrize(
    ("address", "dialled"),
    [
        ("127.0.0.1", ("127.0.0.1", 5555)),
        ("//localhost:81/", ("localhost", 81)),
        *((bad, None) for bad in ("", ":5555", "localhost:port", "localhost:99999", "[", "a/b")),
    ],
)
def test_reads_the_address_or_refuses_it_before_dialling(cli, monkeypatch, address, dialled):
    dial = Mock(side_effect=ConnectionRefusedError)
    monkeypatch.setattr(socket, "create_connection", dial)
    result = cli("learn", "--robot", f"wifi:{address}")
    assert result.status != 0
    assert [call.args[0] for call in dial.call_args_list] == [dialled] * bool(dialled)
    assert dialled or "wifi:HOST:PORT" in result.err


def test_a_connection_that_the_system_gave_up_is_lost_and_not_just_quiet():
    connected = Mock(**{"recv.side_effect": OSError(errno.ETIMEDOUT, "timed out")})
    with pytest.raises(ConnectionError):
        SocketTransport(connected).read(5)
