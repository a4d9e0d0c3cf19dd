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

document.addEventListener("keydown", (event) => {
  if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "s") {
    event.preventDefault();
    editor.form.querySelector("[data-save]")?.click();
  }
});
