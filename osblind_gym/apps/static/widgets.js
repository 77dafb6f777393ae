// Stand-ins for native widgets, which Chromium would draw outside the captured page.

const MONTHS = "January February March April May June July August September October November December".split(" ");
let floating = null;
let alertBox = null;
let lastClicked = null;
let answers = [];
let answered = [];

function closeFloating() {
  floating?.remove();
  floating = null;
}

function showFloating(element, x, y) {
  closeFloating();
  floating = document.body.appendChild(element);
  element.style.left = `${Math.min(x, innerWidth - element.offsetWidth)}px`;
  element.style.top = `${Math.min(y, innerHeight - element.offsetHeight)}px`;
}

function menuItems(target) {
  const link = pageOf(target) && target.closest("a[href]")?.getAttribute("href");
  const posting = (pairs) => pairs.map(([label, command]) => [label, () => post(target, command)]);
  const editing = (...labels) => labels.map((label) => [label, () => edit(label === "Select All" ? "selectAll" : label.toLowerCase())]);
  if (link) return posting([["Open Link in New Tab", `new_tab:${link}`], ["Copy Link Address", `copy_link:${link}`]]);
  if (isTextInput(target) || nearestOwn(target, ".console")) return editing("Cut", "Copy", "Paste", "Select All");
  if (nearest(target, ".page")) return [...posting([["Back", "go:-1"], ["Reload", "go:0"]]), ...editing("Copy", "Select All")];
  if (nearest(target, ".reading")) return editing("Copy", "Select All");
  return posting(JSON.parse(nearestOwn(target, "[data-menu]")?.dataset.menu ?? "[]"));
}

listen("contextmenu", (event) => {
  event.preventDefault();
  const items = menuItems(targetOf(event)).map(([label, act]) =>
    make("button", { role: "menuitem", onclick: () => { closeFloating(); act(); } }, label));
  if (items.length) showFloating(make("div", { class: "floating", role: "menu" }, ...items), event.clientX + 1, event.clientY + 1);
});

function showCalendar(input, shown = input.value || root.querySelector("time").dateTime) {
  const [year, month] = shown.split("-").map(Number);
  const day = (number, offset = 0) => new Date(Date.UTC(year, month - 1 + offset, number));
  const iso = (date) => date.toISOString().slice(0, 10);
  const turn = (label, sign, offset) => make("button", { "aria-label": label, onclick: () => showCalendar(input, iso(day(1, offset))) }, sign);
  const days = Array.from({ length: day(0, 1).getUTCDate() }, (_, index) => make("button", {
    style: index ? "" : `grid-column: ${day(1).getUTCDay() + 1}`,
    onclick() {
      input.value = iso(day(index + 1));
      input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
      closeFloating();
    },
  }, index + 1));
  const { left, bottom } = input.getBoundingClientRect();
  showFloating(make("div", { class: "floating calendar", role: "dialog", "aria-label": "Calendar" },
    turn("Previous month", "‹", -1), make("b", {}, `${MONTHS[month - 1]} ${year}`), turn("Next month", "›", 1),
    ...[..."SMTWTFS"].map((letter) => make("small", { "aria-hidden": true }, letter)), ...days), left, bottom);
}

function closeAlert() {
  alertBox?.remove();
  alertBox = null;
}

// A script cannot wait for the answer. So `confirm` and `prompt` first say no, and when the user
// says yes the click is made again, with the answers ready.
function ask(kind, message, suggestion = "") {
  if (answers.length && kind !== "alert") return answers.shift();
  const trigger = lastClicked;
  const entry = make("input", { "aria-label": "Answer", value: suggestion });
  const ok = make("button", { class: "default", onclick() {
    closeAlert();
    if (kind === "alert") return;
    answered.push(kind === "confirm" || entry.value);
    answers = [...answered];
    trigger?.click();
  } }, "OK");
  const cancel = kind === "alert" ? [] : [make("button", { onclick: closeAlert }, "Cancel")];
  entry.onkeydown = (event) => event.key === "Enter" && ok.click();
  closeAlert();
  alertBox = document.body.appendChild(make("div", { class: "veil page-veil" },
    make("div", { class: "alert dialog", role: "alertdialog", "aria-label": "This page says" },
      make("h2", {}, "This page says"), make("p", {}, String(message)), ...(kind === "prompt" ? [entry] : []),
      make("footer", {}, ...cancel, ok))));
  (kind === "prompt" ? entry : ok).focus();
  return kind === "confirm" ? false : null;
}

for (const kind of ["alert", "confirm", "prompt"]) window[kind] = (...values) => ask(kind, ...values);

addEventListener("click", (event) => {
  if (!event.isTrusted || !pageOf(targetOf(event))) return;
  lastClicked = targetOf(event);
  answers = [];
  answered = [];
}, true);
