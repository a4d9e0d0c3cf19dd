// Ticks every session in a group, or clears them if all are ticked.
"use strict";

on("click", "[data-tick-all]", (button) => {
  const boxes = [...button.closest("fieldset").querySelectorAll("[type=checkbox]")];
  const tick = boxes.some((box) => !box.checked);
  boxes.forEach((box) => (box.checked = tick));
});
