"""A browser of axsnap's own, with the tools and the replies of its MCP server.

`Browser` blocks, and `AsyncBrowser` is for asyncio. Both work on a thread of their own, without
the GIL. Ctrl-C, or cancelling a task, ends the call and leaves the browser usable.
"""

import asyncio
import atexit
import json
import os
import weakref
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Literal, Self, TypeAlias, TypedDict, Unpack

from axsnap import _engine
from axsnap._data import Format, count_tokens
from axsnap._errors import BrowserFailedError, InvalidArgumentError

__all__ = ["AsyncBrowser", "Browser", "BrowserOptions", "Reply", "Tool"]

_Path: TypeAlias = str | os.PathLike[str]
_Begin: TypeAlias = Callable[["_engine._Done"], _engine.Call]

# On Windows, only a wait with a time-out notices Ctrl-C.
_WAKE_SECONDS = 0.2


class BrowserOptions(TypedDict, total=False):
    """The options of `axsnap mcp`, in snake case. A flag that may be repeated takes a list."""

    max_tokens: int | None
    format: Format | None
    delivery: Literal["inline", "file"] | None
    output_dir: _Path | None
    browser: _Path | None
    browser_arg: Sequence[str] | None
    cdp: str | None
    headed: bool | None
    viewport: tuple[int, int] | None
    profile: _Path | None
    storage_state: _Path | None
    timeout: int | None
    allow_origin: Sequence[str] | None
    allow_scheme: Sequence[str] | None
    allow_upload: Sequence[_Path] | None
    allow_download: _Path | None
    allow_script: bool | None
    secrets: _Path | None


class Tool(TypedDict):
    """One tool, as a model's API takes it."""

    name: str
    description: str
    input_schema: dict[str, Any]


@dataclass(frozen=True)
class Reply:
    """What a tool answered. `str(reply)` is its text."""

    text: str
    code: str | None
    """A stable name for the failure, such as `STALE_REF`, if there was one."""
    image: bytes | None = field(repr=False)
    """A screenshot, as PNG."""

    @property
    def failed(self) -> bool:
        """Whether the call failed. The text then tells the model why, and what to try."""
        return self.code is not None

    @cached_property
    def tokens(self) -> int:
        """The o200k tokens of the text, counted when first read."""
        return count_tokens(self.text)

    def __str__(self) -> str:
        return self.text


class _Owner:
    """Closes the browser when it is dropped or Python exits, so that its state is saved."""

    def __init__(self, inner: _engine.Browser, /) -> None:
        if not isinstance(inner, _engine.Browser):
            raise TypeError(f"start a browser with {type(self).__name__}.launch()")
        self._inner = inner
        self.tools: list[Tool] = [
            Tool(name=it["name"], description=it["description"], input_schema=it["inputSchema"])
            for it in json.loads(inner.tools())
        ]
        """What to offer to a model."""
        _alive.add(self)

    def _begin(
        self, tool: str, arguments: Mapping[str, Any] | None, more: dict[str, Any]
    ) -> _Begin:
        return partial(self._inner.call, tool, {**(arguments or {}), **more})


class Browser(_Owner):
    """A browser with axsnap's tools. Calls take turns. It ends with this process, at the latest."""

    @classmethod
    def launch(cls, **options: Unpack[BrowserOptions]) -> Self:
        """Start a browser, or attach to one if `cdp` is given."""
        inner = _engine.Browser(options)
        _check(_block(inner.start))
        return cls(inner)

    def call(self, tool: str, arguments: Mapping[str, Any] | None = None, /, **more: Any) -> Reply:
        """Run a tool on a model's arguments, or on keywords. A failure is a reply too."""
        return _block(self._begin(tool, arguments, more))

    def close(self) -> None:
        """End the calls that are under way, save what is to be kept, and close the browser."""
        _alive.discard(self)
        _check(_block(self._inner.close))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncBrowser(_Owner):
    """As `Browser`, for asyncio."""

    @classmethod
    async def launch(cls, **options: Unpack[BrowserOptions]) -> Self:
        """Start a browser, or attach to one if `cdp` is given."""
        inner = _engine.Browser(options)
        _check(await _await(inner.start))
        return cls(inner)

    async def call(
        self, tool: str, arguments: Mapping[str, Any] | None = None, /, **more: Any
    ) -> Reply:
        """Run a tool on a model's arguments, or on keywords. A failure is a reply too."""
        return await _await(self._begin(tool, arguments, more))

    async def close(self) -> None:
        """End the calls that are under way, save what is to be kept, and close the browser."""
        _check(await _await(self._inner.close))
        _alive.discard(self)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


def _start(begin: _Begin) -> tuple["Future[_engine._Answer]", _engine.Call]:
    future: Future[_engine._Answer] = Future()
    # A running future cannot be cancelled, so the engine can always set its result.
    future.set_running_or_notify_cancel()
    return future, begin(future.set_result)


def _block(begin: _Begin) -> Reply:
    future, call = _start(begin)
    try:
        while not future.done():
            wait([future], _WAKE_SECONDS)
        return Reply(*future.result())
    finally:
        call.cancel()


async def _await(begin: _Begin) -> Reply:
    future, call = _start(begin)
    try:
        return Reply(*await asyncio.wrap_future(future))
    finally:
        call.cancel()


def _check(reply: Reply) -> None:
    if reply.failed:
        is_mistake = reply.code == InvalidArgumentError.code
        raise (InvalidArgumentError if is_mistake else BrowserFailedError)(reply.text)


def _close_all() -> None:
    for owner in list(_alive):
        _block(owner._inner.close)


_alive: weakref.WeakSet[_Owner] = weakref.WeakSet()
atexit.register(_close_all)
if hasattr(os, "register_at_fork"):
    # A forked child lacks the browsers' threads, and would wait for them for ever.
    os.register_at_fork(after_in_child=_alive.clear)
