// The two things that the terms say are measured: how long a task was on screen, and how much text was pasted.
// Only the two totals leave the browser.
const effort = (() => {
  let seconds = 0;
  let shownAt = null;
  let pasted = 0;
  let copiedHere = "";
  let pastedWhenCopied = 0;

  function tally() {
    if (shownAt !== null) seconds += (performance.now() - shownAt) / 1000;
    shownAt = document.hidden ? null : performance.now();
  }

  function start(earlier = {}) {
    tally();
    seconds = earlier.seconds ?? 0;
    pasted = earlier.pasted ?? 0;
  }

  function soFar() {
    tally();
    return { seconds, pasted };
  }

  function noteCopy({ target }) {
    copiedHere = target.id === "text" ? target.value : document.getElementById("bench").textContent;
    pastedWhenCopied = target.id === "text" ? pasted : 0;
  }

  function noteChange({ target, inputType, data, dataTransfer }) {
    if (target.id !== "text") return;
    // What was pasted and then replaced no longer counts.
    const kept = target.value.length - (target.selectionEnd - target.selectionStart);
    pasted = Math.min(pasted, kept);
    // IMEs, word suggestions, swiping and dictation insert many letters at once, but never as a paste or a drop.
    if (!/^insertFrom(Paste|Drop)/.test(inputType)) return;
    // Moving one's own words, or taking a name from the page, is not pasting either.
    const text = data ?? dataTransfer?.getData("text/plain") ?? "";
    if (!copiedHere.includes(text.trim())) pasted += text.length;
    else pasted = Math.max(pasted, Math.min(pastedWhenCopied, text.length));
  }

  document.addEventListener("visibilitychange", tally);
  for (const type of ["copy", "cut", "dragstart"]) document.addEventListener(type, noteCopy);
  document.addEventListener("beforeinput", noteChange);

  return { start, soFar };
})();
