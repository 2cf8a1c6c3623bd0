"""A live page under Playwright's sync API."""

from typing import Any, Self, Unpack, cast

from playwright.sync_api import ElementHandle, Page

from axsnap._data import View
from axsnap._live import AttachOptions, FindOptions
from axsnap._observer import Observer
from axsnap._snapshot import Snapshot
from axsnap.playwright._async import AsyncTab, open_tab
from axsnap.playwright._either import finish, in_turn


def attach(page: Page, **options: Unpack[AttachOptions]) -> "Tab":
    """Start reading a page of Playwright's sync API. Keep the result for as long as the page lives.

    The options are those of `Observer` and the limits of `Snapshot.parse`, and also `timeout`, the
    seconds that one read may take (30), and `incremental`, whether a large page is re-read only
    where it changed (true).
    """
    if not isinstance(page, Page):
        raise TypeError(
            "attach needs a page of Playwright's sync API; else await attach_async(page)"
        )
    return Tab(page, finish(open_tab(cast("Any", page), options, in_turn)))


class Tab:
    """A live page, from `attach`. Every method reads it afresh."""

    def __init__(self, page: Page, tab: AsyncTab, /) -> None:
        self.observer: Observer = tab.observer
        """Holds this tab's refs, and what was last shown."""
        self._page = page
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

    def element(self, ref: str) -> ElementHandle:
        """Get the element behind a ref, in any frame. Raises `StaleRefError` if the ref ended."""
        return cast("ElementHandle", finish(self._tab.element(ref)))

    def detach(self) -> None:
        """Close axsnap's CDP sessions. The page stays open. Closing the page does this too."""
        finish(self._tab.detach())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.detach()

    def __repr__(self) -> str:
        return f"<Tab url={self._page.url!r}>"
