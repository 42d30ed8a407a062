"""Serves one screen at a time, on loopback, from a thread of its own. It can outlive many runs."""

import asyncio
import secrets
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Protocol

from aiohttp import WSCloseCode, WSMsgType, web
from aiohttp.typedefs import Handler

from ...agent.errors import BadInputError
from .requests import REQUESTS, Request

LOOPBACK = "127.0.0.1"
SECONDS_BETWEEN_UPDATES = 0.03
FAREWELL_SECONDS = 1.0
LONGEST_REQUEST = 1000
HIGHEST_PORT = 65535
HEADERS = {
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
# A run's folder may come from someone else, so its report may neither run scripts nor load more.
SANDBOX = "sandbox; default-src 'none'; img-src data:; style-src 'unsafe-inline'"
FILE_TYPES = {"report": "text/html", "zip": "application/zip"}


class Screen(Protocol):
    """What the browser's tabs show. Its methods run in the server's thread."""

    id: str  # the page knows it too, and so finds out when it is out of date
    html: bytes

    def updates(self, tab: object) -> Iterator[dict[str, Any]]:
        """Without end, what is new for this tab. Empty when nothing is."""

    def obey(self, tab: object, request: Request) -> None:
        """Raises ValueError for anything that our page would not send."""

    def lose(self, tab: object) -> None: ...


class Server:
    def __init__(self, screen: Screen) -> None:
        self.screen = screen  # set another, and every tab loads that
        # Given one of `FILE_TYPES` and a run, that file if it is on offer.
        self.file: Callable[[str, str], bytes | None] = lambda kind, run: None
        self._secret = secrets.token_urlsafe(16)
        self._senders: set[asyncio.Task[None]] = set()
        self._closing = threading.Event()

    @contextmanager
    def running(self, port: int) -> Iterator[str]:
        """Yield the page's address. Port 0 takes any free one."""
        if not (isinstance(port, int) and 0 <= port <= HIGHEST_PORT):
            raise BadInputError(f"--port must be from 0 to {HIGHEST_PORT}, not {port!r}.")
        try:
            listener = socket.create_server((LOOPBACK, port))
        except OSError as error:
            raise BadInputError(
                f"Cannot listen on port {port}: {error.strerror}. Leave out --port."
            ) from error
        thread = threading.Thread(target=lambda: asyncio.run(self._serve(listener)), daemon=True)
        with listener:
            thread.start()
            try:
                yield f"http://{LOOPBACK}:{listener.getsockname()[1]}/{self._secret}/"
            finally:
                self._closing.set()
                thread.join()

    async def _serve(self, listener: socket.socket) -> None:
        app = web.Application(middlewares=[self._only_our_page])
        app.router.add_get("/{secret}/", self._send_page)
        app.router.add_get("/{secret}/socket", self._talk)
        app.router.add_get("/{secret}/{kind:report|zip}", self._send_file)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await runner.setup()
        await web.SockSite(runner, listener).start()
        while not self._closing.is_set():
            await asyncio.sleep(SECONDS_BETWEEN_UPDATES)
        if self._senders:
            await asyncio.wait(self._senders, timeout=FAREWELL_SECONDS)
        await runner.cleanup()

    @web.middleware
    async def _only_our_page(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        # Another site can point its own name at loopback, or open a socket from its own page.
        ours = f"http://{request.host}"
        secret = request.match_info.get("secret", "").encode(errors="replace")
        if not (
            request.host.partition(":")[0] in (LOOPBACK, "localhost")
            and request.headers.get("Origin", ours) == ours
            and secrets.compare_digest(secret, self._secret.encode())
        ):
            raise web.HTTPForbidden(text="Open the whole address that lightseeker printed.")
        return await handler(request)

    async def _send_page(self, request: web.Request) -> web.Response:
        return web.Response(body=self.screen.html, content_type="text/html", headers=HEADERS)

    async def _send_file(self, request: web.Request) -> web.Response:
        kind = request.match_info["kind"]
        body = await asyncio.to_thread(self.file, kind, request.query.get("run", ""))
        if body is None:
            raise web.HTTPNotFound(text="That run cannot be opened. Choose another.")
        headers = HEADERS | {"Content-Security-Policy": SANDBOX}
        return web.Response(body=body, content_type=FILE_TYPES[kind], headers=headers)

    async def _talk(self, request: web.Request) -> web.WebSocketResponse:
        tab = web.WebSocketResponse(max_msg_size=LONGEST_REQUEST, compress=False)
        await tab.prepare(request)
        screen = self.screen
        loaded = request.query.get("screen", screen.id)
        sender = asyncio.create_task(self._keep_informed(tab, screen, loaded))
        self._senders.add(sender)
        sender.add_done_callback(self._senders.discard)
        try:
            async for message in tab:
                if message.type is WSMsgType.TEXT and self.screen.id == loaded:
                    screen.obey(tab, REQUESTS.validate_json(message.data))
        except ValueError:
            await tab.close(code=WSCloseCode.UNSUPPORTED_DATA, message=b"Unknown command.")
        finally:
            screen.lose(tab)
            sender.cancel()
        return tab

    async def _keep_informed(self, tab: web.WebSocketResponse, screen: Screen, loaded: str) -> None:
        """A slow tab holds up this task alone, and then skips to the latest news."""
        updates = screen.updates(tab)
        with suppress(ConnectionError):
            while self.screen.id == loaded:
                is_last = self._closing.is_set()
                if news := next(updates):
                    await tab.send_json(news)
                if is_last:
                    await tab.close()
                    return
                await asyncio.sleep(SECONDS_BETWEEN_UPDATES)
            await tab.send_json({"reload": True})
