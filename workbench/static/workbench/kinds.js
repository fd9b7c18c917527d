// Following the kind of task on screen, which can change from one answer to the next.
const kinds = (() => {
  const QUIET_MS = 700;
  const task = () => document.getElementById("task");
  const instructions = document.getElementById("instructions");
  const pageTitle = document.getElementById("bench").dataset.title;
  const afterTitle = document.title.slice(document.title.indexOf(" · "));
  let shown = task().dataset.question;
  let timer;

  const isGuarded = () => "guarded" in task().dataset;

  // Fingers still busy with the last kind of task would answer this one unread, so it takes nothing until they rest.
  function guard() {
    task().dataset.guarded = "";
    clearTimeout(timer);
    timer = setTimeout(() => delete task().dataset.guarded, QUIET_MS);
  }

  function onKey(event) {
    if (!isGuarded()) return;
    const isTyping = event.key.length === 1 && !event.ctrlKey && !event.metaKey;
    if (!isTyping && event.key !== "Enter" && event.key !== "Process") return;
    event.preventDefault();
    event.stopPropagation();
    // Somebody who has begun a translation must not lose more than its first letters.
    if (!(isTyping && event.target.id === "text")) guard();
  }

  function showInstructions(question) {
    const lists = [...instructions.querySelectorAll("[data-for]")];
    const own = lists.find((list) => list.dataset.for === question);
    if (pageTitle) document.title = (own?.dataset.title ?? pageTitle) + afterTitle;
    if (!own) return;
    for (const list of lists) list.hidden = list !== own;
    if ("unread" in own.dataset) instructions.open = true;
    delete own.dataset.unread;
  }

  function follow() {
    const { question } = task().dataset;
    if (question && question !== shown) guard();
    shown = question;
    showInstructions(question);
  }

  document.addEventListener("keydown", onKey, { capture: true });

  return { follow };
})();
