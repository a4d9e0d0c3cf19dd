// The editor's byte counter and Ctrl/Cmd-S. An answer may replace the editor, so it is looked up at each use.

const findEditor = () => document.querySelector("textarea[data-limit]");

function countBytes() {
  const editor = findEditor();
  if (!editor) return;
  const counter = document.getElementById("bytes");
  const limit = Number(editor.dataset.limit);
  const bytes = Math.max(0, new Blob([editor.value]).size + Number(editor.dataset.hiddenBytes));
  counter.textContent = `${bytes.toLocaleString("en")} of ${limit.toLocaleString("en")} bytes`;
  counter.classList.toggle("risky", bytes > limit);
  // The server explains a near miss, but would refuse a huge paste without sending it back.
  editor.setCustomValidity(bytes > limit * 10 ? `The text is too long: ${counter.textContent}.` : "");
}

on("input", "textarea[data-limit]", countBytes);
document.addEventListener("htmx:load", countBytes);
countBytes();

// A shortcut never overwrites someone else's change. It leads to the button that does.
function save(form) {
  const saveButton = form.querySelector("[data-save]");
  if (saveButton) return saveButton.click();
  form.querySelector("[data-overwrite]")?.focus();
  toast("Not saved. Press Enter to replace their version with yours.", 6);
}

document.addEventListener("keydown", (event) => {
  const editor = findEditor();
  if (editor && (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "s") {
    event.preventDefault();
    save(editor.form);
  }
});
