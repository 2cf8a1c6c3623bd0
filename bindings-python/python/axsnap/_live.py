"""Carries the engine's CDP requests to a live page, whichever library drives it."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypedDict

from axsnap import _engine
from axsnap._data import Element, Encoding, Format
from axsnap._errors import CaptureFailedError, InvalidArgumentError
from axsnap._snapshot import Snapshot

# A frame that hangs is marked unreadable after this many seconds, so that the page is still read.
FRAME_TIMEOUT = 5.0
NO_ANSWER = "the page did not answer in time; it may be busy, or showing a dialog"

Send = Callable[[str | None, str, dict[str, Any], float], Awaitable[dict[str, Any]]]
"""Takes a target (`None` for the tab itself), a method, its parameters, and the seconds after which
it raises `TimeoutError`."""
RunAll = Callable[[Sequence[Awaitable[None]]], Awaitable[None]]
NodeAddress = tuple[str | None, int]
"""A target, and a backend node id that is valid in it."""


class _OutputOptions(TypedDict, total=False):
    format: Format
    urls: bool
    max_tokens: int | None
    encoding: Encoding


class FindOptions(_OutputOptions, total=False):
    """The options of `Snapshot.find`."""

    regex: bool
    role: str | None
    cursor: str | None


class AttachOptions(_OutputOptions, total=False):
    """The options of `Observer`, the limits of `Snapshot.parse`, and how the page is read."""

    max_bytes: int | None
    max_nodes: int | None
    max_depth: int | None
    timeout: float
    """Seconds that one read may take. 30 by default."""
    incremental: bool
    """Whether a large page is re-read only where it changed. True by default."""


class Reading:
    """The options that concern reading. `rest` holds the observer's."""

    def __init__(self, options: AttachOptions) -> None:
        self.rest: dict[str, Any] = dict(options)
        self.timeout: float = self.rest.pop("timeout", 30.0)
        self.incremental: bool = self.rest.pop("incremental", True)
        self.limits = {
            name: self.rest.pop(name, None) for name in ("max_bytes", "max_nodes", "max_depth")
        }
        if not (isinstance(self.timeout, int | float) and self.timeout > 0):
            message = f"option timeout must be a number of seconds above 0, not {self.timeout!r}"
            raise InvalidArgumentError(message)


async def at_once(work: Sequence[Awaitable[None]]) -> None:
    await asyncio.gather(*work)


class LivePage:
    """One for a tab's life: it remembers the last read, and asks only for what changed.

    One read may run at a time. A cancelled one does no harm.
    """

    def __init__(self, send: Send, reading: Reading, run_all: RunAll = at_once) -> None:
        self._run_all = run_all
        self._send = send
        self._timeout = reading.timeout
        self._reader = _engine.PageReader(reading.limits, reading.incremental)

    async def snapshot(self) -> Snapshot:
        await self._read()
        return Snapshot(self._reader.finish())

    async def capture(self) -> bytes:
        await self._read()
        return self._reader.capture()

    def route(self, element: Element) -> list[NodeAddress]:
        """List the `<iframe>` elements around an element, outermost first, and then itself."""
        route = self._reader.frame(element.frame_id) if element.frame_id else None
        if route is None or element.backend_node_id is None:
            raise CaptureFailedError("it has no node in the DOM")
        target, owners = route
        return [*reversed(owners), (target, element.backend_node_id)]

    async def _read(self) -> None:
        deadline = time.monotonic() + self._timeout
        hung: set[str | None] = set()

        async def carry(id: int, target: str | None, method: str, params: str) -> None:
            left = deadline - time.monotonic()
            if target in hung or left <= 0:
                self._reader.fail(id, NO_ANSWER)
                return
            timeout = min(left / 2, FRAME_TIMEOUT) if target else left
            try:
                self._reader.reply(
                    id, await self._send(target, method, json.loads(params), timeout)
                )
            except TimeoutError:
                hung.add(target)
                self._reader.fail(id, NO_ANSWER)
            except Exception as error:  # noqa: BLE001 - the reader knows which failures matter
                self._reader.fail(id, str(error))

        self._reader.start()
        while batch := self._reader.requests():
            await self._run_all([carry(*request) for request in batch])
