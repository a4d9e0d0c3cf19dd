// The review inbox by keyboard.
"use strict";

const cards = [...document.querySelectorAll(".change")];
const isOpen = (card) => !card.querySelector("[data-done]");
const accepted = [];
let current;

function mark(card) {
  current?.classList.remove("current");
  current = card;
  card.classList.add("current");
}

function moveTo(card) {
  if (!card) return;
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: card.offsetHeight > innerHeight / 2 ? "start" : "center" });
  for (const near of [card, neighbour(1)]) if (near) htmx.trigger(near.lastElementChild, "wanted");
}

function neighbour(direction) {
  const ordered = direction > 0 ? cards : [...cards].reverse();
  return ordered.slice(ordered.indexOf(current) + 1).find(isOpen);
}

function press(key) {
  const control = current?.querySelector(`[data-key="${key}"]`);
  control?.click();
  control?.parentElement.querySelector(":scope[open] button")?.focus();
}

const actions = {
  j: () => (neighbour(1) ? moveTo(neighbour(1)) : document.querySelector("[data-next]")?.focus()),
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

on("focusin", ".change", (card) => {
  mark(card);
  // Back then returns to this card.
  history.replaceState(history.state, "", `#${card.id}`);
});
on("change", "[data-all]", (all) =>
  cards.filter(isOpen).forEach((card) => (card.querySelector("[name=memory]").checked = all.checked)),
);

on("htmx:afterSettle", ".change", (card, { detail }) => {
  const open = cards.filter(isOpen);
  const left = document.querySelector("[data-left]");
  left.textContent = (left.dataset.left - cards.length + open.length).toLocaleString("en");
  document.querySelector("[data-page-done]").hidden = open.length > 0;
  const box = card.querySelector("[name=memory]");
  if (box) box.disabled = !isOpen(card);
  if (detail.requestConfig.verb !== "post") return;
  if (isOpen(card)) return moveTo(card);
  if (card.querySelector("[data-undo]")) accepted.push(card);
  if (!open.length) document.querySelector("[data-page-done] a").focus();
  else if (card === current) moveTo(neighbour(1) ?? open[0]);
});

const first = cards.find((card) => `#${card.id}` === location.hash);
if (first) moveTo(first);
else cards[0]?.focus({ preventScroll: true });
