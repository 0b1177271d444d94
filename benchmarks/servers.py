"""A Redis server for a benchmark, and a proxy that makes it seem far away. Both are on loopback."""

import asyncio
import socket
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

LOOPBACK = "127.0.0.1"


@contextmanager
def redis_server() -> Iterator[int]:
    """Gives the port."""
    with socket.create_server((LOOPBACK, 0)) as free:
        port = free.getsockname()[1]
    line = ["redis-server", "--port", str(port), "--bind", LOOPBACK, "--save", ""]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(line, cwd=folder, stdout=subprocess.PIPE, text=True) as server,
    ):
        try:
            next(line for line in server.stdout if "Ready to accept" in line)
            yield port
        finally:
            server.kill()


@contextmanager
def delayed(port: int, seconds: float) -> Iterator[int]:
    """Gives another port, on which all data takes this much longer in each direction."""
    loop = asyncio.new_event_loop()

    async def copy(source: asyncio.StreamReader, target: asyncio.StreamWriter) -> None:
        with suppress(OSError):
            while data := await source.read(2**20):
                loop.call_later(seconds, target.write, data)
        loop.call_later(seconds, target.close)

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        far_reader, far_writer = await asyncio.open_connection(LOOPBACK, port)
        await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))

    loop.set_exception_handler(lambda *_: None)  # Connections may be open when it stops.
    server = loop.run_until_complete(asyncio.start_server(serve, LOOPBACK, 0))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        loop.call_soon_threadsafe(loop.stop)
