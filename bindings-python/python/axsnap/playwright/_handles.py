"""Takes Playwright's handle of an element that the engine has left in the page."""

import re
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from playwright import sync_api
from playwright.async_api import ElementHandle, Error, Frame

from axsnap._either import finish, result

# The methods that need their element to be in the page.
ACTIONS = """check click dblclick fill focus hover press screenshot scroll_into_view_if_needed
    select_option select_text set_checked set_input_files tap type uncheck"""
# How they refuse one that has left it, before they have done anything.
REFUSAL = re.compile("not attached to the DOM")


async def take(frame: Frame, keys: list[str]) -> ElementHandle | None:
    """Take the last key's element. Each other key gives an `iframe`, in which the next lies."""
    key, *inner = keys
    element = (await result(frame.evaluate_handle("key => globalThis[key]()", key))).as_element()
    if element is None or not inner:
        return element
    try:
        content = await result(element.content_frame())
    finally:
        await result(element.dispose())
    return await take(content, inner) if content else None


def follow(
    first: ElementHandle, renew: Callable[[], Awaitable[ElementHandle]], seconds: float
) -> ElementHandle:
    """Make a handle's actions go on with the element that replaces its own."""

    async def act(name: str, /, *arguments: Any, **options: Any) -> Any:
        deadline = time.monotonic() + seconds
        handle = await renew() if await _has_left(first) else first
        while True:
            try:
                return await result(getattr(type(handle), name)(handle, *arguments, **options))
            except Error as error:
                if not REFUSAL.search(error.message) or time.monotonic() > deadline:
                    raise
            finally:
                if handle is not first:
                    with suppress(Error):
                        await result(handle.dispose())
            handle = await renew()

    def act_now(name: str, /, *arguments: Any, **options: Any) -> Any:
        return finish(act(name, *arguments, **options))

    is_sync = isinstance(first, sync_api.ElementHandle)
    for name in ACTIONS.split():
        setattr(first, name, partial(act_now if is_sync else act, name))
    return first


async def _has_left(handle: ElementHandle) -> bool:
    # If that cannot be asked, the action says what is wrong.
    with suppress(Error):
        return bool(await result(handle.evaluate("node => !node.isConnected")))
    return False
