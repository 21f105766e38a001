"""A TCP proxy on loopback that fails on request."""

import asyncio
import contextlib

from tests.support.processes import free_port


class Proxy:
    """`async with Proxy(port) as proxy`, then connect to `proxy.port`."""

    def __init__(self, target_port):
        self.target_port = target_port
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.accepting = True
        self.rewrite = lambda reply: reply
        self._writers = set()
        self._muted = set()
        self._tasks = set()
        self._to_clients = set()
        self._awaited = []
        self._hold_at = None
        self._flowing = asyncio.Event()
        self._flowing.set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", self.port)
        return self

    async def __aexit__(self, *_):
        # asyncio takes a few passes to hand over a connection that it has accepted, and leaks it if the
        # server closes in between.
        asyncio.get_running_loop().remove_reader(self._server.sockets[0])
        for _ in range(5):
            await asyncio.sleep(0)
        self._server.close()
        self.cut()
        await asyncio.gather(*self._tasks)
        await self._server.wait_closed()

    def cut(self):
        """Drop every connection, and refuse new ones until `restore`."""
        self.accepting = False
        for writer in self._writers:
            writer.transport.abort()

    def cut_after(self, word, once_seen):
        """Pass on the Redis command that holds the word, and no more: then `cut`. First wait for another."""
        self._awaited = [once_seen, word]

    def restore(self):
        self.accepting = True

    def go_silent(self):
        """Pass nothing more on today's connections, not even their closing. New ones work."""
        self._muted |= self._writers

    def lose_replies(self):
        """On today's connections, pass what clients send but nothing that comes back."""
        self._muted |= self._to_clients

    @contextlib.contextmanager
    def holding(self, word):
        """From that word on, which sets the given event, pass nothing until the block ends."""
        self._hold_at, self._held = word, asyncio.Event()
        try:
            yield self._held
        finally:
            self._hold_at = None
            self._flowing.set()

    async def _serve(self, client_reader, client_writer):
        self._tasks.add(asyncio.current_task())
        writers = {client_writer}
        with contextlib.suppress(OSError):
            if self.accepting:
                target_reader, target_writer = await asyncio.open_connection("127.0.0.1", self.target_port)
                writers.add(target_writer)
            if self.accepting and len(writers) == 2:
                self._writers |= writers
                self._to_clients.add(client_writer)
                await asyncio.gather(
                    self._pump(client_reader, target_writer), self._pump(target_reader, client_writer)
                )
        for writer in writers:
            writer.transport.abort()
        for group in (self._writers, self._muted, self._to_clients):
            group -= writers
        self._tasks.discard(asyncio.current_task())

    def _last_part(self, data):
        at = 0
        while self._awaited and (at := data.find(self._awaited[0], at)) >= 0:
            del self._awaited[0]
        if not self._awaited:
            next_command = data.find(b"\r\n*", at)
            return data if next_command < 0 else data[: next_command + 2]
        return None

    async def _pump(self, reader, writer):
        with contextlib.suppress(OSError):
            while data := await reader.read(65536):
                if self._hold_at and self._hold_at in data and writer not in self._to_clients:
                    self._flowing.clear()
                    self._held.set()
                await self._flowing.wait()
                if self._awaited and writer not in self._to_clients and (last := self._last_part(data)):
                    self._writers.discard(writer)
                    writer.write(last)
                    self.cut()
                    # Redis runs what it has read, and then finds the connection closed.
                    break
                if writer not in self._muted and not writer.is_closing():
                    writer.write(self.rewrite(data) if writer in self._to_clients else data)
        if writer not in self._muted:
            writer.close()
