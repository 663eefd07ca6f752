"""The seats' own small server. It has one page and one socket, both behind a token, and knows nothing of battles.

Its thread never waits for the battle: whatever touches that is handed to one worker, a job at a time.
"""

import asyncio
import json
import logging
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from typing import Any, Protocol
from weakref import WeakSet

from tornado import httpserver, iostream, web, websocket

from battlebook.seats.pages import Parts, shell

LONGEST_MESSAGE = 256  # In bytes.
MOST_CONNECTIONS = 200  # Past these, the kernel might have no file left to save with.
MOST_SCREENS = 12  # For one link. The oldest gives way, since it is likely to be a phone that has gone to sleep.
PAUSE = 0.15  # Seconds from a change until the seats are drawn, so that the GM's own screen comes first.
PULSE = 10  # Seconds between two checks that a screen is still there.
PATIENCE = 10  # Seconds for a request to arrive.
REFUSED = 1008  # The code with which a socket is closed.


class Table(Protocol):
    def admits(self, token: str) -> bool: ...

    def pages(self, tokens: set[str]) -> dict[str, Parts]:
        """For each of those that are connected."""

    def answer(self, token: str, ticket: str, typed: str) -> str:
        """Why it was refused, if it was."""


class Allowance:
    """So many at once, and then so many a second."""

    def __init__(self, at_once: int, a_second: float) -> None:
        self._most = at_once
        self._rate = a_second
        self._left = float(at_once)
        self._when = time.monotonic()

    def take(self) -> bool:
        now = time.monotonic()
        self._left = min(self._most, self._left + (now - self._when) * self._rate)
        self._when = now
        if self._left < 1:
            return False
        self._left -= 1
        return True


class Server:
    def __init__(self, table: Table, listener: socket.socket) -> None:
        self.table = table
        self.screens: list[Screen] = []
        self._answers = lru_cache(maxsize=None)(lambda token: Allowance(20, 3))
        self._worker = ThreadPoolExecutor(1, "battlebook-seats")
        self._turn = asyncio.Lock()  # Jobs wait here, not in the worker, so the GM's click can come between two.
        self._stale = asyncio.Event()
        self._stopped = asyncio.Event()
        self._loop = asyncio.SelectorEventLoop()
        self._thread = threading.Thread(target=self._run, args=[listener], name="battlebook-seats", daemon=True)
        self._thread.start()

    def refresh(self) -> None:
        """From any thread: has the screens brought up to date, shortly."""
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._stale.set)

    def stop(self) -> None:
        """From any other thread. Once it returns, nothing is listening."""
        self._loop.call_soon_threadsafe(self._stopped.set)
        self._thread.join()

    async def answer(self, token: str, ticket: str, typed: str) -> str:
        if not self._answers(token).take():
            return "That was too quick. Wait a moment, and try again."
        async with self._turn:
            refusal = await self._loop.run_in_executor(self._worker, self.table.answer, token, ticket, typed)
        await self._draw()
        return refusal

    def _run(self, listener: socket.socket) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve(listener))

    async def _serve(self, listener: socket.socket) -> None:
        routes: list[Any] = [(r"/([\w-]+)/?", Page, {"server": self}), (r"/([\w-]+)/socket", Screen, {"server": self})]
        application = web.Application(
            routes,
            log_function=lambda handler: None,  # A line for each request would put tokens into the notebook.
            websocket_max_message_size=LONGEST_MESSAGE,
            websocket_ping_interval=PULSE,
        )
        door = Door(
            application,
            max_header_size=16_384,
            max_body_size=LONGEST_MESSAGE,
            max_buffer_size=65_536,
            idle_connection_timeout=PATIENCE,
            body_timeout=PATIENCE,
        )
        listener.setblocking(False)
        door.add_socket(listener)
        drawing = asyncio.create_task(self._keep_drawn())
        await self._stopped.wait()
        drawing.cancel()
        door.stop()
        for stream in list(door.streams):
            stream.close()
        await door.close_all_connections()
        self._worker.shutdown(wait=False)

    async def _keep_drawn(self) -> None:
        while await self._stale.wait():
            await asyncio.sleep(PAUSE)
            await self._draw()

    async def _draw(self) -> None:
        async with self._turn:
            if not self._stale.is_set():
                return
            self._stale.clear()
            tokens = {screen.token for screen in self.screens}
            pages = await self._loop.run_in_executor(self._worker, self.table.pages, tokens)
        for screen in list(self.screens):
            if not self.table.admits(screen.token):
                screen.leave()
            elif screen.token in pages:
                screen.show(pages[screen.token])


