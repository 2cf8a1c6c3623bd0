"""Playwright's CDP sessions, which are objects and not ids. A frame's target stands in for one."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession, Error, Frame, Page
from playwright.async_api import TimeoutError as PlaywrightTimeoutError

from axsnap._either import result
from axsnap._errors import CaptureFailedError

DETACH_SECONDS = 5.0


class Sessions:
    """The sessions of a page and of its out-of-process frames."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._open: dict[str | None, CDPSession] = {}
        self._targets: dict[Frame, str] = {}

    async def open(self) -> None:
        try:
            self._open[None] = await result(self._page.context.new_cdp_session(self._page))
        except Error as error:
            message = f"cannot open a CDP session, which needs an open page in Chromium: {error}"
            raise CaptureFailedError(message) from error

    def on(self, event: str, listener: Callable[[dict[str, Any]], None]) -> None:
        self._open[None].on(event, listener)

    async def send(
        self, method: str, params: dict[str, Any], session: str | None, seconds: float
    ) -> dict[str, Any] | None:
        if method == "Target.attachToTarget":
            self._open[params["targetId"]] = await self._open_frame(params["targetId"], seconds)
            return {"sessionId": params["targetId"]}
        if method == "Target.detachFromTarget":
            await self._close(params["sessionId"], seconds)
            return None
        if session not in self._open:
            raise CaptureFailedError("the session is closed")
        return await _send(self._open[session], method, params, seconds)

    async def close(self, seconds: float) -> None:
        await self._close(None, min(seconds, DETACH_SECONDS))

    async def _close(self, name: str | None, seconds: float) -> None:
        if session := self._open.pop(name, None):
            await _detach(session, seconds)

    async def _open_frame(self, target: str, seconds: float) -> CDPSession:
        """Playwright opens sessions by frame and hides the frames' ids, so each is asked."""
        frames = [frame for frame in self._page.frames if frame.parent_frame]
        self._targets = {frame: id for frame, id in self._targets.items() if frame in frames}
        for frame in frames:
            if self._targets.get(frame, target) != target:
                continue
            # It refuses a frame in its parent's process.
            with suppress(Error, TimeoutError):
                session = await result(self._page.context.new_cdp_session(frame))
                info = await _send(session, "Target.getTargetInfo", {}, seconds)
                self._targets[frame] = info["targetInfo"]["targetId"]
                if info["targetInfo"]["targetId"] == target:
                    return session
                await _detach(session, seconds)
        raise CaptureFailedError(f"Playwright has no session for the frame {target}")


async def _detach(session: CDPSession, seconds: float) -> None:
    # A session whose page or frame is gone refuses, and is detached already.
    with suppress(Error, TimeoutError):
        # Playwright's detach waits for a blocked page forever, so its session is left.
        await _send(session, "Page.getFrameTree", {}, seconds)
        await result(session.detach())


async def _send(
    session: CDPSession, method: str, params: dict[str, Any], seconds: float
) -> dict[str, Any]:
    try:
        return await result(session.send(method, params, timeout=max(seconds * 1000, 1)))
    except PlaywrightTimeoutError as error:
        raise TimeoutError from error
