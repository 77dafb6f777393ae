// Makes the live DOM match new markup. Elements that stay keep their text, scroll and focus.

const keyOf = (node) => node.dataset?.key;

function morph(parent, wanted, inserted) {
  const keys = new Set([...wanted.children].map(keyOf));
  for (const child of [...parent.children]) if (keyOf(child) && !keys.has(keyOf(child))) child.remove();
  let cursor = parent.firstChild;
  for (const node of [...wanted.childNodes]) {
    let match = cursor;
    while (keyOf(node) && match && keyOf(match) !== keyOf(node)) match = match.nextSibling;
    if (match?.nodeName !== node.nodeName || keyOf(match) !== keyOf(node)) {
      parent.insertBefore(node, cursor);
      if (node instanceof Element) inserted.push(node);
      continue;
    }
    while (cursor !== match) cursor = dropAndAdvance(cursor);
    if (!match.isEqualNode(node)) update(match, node, inserted);
    cursor = match.nextSibling;
  }
  while (cursor) cursor = dropAndAdvance(cursor);
}

function dropAndAdvance(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

function update(node, wanted, inserted) {
  if (!(node instanceof Element)) {
    node.data = wanted.data;
    return;
  }
  for (const name of node.getAttributeNames()) if (!wanted.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of wanted.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  if (node.localName !== "textarea") morph(node, wanted, inserted);
}
