// The two things that the terms say are measured: how long a task was on screen, and how much text was pasted.
// Only the two totals leave the browser.
const effort = (() => {
  let seconds = 0;
  let shownAt = null;
  let pasted = 0;
  let copiedHere = "";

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
  }

  // IMEs, word suggestions, swiping and dictation insert many letters at once, but never as a paste or a drop.
  // Moving one's own words, or taking a name from the page, is not pasting either.
  function notePaste({ target, inputType, data, dataTransfer }) {
    if (target.id !== "text" || !/^insertFrom(Paste|Drop)/.test(inputType)) return;
    const text = (data ?? dataTransfer?.getData("text/plain") ?? "").trim();
    if (!copiedHere.includes(text)) pasted += text.length;
  }

  // What was pasted and then deleted no longer counts.
  function noteEdit({ target, inputType }) {
    if (target.id === "text" && inputType !== "deleteByCut") pasted = Math.min(pasted, target.value.length);
  }

  document.addEventListener("visibilitychange", tally);
  for (const type of ["copy", "cut", "dragstart"]) document.addEventListener(type, noteCopy);
  document.addEventListener("beforeinput", notePaste);
  document.addEventListener("input", noteEdit);

  return { start, soFar };
})();
