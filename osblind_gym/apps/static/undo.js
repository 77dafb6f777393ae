// Undo for each input. Chromium's spans the whole document, and so would reach into other windows.

const MAX_UNDOS = 100;
const histories = new WeakMap();

listen("input", (event) => {
  const input = targetOf(event);
  if (!isTextInput(input)) return;
  const { values, at } = histories.get(input) ?? { values: [input.defaultValue], at: 0 };
  if (values[at] === input.value) return;
  const kept = [...values.slice(0, at + 1), input.value].slice(-MAX_UNDOS);
  histories.set(input, { values: kept, at: kept.length - 1 });
});

function revisit(input, offset) {
  const history = histories.get(input);
  if (history?.values[history.at + offset] === undefined) return;
  input.value = history.values[history.at += offset];
  input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
}
