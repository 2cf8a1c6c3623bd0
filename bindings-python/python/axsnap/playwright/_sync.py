"""A live page under Playwright's sync API."""

from typing import Any, Unpack, cast

from playwright.sync_api import ElementHandle, Page

from axsnap._carrier import AttachOptions
from axsnap._either import SYNC, finish
from axsnap._tab import AnyTab
from axsnap.playwright._async import AsyncTab, open_tab


def attach(page: Page, **options: Unpack[AttachOptions]) -> "Tab":
    """Start reading a page of Playwright's sync API. Keep the result for as long as the page lives.

    The options are those of `Observer`, the limits of `Snapshot.parse`, and these:

    - `timeout`: the seconds that one call may take. 30 by default.
    - `incremental`: whether a large page is re-read only where it changed. True by default.
    - `settle`: whether `observe` first waits for the page to settle, and tells of dialogs, pop-ups
      and messages that came and went. False by default.
    - `observer`: one to use, such as the sibling of another tab's.
    """
    if not isinstance(page, Page):
        raise TypeError(
            "attach needs a page of Playwright's sync API; else await attach_async(page)"
        )
    return Tab(page, finish(open_tab(cast("Any", page), options, SYNC)))


class Tab(AnyTab[ElementHandle]):
    """A live page, from `attach`. Every method reads it afresh."""

    def __init__(self, page: Page, tab: AsyncTab, /) -> None:
        super().__init__(tab)
        self._page = page

    def __repr__(self) -> str:
        return f"<Tab url={self._page.url!r}>"
