"""Lets one set of coroutines serve sync and async libraries, such as Playwright's two APIs.

Under a sync library each call has finished by the time it returns, so the coroutines never suspend
and need no event loop.
"""

import asyncio
import inspect
import time
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, cast, overload

T = TypeVar("T")


@overload
async def result(returned: Awaitable[T]) -> T: ...
@overload
async def result(returned: T) -> T: ...
async def result(returned: Awaitable[T] | T) -> T:
    """Get the result of a call of either kind."""
    return await returned if inspect.isawaitable(returned) else returned


@dataclass(frozen=True)
class Pace:
    """How a batch of calls is run, and how time is let pass."""

    run_all: Callable[[Sequence[Awaitable[None]]], Awaitable[object]]
    sleep: Callable[[float], Awaitable[None] | None]


async def _in_turn(work: Sequence[Awaitable[None]]) -> None:
    for each in work:
        await each


SYNC = Pace(_in_turn, time.sleep)
ASYNC = Pace(lambda work: asyncio.gather(*work), asyncio.sleep)


def finish(work: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine that calls only a sync library."""
    try:
        work.send(None)
    except StopIteration as end:
        return cast("T", end.value)
    work.close()
    raise RuntimeError("the tab is in the middle of another call; do not use it in event handlers")
