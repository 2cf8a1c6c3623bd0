"""Finds Playwright's handle for a CDP node id.

Playwright does not take another session's objects. So ours leaves the element on its frame's window
under a random, hidden name, and Playwright takes it from there. Unlike a selector, this changes
nothing in the DOM and reaches into closed shadow roots.
"""

import secrets

from playwright.async_api import ElementHandle, Frame

from axsnap._errors import CaptureFailedError
from axsnap._live import NodeAddress, Send
from axsnap.playwright._either import result

# A ref may stand for text, the document or a pseudo-element; a handle needs an element.
LEAVE = """function (key) {
  const value = this.nodeType === 1 ? this
    : this.documentElement ?? this.element ?? this.parentElement ?? this.parentNode?.host;
  Object.defineProperty(globalThis, key, { value, configurable: true });
}"""
TAKE = "key => { const element = globalThis[key]; delete globalThis[key]; return element }"


async def handle_of(
    send: Send, frame: Frame, route: list[NodeAddress], seconds: float
) -> ElementHandle:
    *owners, node = route
    for owner in owners:
        element = await _hand_over(send, frame, owner, seconds)
        try:
            content = await result(element.content_frame())
        finally:
            await result(element.dispose())
        if content is None:
            raise CaptureFailedError("its frame is gone")
        frame = content
    return await _hand_over(send, frame, node, seconds)


async def _hand_over(send: Send, frame: Frame, node: NodeAddress, seconds: float) -> ElementHandle:
    target, backend_node_id = node
    resolved = await send(target, "DOM.resolveNode", {"backendNodeId": backend_node_id}, seconds)
    held = {"objectId": resolved["object"]["objectId"]}
    key = f"axsnap-{secrets.token_hex()}"
    call = {**held, "functionDeclaration": LEAVE, "arguments": [{"value": key}]}
    await send(target, "Runtime.callFunctionOn", call, seconds)
    await send(target, "Runtime.releaseObject", held, seconds)
    element = (await result(frame.evaluate_handle(TAKE, key))).as_element()
    if element is None:
        raise CaptureFailedError("it is not in its frame's document")
    return element
