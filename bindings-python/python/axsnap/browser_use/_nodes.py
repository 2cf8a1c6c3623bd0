"""browser-use's DOM nodes, which its actions take."""

from browser_use.dom.views import EnhancedDOMTreeNode, NodeType
from cdp_use.cdp.dom.types import Node

NodeKey = tuple[str, int]
"""A target id, and a backend node id that is valid in it."""


def nodes_under(root: EnhancedDOMTreeNode | None) -> dict[NodeKey, EnhancedDOMTreeNode]:
    """List every node that browser-use captured, not only those near the viewport."""
    nodes = {}
    waiting = [root] if root else []
    while waiting:
        node = waiting.pop()
        nodes[node.target_id, node.backend_node_id] = node
        waiting += node.children_and_shadow_roots
        if node.content_document:
            waiting.append(node.content_document)
    return nodes


def lone_node(node: Node, target: str, session: str, frame: str | None) -> EnhancedDOMTreeNode:
    """Make a node that browser-use did not capture, from `DOM.describeNode`."""
    attributes = node.get("attributes", [])
    return EnhancedDOMTreeNode(
        node_id=node["nodeId"],
        backend_node_id=node["backendNodeId"],
        node_type=NodeType(node["nodeType"]),
        node_name=node["nodeName"],
        node_value=node["nodeValue"],
        attributes=dict(zip(attributes[::2], attributes[1::2], strict=True)),
        target_id=target,
        session_id=session,
        frame_id=frame,
        is_scrollable=None,
        is_visible=None,
        absolute_position=None,
        content_document=None,
        shadow_root_type=None,
        shadow_roots=None,
        parent_node=None,
        children_nodes=None,
        ax_node=None,
        snapshot_node=None,
    )
