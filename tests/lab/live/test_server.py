"""Who may talk to the run, and what a slow or silent page does to it."""

import asyncio
import socket
import time
from contextlib import suppress
from unittest.mock import patch
from urllib.parse import urlsplit

import aiohttp
import pytest

from lightseeker.lab.live import watch
from lightseeker.lab.live.requests import Button, Drive
from lightseeker.lab.session.carrying_out import carry_out
from lightseeker.robot.controls import Controls
from support.runs import request

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


def ask(address, **headers):
    """Send a request over loopback. Return the open connection and the head of the answer."""
    url = urlsplit(address)
    connection = socket.create_connection(("127.0.0.1", url.port), timeout=60)
    lines = [f"{name}: {value}" for name, value in ({"Host": url.netloc} | headers).items()]
    connection.sendall("\r\n".join([f"GET {url.path} HTTP/1.1", *lines, "", ""]).encode())
    return connection, connection.recv(1000).decode(errors="replace")


def status(address, **headers):
    connection, head = ask(address, **headers)
    connection.close()
    return int(head.split()[1])


def talk(run, conversation):
    async def connect():
        async with (
            aiohttp.ClientSession() as session,
            session.ws_connect(run.address + "socket") as page,
        ):
            return await conversation(page)

    return asyncio.run(connect())


def test_only_the_printed_address_and_its_own_page_get_in(watched):
    address = watched().address
    url = urlsplit(address)
    root, ours = f"http://{url.netloc}", address + "socket"
    assert url.hostname == "127.0.0.1"
    assert watched().address.split("/")[3] != address.split("/")[3]
    assert status(address) == status(address, Host=f"localhost:{url.port}") == 200
    assert status(ours, Origin=root, **UPGRADE) == 101
    for path in ("/", "/socket", "/wrong/", "/wrong/socket", "/%C3%A9%FF/"):
        assert status(root + path, **UPGRADE) == 403
    for origin in ("http://example.test", "null", "http://127.0.0.1:1"):
        assert status(ours, Origin=origin, **UPGRADE) == 403
    rebound = f"example.test:{url.port}"
    assert status(ours, Host=rebound, Origin=f"http://{rebound}", **UPGRADE) == 403
    connection, head = ask(address)
    connection.close()
    assert "frame-ancestors 'none'" in head


def test_a_bad_command_closes_that_page_and_leaves_the_run_alone(watched):
    run = watched()
    for message in (
        "not json",
        '{"command": "explode"}',
        '{"command": "drive", "action": 5}',
        '{"command": "drive", "action": true}',
        '{"command": "speed", "speed": 0}',
        '{"command": "lamp", "x": NaN, "y": 0}',
        '{"command": "set weight", "action": 0, "input": 3, "value": 1}',
        '{"command": "set weight", "action": 5, "input": 0, "value": 1}',
        '{"command": "set weight", "action": 0, "input": 0, "value": 1e300}',
        " " * 2000,
    ):

        async def conversation(page, message=message):
            await page.send_str(message)
            while (answer := await page.receive()).type is aiohttp.WSMsgType.TEXT:
                pass
            return answer.data

        assert talk(run, conversation) in (1003, 1009)
    run.until_standing()
    assert (run.steps, run.controls.stopping, run.scene.pose()[3:]) == ([], False, (0, 0))


def test_a_page_that_never_reads_holds_up_neither_the_loop_nor_the_end(watched):
    run = watched({"steps": 8000, "learner": "textbook"}, speed=1000)
    connection, head = ask(run.address + "socket", **UPGRADE)
    with connection:
        assert " 101 " in head
        run.controls.send("resume")
        assert run.result().saved.steps == 8000


def test_the_first_command_after_the_address_is_not_undone_by_the_opening_pause(monkeypatch):
    monkeypatch.setattr(watch, "UNATTENDED_WAIT", 0)
    monkeypatch.setattr(watch, "UNATTENDED_PATIENCE", 0.2)
    controls = Controls()
    monkeypatch.setattr(watch, "announce", lambda *_: controls.send("resume"))
    showing = watch.attachment(watch.Watch(paused=True, speed=1000), controls)
    assert carry_out(request(steps=5), None, controls, [showing]).saved.steps == 5


def test_a_page_that_falls_silent_loses_the_keys_and_the_robot_stands(watched):
    run = watched(paused=False)

    async def conversation(page):
        await page.send_json({"command": "take"})
        await page.send_json({"command": "drive", "action": 3})
        for driving in (True, False):
            while (await page.receive_json())["status"]["driving"] != driving:
                pass
        await page.send_json({"command": "drive", "action": 4})
        await asyncio.to_thread(run.until_standing)

    talk(run, conversation)
    assert run.states[-1]["paused"]
    manual = [step.action for step in run.steps if step.phase == "manual"]
    assert set(manual) == {3}
    assert len(manual) <= 6
    assert run.steps[-1].phase == "manual"


def test_a_brick_keeps_its_own_time_and_obeys_the_page(watched):
    run = watched({"robot": "virtual:serial"})

    async def conversation(page):
        await page.send_json({"command": "step"})
        while not (rows := (await page.receive_json()).get("rows")):
            pass
        await page.send_json({"command": "stop"})
        return rows, [message.json()["status"]["ending"] async for message in page][-1]["how"]

    rows, ending = talk(run, conversation)
    assert (ending, run.result().saved.steps) == ("stopped", 1)
    assert rows == [run.result().columns.row(run.steps[0]).rstrip()]


def test_only_the_driver_drives_and_giving_back_the_keys_leaves_the_pace_alone(watched):
    run, sent = watched(), []
    run.until_standing()
    with patch.object(run.controls, "send", lambda *command: sent.append(command)):
        run.view.obey("first", Button(command="take"))
        run.view.obey("second", Drive(command="drive", action=1))
        run.view.lose("second")
        run.view.obey("first", Drive(command="drive", action=2))
        run.view.obey("first", Button(command="release"))
    assert sent == [("drive", None), ("drive", 2), ("release",)]


def test_a_driver_who_has_just_taken_the_keys_is_not_found_silent(watched):
    run = watched()
    run.until_standing()
    run.view._driver_heard -= 60
    drive = run.view._drive

    def interrupted_by_the_loop(action):
        run.view.on_idle()
        drive(action)

    with patch.object(run.view, "_drive", interrupted_by_the_loop):
        run.view.obey("tab", Button(command="take"))
    assert next(run.view.updates("tab"))["status"]["driving"]


def test_a_page_gets_steps_and_status_of_one_moment(watched):
    run = watched({"steps": 3000}, speed=1000)
    run.until_standing()
    run.controls.send("resume")
    for news in filter(None, run.view.updates("tab")):
        time.sleep(0.001)
        if news.get("rows"):
            assert int(news["rows"][-1].split(",")[0]) == news["status"]["number"]
        if news["status"]["ending"]:
            break
    assert news["status"]["number"] == 3000


@pytest.mark.parametrize(("speed", "steps"), [(1, 6), (10, 60)])
def test_the_simulator_runs_no_faster_than_the_chosen_speed(watched, speed, steps):
    began = time.monotonic()
    watched({"steps": steps}, paused=False, speed=speed).result()
    assert time.monotonic() - began > 0.5


def test_a_paused_run_that_nobody_watches_ends_and_frees_its_port(watched, monkeypatch):
    monkeypatch.setattr(watch, "UNATTENDED_PATIENCE", 0.2)
    run = watched()
    assert run.result().saved.steps == 0
    with suppress(ConnectionRefusedError):
        status(run.address)
        pytest.fail("the server is still there")
