// Refuse a file that is too large before it is sent, and show that a long upload is under way.
for (const form of document.querySelectorAll("[data-upload]")) {
  const input = form.elements.file;
  const status = form.querySelector("[data-uploading]");
  input.addEventListener("change", () => {
    const isTooLarge = input.files[0]?.size > form.dataset.upload * 1e6;
    input.setCustomValidity(isTooLarge ? `The limit is ${form.dataset.upload} MB. Split the file into smaller ones.` : "");
    input.reportValidity();
  });
  form.addEventListener("submit", () => { status.hidden = false; });
  addEventListener("pageshow", () => { status.hidden = true; });
}
