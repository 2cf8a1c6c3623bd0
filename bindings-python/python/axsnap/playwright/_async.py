"""A live page under Playwright's async API."""

import asyncio
from contextlib import suppress
from typing import Self, Unpack

from playwright import sync_api
from playwright.async_api import ElementHandle, Error, Page

from axsnap._data import Element, View
from axsnap._errors import CaptureFailedError
from axsnap._live import (
    FRAME_TIMEOUT,
    AttachOptions,
    FindOptions,
    LivePage,
    Reading,
    RunAll,
    at_once,
)
from axsnap._observer import Observer
from axsnap._snapshot import Snapshot
from axsnap.playwright._either import result
from axsnap.playwright._handles import handle_of
from axsnap.playwright._sessions import Sessions

# Tries at an element that the page replaces while its handle is fetched.
ATTEMPTS = 3


async def attach_async(page: Page, **options: Unpack[AttachOptions]) -> "AsyncTab":
    """Start reading a page of Playwright's async API. The options are those of `attach`."""
    if isinstance(page, sync_api.Page):
        raise TypeError("this page belongs to Playwright's sync API; use attach(page)")
    return await open_tab(page, options, at_once)


async def open_tab(page: Page, options: AttachOptions, run_all: RunAll) -> "AsyncTab":
    reading = Reading(options)
    observer = Observer(**reading.rest)
    try:
        main = await result(page.context.new_cdp_session(page))
    except Error as error:
        message = f"cannot open a CDP session, which needs an open page in Chromium: {error}"
        raise CaptureFailedError(message) from error
    return AsyncTab(page, Sessions(page, main), observer, reading, run_all)


class AsyncTab:
    """A live page, from `attach_async`. Every method reads it afresh, and calls run in order."""

    def __init__(
        self,
        page: Page,
        sessions: Sessions,
        observer: Observer,
        reading: Reading,
        run_all: RunAll,
        /,
    ) -> None:
        self.observer = observer
        """Holds this tab's refs, and what was last shown."""
        self._page = page
        self._sessions = sessions
        self._live = LivePage(sessions.send, reading, run_all)
        self._timeout = reading.timeout
        self._turn = asyncio.Lock()

    async def observe(self) -> View:
        """Show the cheapest view that keeps the agent's picture true."""
        async with self._turn:
            return self.observer.observe(await self._live.snapshot())

    async def show(self) -> View:
        """Show the whole page if it fits the budget, or else its outline. Never a diff."""
        async with self._turn:
            await self._track()
            return self.observer.show()

    async def find(self, query: str, **options: Unpack[FindOptions]) -> View:
        """Show the best matches for an exact string or a plain question."""
        async with self._turn:
            await self._track()
            return self.observer.find(query, **options)

    async def snapshot(self) -> Snapshot:
        """Get the page with the observer's refs, to render or outline. It counts as not shown."""
        async with self._turn:
            return await self._track()

    async def capture(self) -> bytes:
        """Make a capture file, with frames and DOM hints and without secrets."""
        async with self._turn:
            return await self._live.capture()

    async def element(self, ref: str) -> ElementHandle:
        """Get the element behind a ref, in any frame. Raises `StaleRefError` if the ref ended."""
        async with self._turn:
            element = (self.observer.snapshot or await self._track()).resolve(ref)
            cause = "the page keeps replacing it"
            for _ in range(ATTEMPTS):
                handle = None
                try:
                    handle = await self._handle(element)
                except (Error, CaptureFailedError, TimeoutError) as error:
                    cause = str(error)
                # The ref is checked after the handle is taken, not before: a navigation in between
                # would let the old node id reach another element.
                try:
                    earlier, element = element, (await self._track()).resolve(ref)
                    if handle and _node(element) == _node(earlier):
                        current, handle = handle, None
                        return current
                finally:
                    if handle:
                        with suppress(Error):
                            await result(handle.dispose())
            message = f"cannot reach the element of {ref}: {cause}; observe the page again"
            raise CaptureFailedError(message)

    async def detach(self) -> None:
        """Close axsnap's CDP sessions. The page stays open. Closing the page does this too."""
        async with self._turn:
            await self._sessions.detach(min(self._timeout, FRAME_TIMEOUT))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.detach()

    def __repr__(self) -> str:
        return f"<AsyncTab url={self._page.url!r}>"

    async def _track(self) -> Snapshot:
        return self.observer.track(await self._live.snapshot())

    async def _handle(self, element: Element) -> ElementHandle:
        route = self._live.route(element)
        return await handle_of(self._sessions.send, self._page.main_frame, route, self._timeout)


def _node(element: Element) -> tuple[str | None, int | None]:
    return element.frame_id, element.backend_node_id
