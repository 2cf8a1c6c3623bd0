"""Serves browser-use's page state, the text that its agent puts in the prompt."""

import asyncio
import json
import sys

from browser_use import BrowserSession


async def call(session: BrowserSession, name: str, arguments: dict[str, str]) -> str:
    if name == "open":
        await session.navigate_to(arguments["url"])
        return ""
    state = await session.get_browser_state_summary(include_screenshot=False)
    return str(state.dom_state.llm_representation())


async def serve(browser: str) -> None:
    # The library logs to standard output, which must carry only replies.
    replies, sys.stdout = sys.stdout, sys.stderr
    session = BrowserSession(
        executable_path=browser,
        headless=True,
        enable_default_extensions=False,
        user_data_dir=None,
        viewport={"width": 1280, "height": 720},
    )
    await session.start()
    try:
        while line := await asyncio.to_thread(sys.stdin.readline):
            request = json.loads(line)
            if "id" not in request:
                continue
            content = []
            if request["method"] == "tools/call":
                content = [{"text": await call(session, **request["params"])}]
            reply = {"id": request["id"], "result": {"content": content}}
            print(json.dumps(reply), file=replies, flush=True)
    finally:
        await session.kill()


asyncio.run(serve(sys.argv[1]))
