"""Reads Playwright's pages in Chromium: frames, DOM hints, and elements by ref.

`attach` is for Playwright's sync API, and `attach_async` for its async API.
"""

from axsnap.playwright._async import AsyncTab, attach_async
from axsnap.playwright._sync import Tab, attach

__all__ = ["AsyncTab", "Tab", "attach", "attach_async"]
