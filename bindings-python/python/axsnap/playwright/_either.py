"""Lets one set of coroutines serve both of Playwright's APIs.

The two have the same names. Under the sync API each call has finished by the time it returns, so
the coroutines never suspend and need no event loop.
"""

import inspect
from collections.abc import Awaitable, Coroutine, Sequence
from typing import Any, TypeVar, cast

T = TypeVar("T")


async def result(returned: Awaitable[T]) -> T:
    """Get the result of a call into either API."""
    return await returned if inspect.isawaitable(returned) else cast("T", returned)


async def in_turn(work: Sequence[Awaitable[None]]) -> None:
    for each in work:
        await each


def finish(work: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine that calls only the sync API."""
    try:
        work.send(None)
    except StopIteration as end:
        return cast("T", end.value)
    work.close()
    raise RuntimeError("the tab is in the middle of another call; do not use it in event handlers")