class Door(httpserver.HTTPServer):
    """Drops, unread, connections past the limit, and those of anyone who makes too many requests."""

    def initialize(self, *args: Any, **keywords: Any) -> None:
        super().initialize(*args, **keywords)
        self.streams = WeakSet[iostream.IOStream]()
        self._visits = lru_cache(maxsize=1000)(lambda visitor: Allowance(200, 20))

    def handle_stream(self, stream: iostream.IOStream, address: tuple[Any, ...]) -> None:
        if sum(not held.closed() for held in self.streams) >= MOST_CONNECTIONS:
            return stream.close()
        self.streams.add(stream)
        super().handle_stream(stream, address)

    def start_request(self, server_conn: Any, request_conn: Any) -> Any:
        if not self._visits(server_conn.context.remote_ip).take():
            server_conn.stream.close()
        return super().start_request(server_conn, request_conn)


class Guarded(web.RequestHandler):
    def initialize(self, server: Server) -> None:
        self.server = server

    def prepare(self) -> None:
        self.token = self.path_args[0]
        if not self.server.table.admits(self.token):
            raise web.HTTPError(404)

    def set_default_headers(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("X-Content-Type-Options", "nosniff")

    def write_error(self, status_code: int, **keywords: Any) -> None:
        self.finish('<meta name="viewport" content="width=device-width">This link is not in use. Ask the GM for yours.')

    def log_exception(self, *error: Any) -> None:
        logging.getLogger("battlebook").debug("A seat's request failed", exc_info=error)


class Page(Guarded):
    def get(self, _: str) -> None:
        page, policy = shell()
        self.set_header("Content-Security-Policy", policy)
        self.write(page)

    def head(self, _: str) -> None:
        """By this a page that has lost its socket learns whether its link is still good."""


class Screen(Guarded, websocket.WebSocketHandler):
    """It is sent `{"parts": …}`. Its `{"ticket": …, "typed": …}` gets `{"refused": …}` back, and its `{}` gets `{}`."""

    def open(self, *_: str, **__: str) -> None:
        self._shown: Parts = {}
        self._messages = Allowance(40, 5)
        self.set_nodelay(True)
        self.server.screens.append(self)
        for oldest in [screen for screen in self.server.screens if screen.token == self.token][:-MOST_SCREENS]:
            oldest.leave()
        self.server.refresh()

    async def on_message(self, message: str | bytes) -> None:
        """Nothing more is read from this socket until it returns."""
        said = None
        if self in self.server.screens and self._messages.take():
            with suppress(ValueError):
                said = json.loads(message)
        match said:
            case {"ticket": str(ticket), "typed": str(typed)}:
                self._send({"refused": await self.server.answer(self.token, ticket, typed)})
            case dict() if not said:
                self._send({})
            case _:
                self.leave()

    def on_ping(self, data: bytes) -> None:
        if not self._messages.take():
            self.leave()

    on_pong = on_ping

    def on_close(self) -> None:
        if self in self.server.screens:
            self.server.screens.remove(self)
            self.server.refresh()

    def leave(self) -> None:
        """It does not wait for the other end to agree, which would mean reading whatever that has sent."""
        connection: Any = self.ws_connection
        self.close(REFUSED)
        self.on_close()
        if connection:
            connection.stream.close()

    def show(self, parts: Parts) -> None:
        if changed := {name: html for name, html in parts.items() if html != self._shown.get(name)}:
            self._shown = parts
            self._send({"parts": changed})

    def _send(self, message: dict[str, Any]) -> None:
        with suppress(websocket.WebSocketClosedError):
            # Unless its failure is collected, it is printed in the notebook.
            self.write_message(message).add_done_callback(lambda sent: sent.cancelled() or sent.exception())
