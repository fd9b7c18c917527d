// An open menu closes on Escape and on a click elsewhere, which <details> does not do by itself.
document.addEventListener("click", (event) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(event.target);
});

document.addEventListener("keydown", (event) => {
  const menu = document.querySelector(".menu[open]");
  if (event.key !== "Escape" || !menu) return;
  menu.open = false;
  menu.querySelector("summary").focus();
});

// A page that refreshes itself rests while nobody can see it.
document.addEventListener("htmx:beforeRequest", (event) => {
  if (document.hidden && "whileVisible" in event.target.dataset) event.preventDefault();
});

// Sent elsewhere, as to sign in again, it would swap that page's nothing into this one.
document.addEventListener("htmx:beforeSwap", (event) => {
  if (new URL(event.detail.xhr.responseURL).pathname === location.pathname) return;
  event.preventDefault();
  location.reload();
});

// On a phone the current tab may lie beyond the edge.
for (const tab of document.querySelectorAll(".tabs [aria-current]")) {
  tab.parentElement.scrollLeft = tab.offsetLeft - (tab.parentElement.clientWidth - tab.clientWidth) / 2;
}
