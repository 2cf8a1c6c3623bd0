"""Turns Chrome's accessibility tree into the least text that lets an agent act on a page.

`Snapshot` is one page at one moment, and `Observer` follows a tab over time. `axsnap.playwright`
and `axsnap.browser_use` read live pages.
"""

from axsnap import _engine
from axsnap._data import Change, Element, Encoding, Format, Match, Stats, View, count_tokens
from axsnap._errors import (
    AxsnapError,
    BudgetTooSmallError,
    CaptureFailedError,
    InvalidArgumentError,
    InvalidCursorError,
    InvalidInputError,
    LimitExceededError,
    RefError,
    StaleRefError,
    UnknownRefError,
)
from axsnap._observer import Observer
from axsnap._snapshot import Input, Snapshot

__version__: str = _engine.VERSION

__all__ = [
    "AxsnapError",
    "BudgetTooSmallError",
    "CaptureFailedError",
    "Change",
    "Element",
    "Encoding",
    "Format",
    "Input",
    "InvalidArgumentError",
    "InvalidCursorError",
    "InvalidInputError",
    "LimitExceededError",
    "Match",
    "Observer",
    "RefError",
    "Snapshot",
    "StaleRefError",
    "Stats",
    "UnknownRefError",
    "View",
    "count_tokens",
]

# Tracebacks and pickles name the public path, which outlasts any move of a private module.
for _name in __all__:
    if isinstance(_exported := globals()[_name], type):
        _exported.__module__ = __name__
