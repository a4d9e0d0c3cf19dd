// Keeps a redaction's count and buttons in step with its ticks, and lets the browser's Back change screens.
"use strict";

const SCREENS = ["choose", "clean", "preview"];
const redaction = () => document.getElementById("redaction");
const shownScreen = () => SCREENS.indexOf(redaction().dataset.screen);

function showTicks() {
  const root = redaction();
  const counter = root.querySelector("[data-ticked]");
  if (!counter) return;
  const count = root.querySelectorAll("[name=version]:checked").length;
  counter.textContent = `${count.toLocaleString("en")} ${count === 1 ? "version" : "versions"}`;
  const withHead = Boolean(root.querySelector("[data-head]:checked"));
  root.querySelector("[data-with-head]")?.toggleAttribute("hidden", !withHead);
  root.querySelector("[data-without-head]")?.toggleAttribute("hidden", withHead);
}
on("change", "[name=version]", showTicks);

on("mouseup", "[data-select-into]", (source) => {
  const field = document.getElementById(source.dataset.selectInto);
  const text = selectedText("[data-select-into]");
  if (!text || field.value.split("\n").includes(text)) return;
  field.value = `${field.value.trim()}\n${text}`.trim();
  field.dispatchEvent(new Event("input", { bubbles: true }));
});

// The history holds only a screen's number. The choices stay in the form, which the buttons post.
const firstScreen = shownScreen();
let lastScreen = firstScreen;
let followingHistory = false;
history.replaceState({ screen: firstScreen }, "");

function followHistory() {
  const wanted = history.state?.screen ?? shownScreen();
  followingHistory = wanted !== shownScreen();
  if (!followingHistory) return;
  const direction = wanted < shownScreen() ? "back" : "continue";
  redaction().querySelector(`button[value=${direction}]`)?.click();
}
addEventListener("popstate", followHistory);

function recordScreen(screen) {
  if (followingHistory) {
    followHistory();
  } else if (screen > history.state.screen) {
    history.pushState({ screen }, "");
  } else if (screen >= firstScreen) {
    history.go(screen - history.state.screen);
  } else {
    history.replaceState({ screen }, "");
  }
}

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target !== redaction()) return;
  unsaved ||= Boolean(target.querySelector("[data-unsaved]"));
  const screen = shownScreen();
  if (screen === lastScreen) {
    followingHistory = false;
    return;
  }
  lastScreen = screen;
  target.querySelector("h2").focus();
  recordScreen(screen);
});
