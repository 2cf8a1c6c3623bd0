"""One live page, whatever carries its CDP calls."""

import asyncio
from abc import ABC, abstractmethod
from typing import Any, Generic, Self, TypeVar, Unpack, cast

from axsnap._carrier import Carrier, FindOptions
from axsnap._data import Purpose, View
from axsnap._either import finish
from axsnap._observer import Observer
from axsnap._snapshot import Snapshot

Handle = TypeVar("Handle")


class AnyAsyncTab(ABC, Generic[Handle]):
    """A live page. Every method reads it afresh, and calls run in order."""

    def __init__(self, carrier: Carrier, /) -> None:
        self.observer: Observer = carrier.observer
        """Holds this tab's refs, and what was last shown."""
        self._carrier = carrier
        self._turn = asyncio.Lock()

    async def observe(self) -> View:
        """Show the cheapest view that keeps the agent's picture true."""
        async with self._turn:
            return await self._carrier.observe()

    async def show(self) -> View:
        """Show the whole page if it fits the budget, or else its outline. Never a diff."""
        async with self._turn:
            self.observer.track(await self._read())
            return self.observer.show()

    async def find(self, query: str, **options: Unpack[FindOptions]) -> View:
        """Show the best matches for an exact string or a plain question."""
        async with self._turn:
            self.observer.track(await self._read())
            return self.observer.find(query, **options)

    async def snapshot(self) -> Snapshot:
        """Get the page with the observer's refs, to render or outline. It counts as not shown."""
        async with self._turn:
            return self.observer.track(await self._read())

    async def capture(self) -> bytes:
        """Make a capture file, with frames and DOM hints and without secrets."""
        async with self._turn:
            await self._read()
            return self._carrier.plan.capture()

    @abstractmethod
    async def element(self, ref: str, *, purpose: Purpose | None = None) -> Handle:
        """Get the element of a ref or another target, such as `Delete in INV-0058`, in any frame.

        A name is waited for briefly. Raises `StaleRefError` if the ref has ended. `purpose`
        tells a field from a button of the same name, as the tools do.
        """

    async def point(self, target: str, *, purpose: Purpose | None = None) -> tuple[float, float]:
        """Scroll a target into view, and give its middle in CSS pixels of the viewport."""
        async with self._turn:
            x, y = (await self._reach(target, "point", purpose))["point"]
            return x, y

    async def detach(self) -> None:
        """Close the CDP sessions that axsnap opened. The page stays open."""
        async with self._turn:
            await self._carrier.run(job="detach")

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.detach()

    async def _read(self) -> Snapshot:
        await self._carrier.run(job="read")
        return self._carrier.page()

    async def _reach(self, target: str, want: object, purpose: Purpose | None) -> dict[str, Any]:
        if not isinstance(target, str):
            raise TypeError(f"the target must be a str, not {type(target).__name__}")
        outcome = await self._carrier.run(
            job="reach", target=target, want=want, purpose=purpose or "any"
        )
        return cast("dict[str, Any]", outcome["reached"])


class AnyTab(Generic[Handle]):
    """A live page. Every method reads it afresh."""

    def __init__(self, tab: AnyAsyncTab[Any], /) -> None:
        self.observer: Observer = tab.observer
        """Holds this tab's refs, and what was last shown."""
        self._tab = tab

    def observe(self) -> View:
        """Show the cheapest view that keeps the agent's picture true."""
        return finish(self._tab.observe())

    def show(self) -> View:
        """Show the whole page if it fits the budget, or else its outline. Never a diff."""
        return finish(self._tab.show())

    def find(self, query: str, **options: Unpack[FindOptions]) -> View:
        """Show the best matches for an exact string or a plain question."""
        return finish(self._tab.find(query, **options))

    def snapshot(self) -> Snapshot:
        """Get the page with the observer's refs, to render or outline. It counts as not shown."""
        return finish(self._tab.snapshot())

    def capture(self) -> bytes:
        """Make a capture file, with frames and DOM hints and without secrets."""
        return finish(self._tab.capture())

    def element(self, ref: str, *, purpose: Purpose | None = None) -> Handle:
        """Get the element of a ref or another target, such as `Delete in INV-0058`, in any frame.

        A name is waited for briefly. Raises `StaleRefError` if the ref has ended. `purpose`
        tells a field from a button of the same name, as the tools do.
        """
        return cast("Handle", finish(self._tab.element(ref, purpose=purpose)))

    def point(self, target: str, *, purpose: Purpose | None = None) -> tuple[float, float]:
        """Scroll a target into view, and give its middle in CSS pixels of the viewport."""
        return finish(self._tab.point(target, purpose=purpose))

    def detach(self) -> None:
        """Close the CDP sessions that axsnap opened. The page stays open."""
        finish(self._tab.detach())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.detach()
