// The DOM as it is drawn: shadow roots in place of their hosts' children, and slots filled.
// `DOMSnapshot` lists nodes in the same order.

const TEXT = 3;
const ELEMENT = 1;

/**
 * Calls `visit(node, parent, isText)` for each element and text below `top`. What it returns for an
 * element is the `parent` of that element's children.
 */
export function walk(top, parent, visit) {
  visitChildren(top, parent, function descend(node, above, isText) {
    const below = visit(node, above, isText);
    if (!isText) visitChildren(node, below, descend);
  });
}

/** As `walk`, for one level. */
export function visitChildren(top, parent, visit) {
  const assigned = top.localName === "slot" ? top.assignedNodes?.() : undefined;
  if (assigned?.length) {
    for (const node of assigned) step(node, parent, visit);
    return;
  }
  // A form's fields can shadow its properties, and so lead a walk in circles.
  for (let node = firstChild.call(top.shadowRoot ?? top); node; node = nextSibling.call(node)) {
    step(node, parent, visit);
  }
}

const { get: firstChild } = Object.getOwnPropertyDescriptor(Node.prototype, "firstChild");
const { get: nextSibling } = Object.getOwnPropertyDescriptor(Node.prototype, "nextSibling");

function step(node, parent, visit) {
  const type = node.nodeType;
  if (type === ELEMENT || type === TEXT) visit(node, parent, type === TEXT);
}

/** How many nodes of any type a document and these of its shadow roots hold. */
export function census([page, ...roots]) {
  // XPath is quicker than a walker, but does not enter shadow roots.
  let count = page.evaluate("count(/descendant::node())", page).numberValue;
  for (const root of roots) {
    for (const walker = document.createTreeWalker(root); walker.nextNode(); ) count++;
  }
  return count;
}

export function focusedElement() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}
