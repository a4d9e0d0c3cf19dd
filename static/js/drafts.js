// Sends a form that holds a draft only while the console answers.
//
// Pages are never cached and nothing is kept in browser storage, so once the browser has left for its own
// error page, Back cannot bring the text back.
"use strict";

const healthUrl = document.currentScript.dataset.health;
const HEALTH_TIMEOUT_MS = 15_000;
const RETRY_AFTER_MS = 10_000;

async function consoleAnswers() {
  try {
    const response = await fetch(healthUrl, { cache: "no-store", signal: AbortSignal.timeout(HEALTH_TIMEOUT_MS) });
    return response.status < 500;
  } catch {
    return false;
  }
}

let checkedForm = null;

async function sendIfAnswering(event) {
  const form = event.target;
  if (!form.matches("[data-guard]") || form === checkedForm) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  if (await consoleAnswers()) {
    checkedForm = form;
    form.requestSubmit(event.submitter);
    checkedForm = null;
    // The person may stop the browser and want to try again.
    setTimeout(() => (form.ariaBusy = null), RETRY_AFTER_MS);
  } else {
    form.ariaBusy = null;
    toast("The console is not answering, so nothing was sent. Your text is still here: try again in a moment.", 15);
  }
}

// Before the page's other handlers, which take the form for sent.
document.addEventListener("submit", sendIfAnswering, { capture: true });

addEventListener("pageshow", () => document.querySelectorAll("form").forEach((form) => (form.ariaBusy = null)));

// Turns this history entry from a POST into a GET, so that Back does not ask to send it again.
if (document.querySelector("[data-no-resend]")) history.replaceState(null, "", location.href);
