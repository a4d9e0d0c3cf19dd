// Sends each file's exact name beside it, and leaves out what the server would not read.
"use strict";

{
  const form = document.querySelector("[data-import]");
  const limits = form.dataset;
  const clutter = limits.clutter.split(" ");
  const nameOf = (file) => file.webkitRelativePath || file.name;

  // Of a file that is too large for a memory, one byte too many is enough to have it refused by name.
  function part(file, input) {
    const whole = input.webkitdirectory ? file.name === limits.manifest : /\.zip$/i.test(file.name);
    return whole ? file : file.slice(0, Number(limits.content) + 1);
  }

  const chosen = (input) =>
    [...input.files]
      .filter((file) => !nameOf(file).split("/").some((name) => clutter.includes(name.toLowerCase())))
      .map((file) => ({ name: nameOf(file), data: part(file, input) }));
  const inputs = [form.elements.files, form.elements.folder];

  form.addEventListener("change", () => {
    const files = inputs.flatMap(chosen);
    const bytes = files.reduce((sum, file) => sum + file.data.size, 0);
    const tooMuch = files.length > Number(limits.files) || bytes > Number(limits.upload);
    inputs.forEach((input) => input.setCustomValidity(tooMuch && input.files.length ? limits.tooMuch : ""));
  });

  form.addEventListener("formdata", ({ formData }) => {
    for (const input of inputs) {
      const files = chosen(input);
      formData.delete(input.name);
      files.forEach((file) => formData.append(input.name, file.data, "file"));
      formData.set(`${input.name}_names`, JSON.stringify(files.map((file) => file.name)));
    }
  });
  form.addEventListener("submit", () => (form.querySelector("[role=status]").textContent = "Reading the files…"));
  addEventListener("pageshow", () => (form.querySelector("[role=status]").textContent = ""));
}
