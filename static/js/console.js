// What every page does. All that it keeps in the browser is one cookie, with the name of the time zone.
"use strict";

const timeZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const secure = location.protocol === "https:" ? "; secure" : "";
document.cookie = `time_zone=${timeZone}; path=/; max-age=${365 * 24 * 3600}; samesite=lax${secure}`;

const on = (type, selector, handle) =>
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });

const isTyping = (event) => event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])");

let toastTimer;
// The part of the page whose failure the toast tells of, if it tells of one.
let failedPart = null;
function toast(message, seconds = 2) {
  const element = document.getElementById("toast");
  element.textContent = message;
  failedPart = null;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.textContent = ""), seconds * 1000);
}

// Signing in in another tab changes the token, so it is read when it is needed.
const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = csrfToken();
  delete detail.parameters.csrfmiddlewaretoken;
  // Polling must not keep an idle login alive.
  if (detail.triggeringEvent?.isTrusted) detail.headers["X-Person-Acted"] = "true";
});

// Typing sends nothing by itself, so it tells the console now and then that the person is still here.
let activeAt = Date.now();
document.addEventListener("input", async () => {
  const url = document.body.dataset.stillActive;
  if (!url || Date.now() - activeAt < 20_000) return;
  activeAt = Date.now();
  const answer = await fetch(url, { headers: { "HX-Request": "true", "X-Person-Acted": "true" } }).catch(() => null);
  if (answer?.status === 401) toast("You were signed out. Sign in in another tab before you send this.", 10);
});

// The toast goes away, so a target's `data-if-failed` stays in sight until an answer replaces it.
function markFailed(target, sender) {
  if (!target.dataset.ifFailed) {
    // The target may hold other parts, which have yet to ask for their own content.
    const waiting = [...target.querySelectorAll(".loading")].filter((element) => sender.contains(element));
    waiting.forEach((element) => {
      element.classList.replace("loading", "muted");
      element.textContent = "This could not be loaded. Reload to try again.";
    });
    return;
  }
  target.querySelectorAll(":scope > :is(.loading, .failed)").forEach((element) => element.remove());
  const notice = document.createElement(target.matches("p, span") ? "span" : "p");
  notice.className = "notice warn failed";
  notice.textContent = target.dataset.ifFailed;
  target.prepend(notice);
}

// Each answer draws these fields again, so their defaults are what the console has saved.
function restoreChoices(container) {
  container.querySelectorAll("input").forEach((input) => (input.checked = input.defaultChecked));
  container.querySelectorAll("option").forEach((option) => (option.selected = option.defaultSelected));
}

function showFailure({ target, requestConfig }, cause, advice) {
  const { elt: sender, triggeringEvent } = requestConfig;
  if (triggeringEvent?.type === "change" && target.contains(sender)) {
    restoreChoices(sender);
    toast(`${cause} Your last choice was not saved. ${advice}`, 10);
  } else {
    markFailed(target, sender);
    toast(`${cause} Nothing was lost. ${advice}`, 10);
  }
  failedPart = target;
}

// An answer for another part, such as one that polls, does not make up for the failure.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!detail.isError && detail.target.contains(failedPart)) toast("");
});

// A refusal can stand far above the control that caused it.
document.addEventListener("htmx:afterSettle", ({ detail, target }) => {
  if (!detail.requestConfig?.triggeringEvent?.isTrusted) return;
  target.querySelector("[role=alert]")?.scrollIntoView({ block: "nearest" });
});

document.addEventListener("htmx:responseError", ({ detail }) => {
  if (detail.xhr.status === 401) showFailure(detail, "You were signed out.", "Sign in in another tab, then try again.");
  else showFailure(detail, "That did not work.", "Reload the page, then try again.");
});
document.addEventListener("htmx:sendError", ({ detail }) =>
  showFailure(detail, "The console is not answering.", "Try again when it is back."),
);

let unsaved = Boolean(document.querySelector("[data-unsaved]"));
on("input", "form[data-guard]", () => (unsaved = true));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

on("submit", "form[method=post]", (form, event) => {
  if (event.defaultPrevented) return;
  // A second click must not send a second change.
  if (Date.now() - (form.sentAt ?? 0) < 10_000) return event.preventDefault();
  if (!event.submitter?.hasAttribute("data-download")) form.sentAt = Date.now();
  const field = form.elements.csrfmiddlewaretoken;
  if (field) field.value = csrfToken() ?? field.value;
  if (form.matches("[data-guard]")) unsaved = false;
});
// The store picker's search box holds a name, which a filter form would put in the URL.
on("formdata", "form:not([method=post])", (_, event) => event.formData.delete("store_name"));
addEventListener("pageshow", () => document.querySelectorAll("form").forEach((form) => (form.sentAt = 0)));

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    toast("Copied");
  } catch {
    prompt("Copy this:", text);
  }
}
on("click", "[data-copy]", (button) => copy(button.dataset.copy));
on("click", "[data-copy-link]", (button) => copy(location.origin + button.dataset.copyLink));
on("click", "[data-print]", () => print());
on("click", "[data-back]", () => history.back());
on("click", "[data-add-row]", (button) => {
  const row = button.parentElement.querySelector(button.dataset.addRow).cloneNode(true);
  row.querySelectorAll("textarea").forEach((field) => (field.value = ""));
  button.before(row);
  row.firstElementChild.focus();
});
on("mouseover", "time[datetime]", (time) => {
  time.title = new Date(time.dateTime).toLocaleString(undefined, { dateStyle: "full", timeStyle: "long" });
});

const openMenus = () => document.querySelectorAll(".menu[open]");
document.addEventListener("click", (event) => {
  const copied = event.target.closest("[data-copy], [data-copy-link]");
  openMenus().forEach((menu) => (menu.open = menu.contains(event.target) && !copied));
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    openMenus().forEach((menu) => {
      menu.open = false;
      menu.firstElementChild.focus();
    });
  }
  if (event.key === "/" && !isTyping(event) && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    const field = document.querySelector("[data-search]");
    field?.focus();
    field?.select();
  }
});

function selectedText(selector) {
  const selection = getSelection();
  const inside = (node) => (node?.closest ? node : node?.parentElement)?.closest(selector);
  return inside(selection.anchorNode) && inside(selection.focusNode) ? selection.toString().trim() : "";
}

document.addEventListener("selectionchange", () => {
  const bar = document.querySelector("[data-selection-bar]");
  if (!bar || bar.contains(document.activeElement)) return;
  bar.elements.terms.value = selectedText("[data-selectable]");
  bar.hidden = !bar.elements.terms.value;
});
on("mousedown", "[data-selection-bar]", (_, event) => event.preventDefault());
