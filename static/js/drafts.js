// Sends a form that holds a draft without leaving its page, until the console has answered.
//
// Pages are never cached and nothing is kept in browser storage, so once the browser has left for an error
// page, Back cannot bring the text back.

const RETRY_AFTER_MS = 10_000;
const NO_ANSWER = "The console is not answering. Check in another tab whether this went through.";
const SIGNED_OUT = "You were signed out, so nothing was changed. Sign in in another tab, then try again.";

// As the browser would send it, line endings included.
function encode(form, submitter) {
  const fields = new URLSearchParams();
  for (const [name, value] of new FormData(form, submitter)) fields.append(name, value.replace(/\r\n?|\n/g, "\r\n"));
  // Signing in in another tab changes the token.
  if (csrfToken()) fields.set("csrfmiddlewaretoken", csrfToken());
  return fields;
}

async function post(form, submitter) {
  const url = submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.href;
  const headers = { "X-Keeps-Draft": "true" };
  const response = await fetch(url, { method: "POST", headers, body: encode(form, submitter) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return { response, page };
}

// Why the answer must not take the draft's place, if it must not.
function problemOf({ response, page }) {
  if (response.status === 401) return SIGNED_OUT;
  if (page.querySelector("form[data-guard]")) return "";
  // The console's error page, which has a heading and says what went wrong.
  const said = page.querySelector("main > h1 + .error")?.textContent.trim();
  return said ?? (response.ok ? "" : NO_ANSWER);
}

// Parsed scripts do not run, so the scripts of the first page serve those that are shown in its place.
function show({ response, page }) {
  if (page.querySelector("form[data-guard]")) {
    history.replaceState(history.state, "", response.url);
  } else {
    // It is a result, from which Back leads to an empty form.
    history.pushState(history.state, "", response.url);
    addEventListener("popstate", () => location.reload());
  }
  const styles = [...page.querySelectorAll("link[rel=stylesheet]")];
  document.head.append(...styles.filter((link) => !document.querySelector(`[href="${link.getAttribute("href")}"]`)));
  document.title = page.title;
  document.body.replaceChildren(...page.body.childNodes);
  htmx.process(document.body);
  htmx.trigger(document.body, "htmx:load");
  unsaved = Boolean(document.querySelector("[data-unsaved]"));
  scrollTo(0, 0);
  document.querySelector("[autofocus]")?.focus();
}

async function send(form, submitter) {
  const answer = await post(form, submitter).catch(() => null);
  const next = answer?.response.headers.get("X-Go-To");
  if (next) {
    unsaved = false;
    location.assign(next);
    return;
  }
  const problem = answer ? problemOf(answer) : NO_ANSWER;
  if (problem) {
    form.ariaBusy = null;
    toast(`${problem} What you typed is still here.`, 20);
  } else {
    show(answer);
  }
}

function takeOver(event) {
  const form = event.target;
  if (!form.matches("[data-guard]")) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  // The answer may never come, and the person may want to try again. `parts/once.html` makes that safe.
  setTimeout(() => (form.ariaBusy = null), RETRY_AFTER_MS);
  send(form, event.submitter);
}

// Before the page's other handlers, which take the form for sent.
document.addEventListener("submit", takeOver, { capture: true });

addEventListener("pageshow", () => document.querySelectorAll("form").forEach((form) => (form.ariaBusy = null)));
