"""The CDP sessions of a page and of its out-of-process frames."""

import asyncio
import re
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession, Error, Frame, Page
from playwright.async_api import TimeoutError as PlaywrightTimeoutError

from axsnap._errors import CaptureFailedError
from axsnap._live import NO_ANSWER
from axsnap.playwright._either import result

# Errors that mean the session is of no further use, unlike CDP's routine refusals.
CLOSED = re.compile("closed|detached|session with given id not found", re.IGNORECASE)
# Playwright's timers fire at once above this.
MOST_MILLISECONDS = 2**31 - 1


class Sessions:
    """Sessions are kept between reads, since the reader's remote objects live in them."""

    def __init__(self, page: Page, main: CDPSession) -> None:
        self._page = page
        self._main = main
        self._frames: dict[str, tuple[Frame, CDPSession]] = {}
        self._opening = asyncio.Lock()

    async def send(
        self, target: str | None, method: str, params: dict[str, Any], seconds: float
    ) -> dict[str, Any]:
        if target is None:
            return await _send(self._main, method, params, seconds)
        try:
            return await self._send_to_frame(target, method, params, seconds)
        except Error as error:
            if not CLOSED.search(error.message):
                raise
        # A frame that left its process and came back has the same id, but needs a new session.
        return await self._send_to_frame(target, method, params, seconds)

    async def _send_to_frame(
        self, target: str, method: str, params: dict[str, Any], seconds: float
    ) -> dict[str, Any]:
        # The lock is fair, so that a batch stays in order.
        async with self._opening:
            entry = self._frames.get(target) or await self._open(target, seconds)
        try:
            return await _send(entry[1], method, params, seconds)
        except Error as error:
            if CLOSED.search(error.message) and self._frames.get(target) is entry:
                del self._frames[target]
            raise

    async def detach(self, seconds: float) -> None:
        sessions = [self._main, *(session for _, session in self._frames.values())]
        self._frames.clear()
        for session in sessions:
            # A session whose page or frame is gone refuses, and is detached already.
            with suppress(Error, TimeoutError):
                # Playwright's detach waits for a blocked page forever, so its session is left.
                await _send(session, "Page.getFrameTree", {}, seconds)
                await result(session.detach())

    async def _open(self, target: str, seconds: float) -> tuple[Frame, CDPSession]:
        """Playwright opens sessions by frame and hides the frames' ids, so each is asked."""
        self._frames = {id: each for id, each in self._frames.items() if not each[0].is_detached()}
        known = {self._page.main_frame, *(frame for frame, _ in self._frames.values())}
        for frame in self._page.frames:
            if frame in known:
                continue
            # It refuses a frame in its parent's process.
            with suppress(Error, TimeoutError):
                session = await result(self._page.context.new_cdp_session(frame))
                info = await _send(session, "Target.getTargetInfo", {}, seconds)
                self._frames[info["targetInfo"]["targetId"]] = frame, session
            if target in self._frames:
                return self._frames[target]
        raise CaptureFailedError(f"Playwright has no session for the frame {target}")


async def _send(
    session: CDPSession, method: str, params: dict[str, Any], seconds: float
) -> dict[str, Any]:
    milliseconds = min(max(seconds * 1000, 1), MOST_MILLISECONDS)
    try:
        return await result(session.send(method, params, timeout=milliseconds))
    except PlaywrightTimeoutError as error:
        raise TimeoutError(NO_ANSWER) from error
