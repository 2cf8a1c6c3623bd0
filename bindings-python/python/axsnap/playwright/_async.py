"""A live page under Playwright's async API."""

import secrets
import time
from contextlib import suppress
from typing import Unpack

from playwright import sync_api
from playwright.async_api import ElementHandle, Error, Page

from axsnap._carrier import AttachOptions, Carrier
from axsnap._data import Purpose
from axsnap._either import ASYNC, Pace
from axsnap._errors import CaptureFailedError
from axsnap._tab import AnyAsyncTab
from axsnap.playwright._handles import follow, take
from axsnap.playwright._sessions import Sessions


async def attach_async(page: Page, **options: Unpack[AttachOptions]) -> "AsyncTab":
    """Start reading a page of Playwright's async API. The options are those of `attach`."""
    if isinstance(page, sync_api.Page):
        raise TypeError("this page belongs to Playwright's sync API; use attach(page)")
    return await open_tab(page, options, ASYNC)


async def open_tab(page: Page, options: AttachOptions, pace: Pace) -> "AsyncTab":
    sessions = Sessions(page)
    carrier = Carrier(sessions.send, pace, options)
    await sessions.open()
    try:
        await carrier.watch(sessions.on)
    except CaptureFailedError:
        await sessions.close(carrier.timeout)
        raise
    return AsyncTab(page, sessions, carrier)


class AsyncTab(AnyAsyncTab[ElementHandle]):
    """A live page, from `attach_async`. Every method reads it afresh, and calls run in order."""

    def __init__(self, page: Page, sessions: Sessions, carrier: Carrier, /) -> None:
        super().__init__(carrier)
        self._page = page
        self._sessions = sessions

    async def element(self, ref: str, *, purpose: Purpose | None = None) -> ElementHandle:
        """Get the element of a ref or another target, such as `Delete in INV-0058`, in any frame.

        A name is waited for briefly. Raises `StaleRefError` if the ref has ended. The handle's
        actions follow the ref when a re-render replaces the element.
        """
        handle, found = await self._fetch(ref, purpose)

        async def renew() -> ElementHandle:
            return (await self._fetch(found, purpose))[0]

        return follow(handle, renew, self._carrier.timeout)

    async def detach(self) -> None:
        """Close the CDP sessions that axsnap opened. The page stays open."""
        await super().detach()
        await self._sessions.close(self._carrier.timeout)

    def __repr__(self) -> str:
        return f"<AsyncTab url={self._page.url!r}>"

    async def _fetch(self, target: str, purpose: Purpose | None) -> tuple[ElementHandle, str]:
        deadline = time.monotonic() + self._carrier.timeout
        want = {"handle": f"axsnap-{secrets.token_hex()}"}
        while True:
            async with self._turn:
                reached = await self._reach(target, want, purpose)
                ref = reached["target"]
                with suppress(Error):
                    if handle := await take(self._page.main_frame, reached["keys"]):
                        return handle, ref
            if time.monotonic() > deadline:
                message = f"cannot reach the element of {ref}: the page keeps replacing it"
                raise CaptureFailedError(message)
