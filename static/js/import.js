// Sends each file's exact name beside it, and leaves out what the server would not read.
"use strict";

{
  const form = document.querySelector("[data-import]");
  const status = form.querySelector("[role=status]");
  const inputs = [form.elements.files, form.elements.folder];
  const limits = form.dataset;

  // Of a file that is too large for a memory, one byte too many is enough to have it refused by name.
  function part(file, input) {
    const whole = input.webkitdirectory ? file.name === limits.manifest : /\.zip$/i.test(file.name);
    return whole ? file : file.slice(0, Number(limits.content) + 1);
  }

  // Clutter goes as its name alone, a folder once, so that the preview can say what was skipped.
  function chosen(input) {
    const files = [...input.files];
    const clutter = limits.clutter.split(" ");
    if (!files.some((file) => file.name === limits.manifest)) {
      clutter.push(...limits.appClutter.split(" "));
    }
    const wanted = [];
    const skipped = new Set();
    for (const file of files) {
      const name = file.webkitRelativePath || file.name;
      const parts = name.split("/");
      const at = parts.findIndex((piece) => clutter.includes(piece.toLowerCase()));
      if (at < 0) {
        wanted.push({ name, data: part(file, input) });
      } else {
        skipped.add(parts.slice(0, at + 1).join("/"));
      }
    }
    return [...wanted, ...[...skipped].map((name) => ({ name, data: new Blob() }))];
  }

  form.addEventListener("change", () => {
    const files = inputs.flatMap(chosen);
    const bytes = files.reduce((sum, file) => sum + file.data.size, 0);
    const tooMuch = files.length > Number(limits.files) || bytes > Number(limits.upload);
    for (const input of inputs) {
      input.setCustomValidity(tooMuch && input.files.length ? limits.tooMuch : "");
    }
  });

  form.addEventListener("formdata", ({ formData }) => {
    for (const input of inputs) {
      const files = chosen(input);
      formData.delete(input.name);
      files.forEach((file) => formData.append(input.name, file.data, "file"));
      formData.set(`${input.name}_names`, JSON.stringify(files.map((file) => file.name)));
    }
  });
  form.addEventListener("submit", () => (status.textContent = "Reading the files…"));
  addEventListener("pageshow", () => (status.textContent = ""));
}
