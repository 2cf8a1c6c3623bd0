// What the scripts that watch a document agree to call a change.

export const EVERYTHING: MutationObserverInit = {
  subtree: true,
  childList: true,
  attributeOldValue: true,
  characterData: true,
};

// A form's fields can shadow its methods.
const attributeOf = (element: Node, space: string | null, name: string) =>
  Element.prototype.getAttributeNS.call(element, space, name);

/** False for an attribute that was given the value that it had, as timers in many pages do. */
export const isChange = (record: MutationRecord): boolean =>
  record.attributeName === null ||
  record.oldValue !== attributeOf(record.target, record.attributeNamespace, record.attributeName);
