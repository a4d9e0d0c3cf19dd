// The review inbox: rows that open in place, and the keys.
"use strict";

// Memories and groups. A group's samples are items inside it.
const items = () => [...document.querySelectorAll("[data-item]")];
const isUndecided = (item) => !item.querySelector(":scope > [data-done]");
const accepted = [];
let current;

function mark(item) {
  current?.classList.remove("current");
  current = item;
  item.classList.add("current");
}

function load(item) {
  if (item?.matches(".change")) htmx.trigger(item.lastElementChild, "wanted");
}

function setOpen(item, open) {
  item.querySelector(":scope > [data-open]")?.setAttribute("aria-expanded", open);
  if (open) load(item);
}

function moveTo(item) {
  if (!item) return;
  if (current && current !== item) setOpen(current, false);
  item.closest("details")?.setAttribute("open", "");
  setOpen(item, true);
  item.focus({ preventScroll: true });
  item.scrollIntoView({ block: item.offsetHeight > innerHeight / 2 ? "start" : "center" });
  load(neighbour(1));
}

function neighbour(direction) {
  const ordered = direction > 0 ? items() : items().reverse();
  return ordered.slice(ordered.indexOf(current) + 1).find(isUndecided);
}

function moveOn() {
  const following = neighbour(1);
  const nextPage = current?.closest(".card")?.nextElementSibling?.querySelector(":scope.pager [data-next]");
  if (nextPage && following?.closest(".card") !== current.closest(".card")) nextPage.focus();
  else if (following) moveTo(following);
  else document.querySelector("#rest [data-next]")?.focus();
}

function press(key) {
  const controls = [...(current?.querySelectorAll(`[data-key="${key}"]`) ?? [])];
  // Not a sample's button for its group, and none in a row whose diff is not in sight.
  const control = controls.find((each) => each.closest("[data-item]") === current && each.offsetParent);
  control?.click();
  control?.parentElement.querySelector(":scope[open] button")?.focus();
}

const actions = {
  j: () => (document.activeElement.matches("[data-next]") ? moveTo(neighbour(1)) : moveOn()),
  k: () => moveTo(neighbour(-1)),
  u: () => accepted.pop()?.querySelector("[data-undo]")?.click(),
  A: () => document.querySelector("[data-accept-selected]")?.click(),
  "?": () => document.getElementById("keys").togglePopover(),
};
for (const key of "aerdox") actions[key] = () => press(key);

document.addEventListener("keydown", (event) => {
  if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey || !actions[event.key]) return;
  // Holding a key down must not accept what nobody has read.
  if (event.repeat && !"jk".includes(event.key)) return;
  event.preventDefault();
  actions[event.key]();
});

on("focusin", "[data-item]", (item) => {
  mark(item);
  // Back then returns to this row.
  if (item.id) history.replaceState(history.state, "", `#${item.id}`);
});
on("click", "[data-open]", (button) => setOpen(button.parentElement, button.ariaExpanded !== "true"));
on("change", "[data-all]", (all) =>
  document.querySelectorAll("#rest [name=memory]:enabled").forEach((box) => (box.checked = all.checked)),
);

on("htmx:afterSettle", "[data-item], #rest", (item, { detail, target }) => {
  if (detail.requestConfig.verb !== "post" || target.matches(".samples")) return;
  const undecided = items().filter(isUndecided);
  document.querySelector("[data-page-done]").hidden = undecided.length > 0;
  const box = item.querySelector(":scope > header [name=memory]");
  if (box) box.disabled = !isUndecided(item);
  if (isUndecided(item)) return moveTo(item);
  if (item.querySelector("[data-undo]")) accepted.push(item);
  if (!undecided.length) document.querySelector("[data-page-done] a").focus();
  else if (item === current && neighbour(1)) moveOn();
  else if (item === current) moveTo(undecided[0]);
});

// htmx is ready by then.
addEventListener("load", () => {
  const linked = items().find((item) => `#${item.id}` === location.hash);
  const first = items().find((item) => item.checkVisibility());
  if (linked) return moveTo(linked);
  if (!first || document.activeElement !== document.body) return;
  setOpen(first, true);
  first.focus({ preventScroll: true });
});
