// A full ordering: each candidate chosen takes the next place, and one chosen again gives its place up.
document.addEventListener("click", (event) => {
  const chosen = event.target.closest("#ballot .candidate[aria-pressed]");
  if (!chosen) return;
  const form = chosen.form;
  const fields = () => [...form.querySelectorAll("input[name=ranking]")];
  const own = fields().find((field) => field.value === chosen.value);
  if (own) own.remove();
  else form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "ranking", value: chosen.value }));

  const order = fields().map((field) => field.value);
  const names = document.getElementById("places").children;
  const candidates = form.querySelectorAll(".candidate");
  for (const candidate of candidates) {
    const place = order.indexOf(candidate.value);
    candidate.setAttribute("aria-pressed", place >= 0);
    candidate.querySelector(".place").textContent = names[place]?.textContent ?? "";
  }
  document.getElementById("announcer").textContent = chosen.querySelector(".place").textContent;
  const send = document.getElementById("send-order");
  send.disabled = order.length < candidates.length;
  // Enter now sends, where it would have taken the last choice back.
  if (!send.disabled) send.focus();
});
