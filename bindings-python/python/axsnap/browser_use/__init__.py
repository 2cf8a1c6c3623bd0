"""Gives a browser-use agent axsnap's page state, and actions to search and read long pages.

    agent = Agent(task, llm, browser_session=AxsnapSession(), tools=add_actions(Tools()))

The ref `(e12)` is index 12 in browser-use's own actions, anywhere on the page and in any frame.
"""

from axsnap.browser_use._actions import add_actions
from axsnap.browser_use._session import AxsnapSession

__all__ = ["AxsnapSession", "add_actions"]
