// Keeps a redaction's ticks, count and button in step with what the person selects.
"use strict";

const redaction = document.querySelector("[data-redaction]");
const versionBoxes = () => [...redaction.querySelectorAll("input[type=checkbox][name=version]")];

function showTicks() {
  const count = versionBoxes().filter((box) => box.checked).length;
  const withHead = Boolean(redaction.querySelector("[data-head]:checked"));
  redaction.querySelector("[data-ticked]").textContent = `${count.toLocaleString("en")} version${count === 1 ? "" : "s"}`;
  redaction.querySelector("[data-with-head]")?.toggleAttribute("hidden", !withHead);
  redaction.querySelector("[data-without-head]")?.toggleAttribute("hidden", withHead);
}

redaction.addEventListener("change", ({ target }) => {
  if (target.name === "piece") {
    const wanted = new Set(new FormData(redaction).getAll("piece"));
    for (const box of versionBoxes()) {
      const pieces = box.dataset.pieces.split(" ");
      if (pieces.includes(target.value) && !box.hasAttribute("data-fixed")) {
        box.checked = pieces.some((piece) => wanted.has(piece));
      }
    }
  }
  showTicks();
});
showTicks();

on("mouseup", "[data-select-into]", (source) => {
  const field = document.getElementById(source.dataset.selectInto);
  const text = selectedText("[data-select-into]");
  if (!text || field.value.split("\n").includes(text)) return;
  field.value = `${field.value.trim()}\n${text}`.trim();
  field.dispatchEvent(new Event("input", { bubbles: true }));
});
