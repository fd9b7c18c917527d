// Keys on the work page. A control names its own in data-key.
(() => {
  // Safari, and Korean input everywhere, send the Enter that ends a composition just after it has ended.
  const COMPOSITION_ECHO_MS = 80;
  const IME_KEY_CODE = 229;
  let composedAt = -Infinity;

  function onEnterInField(event) {
    if (event.isComposing) return;
    if (event.keyCode === IME_KEY_CODE || event.timeStamp - composedAt < COMPOSITION_ECHO_MS) {
      event.preventDefault();
      return;
    }
    // On a phone's keyboard, Enter is too easy to touch by mistake.
    const sends = event.ctrlKey || event.metaKey || (!event.shiftKey && !matchMedia("(pointer: coarse)").matches);
    if (event.target.id !== "text" || !sends) return;
    event.preventDefault();
    if (!event.repeat) document.getElementById("send").click();
  }

  function onShortcut(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    if (event.key === "Enter" && event.target.closest("a, button, summary")) return;
    // On an Urdu or Tamil layout the key gives another letter, so its place on the keyboard counts.
    const isLatin = /^[ -~]+$/.test(event.key) && event.key !== "Process";
    const key = (isLatin ? event.key : event.code.replace(/^(Key|Digit)/, "")).toLowerCase();
    const controls = [...document.querySelectorAll("#step [data-key]")];
    const control = controls.find((one) => !one.closest("[hidden]") && one.dataset.key.split(" ").includes(key));
    if (!control) return;
    event.preventDefault();
    control.click();
    if (control.name === "verdict" && control.type === "radio") document.getElementById("text").focus();
    if (control.matches("[open] > summary")) control.parentElement.querySelector("button").focus();
  }

  document.addEventListener("compositionend", (event) => (composedAt = event.timeStamp));
  document.addEventListener("keydown", (event) => {
    if (!event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])")) onShortcut(event);
    else if (event.key === "Enter") onEnterInField(event);
  });
})();
