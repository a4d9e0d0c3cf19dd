// The editor's byte counter and Ctrl/Cmd-S.
"use strict";

const editor = document.getElementById("content");
const counter = document.getElementById("bytes");

function countBytes() {
  const limit = Number(editor.dataset.limit);
  const bytes = Math.max(0, new Blob([editor.value]).size + Number(editor.dataset.hiddenBytes));
  counter.textContent = `${bytes.toLocaleString("en")} of ${limit.toLocaleString("en")} bytes`;
  counter.classList.toggle("risky", bytes > limit);
  // The server explains a near miss, but would refuse a huge paste without sending it back.
  editor.setCustomValidity(bytes > limit * 10 ? `The text is too long: ${counter.textContent}.` : "");
}

editor.addEventListener("input", countBytes);
countBytes();

// A shortcut never overwrites someone else's change. It leads to the button that does.
function save() {
  const saveButton = editor.form.querySelector("[data-save]");
  if (saveButton) return saveButton.click();
  editor.form.querySelector("[data-overwrite]")?.focus();
  toast("Not saved. Press Enter to replace their version with yours.", 6);
}

document.addEventListener("keydown", (event) => {
  // An editor that another has replaced leaves the key to that one.
  if (editor.isConnected && (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "s") {
    event.preventDefault();
    save();
  }
});
