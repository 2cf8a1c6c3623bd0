"""The actions that open what the page state leaves out."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

from browser_use import ActionResult, BrowserSession, Tools

from axsnap._data import View
from axsnap._errors import AxsnapError
from axsnap._snapshot import Snapshot
from axsnap.browser_use._session import AxsnapSession

AnyTools = TypeVar("AnyTools", bound=Tools[Any])

Options: TypeAlias = dict[str, Any]

FIND_BUDGET = 300
OUTLINE_BUDGET = 1000
EXPAND_BUDGET = 4000
CONTINUE = "To continue a result that was cut, repeat the call with its cursor."


def add_actions(tools: AnyTools) -> AnyTools:
    """Add `find`, `outline` and `expand`, and return the tools. They need `AxsnapSession`."""

    async def find(query: str, browser_session: BrowserSession, cursor: str = "") -> ActionResult:
        def search(page: Snapshot, options: Options) -> View:
            return page.find(query, **_capped(options, FIND_BUDGET), cursor=cursor or None)

        return await _look(browser_session, search, is_brief=True)

    async def outline(browser_session: BrowserSession, cursor: str = "") -> ActionResult:
        def sections(page: Snapshot, options: Options) -> View:
            return page.outline(**_capped(options, OUTLINE_BUDGET), cursor=cursor or None)

        return await _look(browser_session, sections)

    async def expand(index: int, browser_session: BrowserSession, cursor: str = "") -> ActionResult:
        def render(page: Snapshot, options: Options) -> View:
            budget = options["max_tokens"] or EXPAND_BUDGET
            return page.render(ref=f"e{index}", **_capped(options, budget), cursor=cursor or None)

        return await _look(browser_session, render)

    for action, description in (
        (find, "Search the whole page for exact text or a plain question. Matches carry indexes."),
        (outline, "List the whole page's sections, with the index and size of each."),
        (expand, "Read the section, table or other element with this index."),
    ):
        tools.action(f"{description} {CONTINUE}")(action)
    return tools


def _capped(options: Options, budget: int) -> Options:
    return {**options, "max_tokens": min(options["max_tokens"] or budget, budget)}


async def _look(
    session: BrowserSession, select: Callable[[Snapshot, Options], View], *, is_brief: bool = False
) -> ActionResult:
    """Keep a brief result in the agent's history. Any other is shown for one step."""
    if not isinstance(session, AxsnapSession):
        raise TypeError("axsnap's actions need Agent(browser_session=AxsnapSession())")
    try:
        view = select(await session.snapshot(), session._view_options)
    except AxsnapError as error:
        return ActionResult(error=str(error))
    return ActionResult(
        extracted_content=view.text,
        include_extracted_content_only_once=not is_brief,
        long_term_memory=None if is_brief else f"Read {view.tokens} tokens of the page.",
    )
