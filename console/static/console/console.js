const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// A form or button with data-confirm asks first. The button then shows that the server is at work.
document.addEventListener("submit", (event) => {
  // A double click would make two links, studies or samples.
  if (event.target.method === "post" && event.submitter?.ariaBusy) return event.preventDefault();
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  if (event.defaultPrevented || !event.submitter) return;
  event.submitter.ariaBusy = "true";
  // A download leaves the page in place, and says nothing when it ends.
  setTimeout(() => (event.submitter.ariaBusy = null), 5000);
});

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const input = button.previousElementSibling;
  input.select();
  // There is no clipboard on plain HTTP, where the selection is left to copy by hand.
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(input.value);
  for (const other of all("[data-copy]")) other.textContent = other === button ? "Copied" : "Copy";
});

document.addEventListener("change", (event) => {
  if (!event.target.matches("[data-tick-all]")) return;
  for (const box of all("[name=segment]", event.target.form)) box.checked = event.target.checked;
});

// Parts with data-live are fetched again while the page is in view, except one that the admin is using.
const REFRESH_MILLISECONDS = 10_000;

async function refresh() {
  const response = await fetch(location.href, { redirect: "error" });
  if (!response.ok) throw new Error(response.statusText);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of all("[data-live]")) {
    const replacement = fresh.getElementById(part.id);
    const isInUse = part.querySelector(":focus-visible, :active") || !getSelection().isCollapsed;
    if (!replacement) location.reload();
    else if (!isInUse && part.textContent !== replacement.textContent) part.replaceWith(replacement);
  }
}

async function keepFresh() {
  if (!document.hidden) {
    document.getElementById("stale").hidden = await refresh().then(() => true, () => false);
  }
  setTimeout(keepFresh, REFRESH_MILLISECONDS);
}
if (document.getElementById("stale")) setTimeout(keepFresh, REFRESH_MILLISECONDS);
