// Questions that Python asks about the screen, and the mouse wheel.

// Whether all of the text is on screen and uncovered, somewhere.
function sees(text) {
  const scopes = [document.body, ...[...root.querySelectorAll(".page")].map((page) => page.shadowRoot)];
  return scopes.some((scope) =>
    textNodes(scope).some((node) => showsText(node, text, node.parentElement))
    || [...scope.querySelectorAll(TEXT_INPUT)].some((input) => showsValue(input, text)));
}

function showsText(node, text, owner) {
  for (let start = node.data.indexOf(text); start >= 0; start = node.data.indexOf(text, start + 1)) {
    const range = new Range();
    range.setStart(node, start);
    range.setEnd(node, start + text.length);
    const lines = [...range.getClientRects()].filter((line) => line.width > 2);
    const hits = (line) => [line.left + 1, (line.left + line.right) / 2, line.right - 1]
      .every((x) => elementAt(x, line.top + line.height / 2) === owner);
    if (lines.length && lines.every(hits) && owner.checkVisibility({ opacityProperty: true })) return true;
  }
  return false;
}

// An input's text has no boxes that a script can read, so an invisible copy is measured.
function showsValue(input, text) {
  if (input.type === "password" || !input.value.includes(text) || !isShown(input)) return false;
  const style = getComputedStyle(input);
  const { left, top } = input.getBoundingClientRect();
  const copy = make("div", {}, input.value);
  for (const name of ["font", "padding", "letterSpacing", "tabSize", "wordBreak", "overflowWrap"]) copy.style[name] = style[name];
  Object.assign(copy.style, {
    position: "fixed", visibility: "hidden", width: `${input.clientWidth}px`,
    left: `${left + input.clientLeft - input.scrollLeft}px`, top: `${top + input.clientTop - input.scrollTop}px`,
    whiteSpace: input.localName === "input" ? "pre" : "pre-wrap",
  });
  document.body.append(copy);
  const shown = showsText(copy.firstChild, text, input);
  copy.remove();
  return shown;
}

// Real wheel events are scrolled by the compositor over several frames. This takes none.
function scroll(x, y, right, down) {
  closeFloating();
  for (const element of lineage(elementAt(x, y))) {
    if (!/auto|scroll/.test(getComputedStyle(element).overflow)) continue;
    const [left, top] = [element.scrollLeft, element.scrollTop];
    element.scrollBy(right, down);
    if (element.scrollLeft !== left || element.scrollTop !== top) return;
  }
}
