// The work page's loop: send an answer, show what comes back, and wait when there is no work or no connection.
(() => {
  const REQUEST_TIMEOUT_MS = 30_000;
  const LONGEST_RETRY_SECONDS = 15;
  const LONGEST_WAIT_SECONDS = 30;
  const WORTH_RETRYING = [429, 502, 503, 504];
  const byId = (id) => document.getElementById(id);
  const bench = byId("bench");
  const step = byId("step");
  let isSending = false;

  // Talking to the server

  async function request(url, body) {
    // Signing in again in another tab changes the token, so it is read afresh each time.
    body?.set("csrfmiddlewaretoken", document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "");
    const headers = { "X-Fragment": "1", "Accept-Language": document.documentElement.lang };
    try {
      const signal = AbortSignal.timeout?.(REQUEST_TIMEOUT_MS);
      const response = await fetch(url, { method: body ? "POST" : "GET", body, headers, signal });
      const status = response.redirected ? 401 : response.status;
      return WORTH_RETRYING.includes(status) ? null : { status, text: await response.text() };
    } catch {
      return null;
    }
  }

  // Resolves after some seconds, or sooner if the connection or the reader comes back.
  function pause(seconds) {
    return new Promise((resolve) => {
      const listening = new AbortController();
      const end = () => resolve(listening.abort());
      setTimeout(end, seconds * 1000);
      for (const type of ["online", "visibilitychange"]) addEventListener(type, end, { signal: listening.signal });
    });
  }

  // Sending twice is safe: the server stores and pays an answer once.
  async function deliver(url, body) {
    let reply;
    for (let seconds = 1; !(reply = await request(url, body)); seconds = Math.min(seconds * 2, LONGEST_RETRY_SECONDS)) {
      showTrouble("offline");
      await pause(seconds);
    }
    if (reply.status === 401 || reply.status === 403) location.assign(bench.dataset.signIn);
    showTrouble(reply.status === 200 ? "" : "failed");
    return reply.status === 200 ? reply.text : null;
  }

  function showTrouble(kind) {
    for (const notice of byId("trouble").children) notice.hidden = notice.dataset.trouble !== kind;
  }

  function setSending(sending) {
    isSending = sending;
    step.setAttribute("aria-busy", sending);
    if (byId("text")) byId("text").readOnly = sending;
  }

  async function send(form, button) {
    const body = new URLSearchParams(new FormData(form));
    if (button?.name) body.set(button.name, button.value);
    const { seconds, pasted } = effort.soFar();
    body.set("active_seconds", seconds.toFixed(1));
    if (form.id === "translation") {
      body.set("pasted_share", (pasted / byId("text").value.length).toFixed(3));
      saveDraft();
    }
    setSending(true);
    const reply = await deliver(form.getAttribute("action") ?? location.pathname, body);
    setSending(false);
    if (reply === null) return;
    if ("contest" in form.dataset) return thankForContest(form, reply);
    step.innerHTML = reply;
    byId("instructions").open = false;
    history.replaceState(null, "", location.pathname);
    addEarnings(Number(byId("feedback").dataset.paid));
    beginStep();
    if (byId("feedback").getBoundingClientRect().top < 0 || step.getBoundingClientRect().top < 0) step.scrollIntoView();
  }

  function thankForContest(form, thanks) {
    form.parentElement.replaceWith(Object.assign(document.createElement("p"), { textContent: thanks }));
    byId("announcer").textContent = thanks;
    byId("miss").focus();
  }

  // A page that nobody is looking at asks for nothing, or it would hold tasks that others could do.
  async function waitForWork(notice) {
    const patience = Number(notice.dataset.patience);
    for (let seconds = patience; notice.isConnected; seconds = Math.min(seconds * 1.2, patience + LONGEST_WAIT_SECONDS)) {
      await pause(seconds);
      const reply = document.hidden ? null : await request(location.pathname);
      if (reply?.status === 401) return location.assign(bench.dataset.signIn);
      if (reply?.status !== 200) continue;
      const task = new DOMParser().parseFromString(reply.text, "text/html").getElementById("task");
      if (notice.isEqualNode(task.querySelector("[data-waiting]"))) continue;
      byId("task").dataset.question = task.dataset.question;
      byId("task").replaceChildren(...task.childNodes);
      if (!byId("task").hidden) beginTask();
      return;
    }
  }

  // Showing a step

  function addEarnings(millionths) {
    if (!millionths) return;
    const earned = byId("earned");
    earned.dataset.millionths = Number(earned.dataset.millionths) + millionths;
    const style = { style: "currency", currency: earned.dataset.currency, maximumFractionDigits: 6 };
    earned.textContent = (earned.dataset.millionths / 1e6).toLocaleString(document.documentElement.lang, style);
  }

  function beginStep() {
    const feedback = byId("feedback");
    drafts.dropFor([feedback.dataset.done]);
    byId("announcer").textContent = step.querySelector("[data-spoken]")?.textContent ?? feedback.dataset.announce;
    // A miss is read before the next task, which a quick key would otherwise answer unseen.
    const proceed = feedback.querySelector("[data-continue]");
    if (proceed) {
      proceed.hidden = false;
      byId("task").hidden = true;
      proceed.addEventListener("click", () => {
        feedback.replaceChildren();
        byId("task").hidden = false;
        beginTask();
      });
    } else {
      beginTask();
    }
    feedback.querySelector("[data-first]")?.focus();
  }

  function beginTask() {
    kinds.follow();
    const form = byId("translation");
    const draft = form && drafts.get(form.dataset.segment);
    if (draft) {
      form.elements.text.value = draft.text;
      if (form.elements.verdict && draft.lease === form.elements.lease.value) form.elements.verdict.value = draft.verdict;
    }
    form?.elements.text.setSelectionRange(form.elements.text.textLength, form.elements.text.textLength);
    effort.start(draft ?? {});
    if (draft) saveDraft();
    drafts.showExcept([form?.elements.lease.value, byId("too-late")?.dataset.lease]);
    // A newcomer reads the instructions first, so the page must not jump past them.
    (step.querySelector("[data-start]") ?? byId("task")).focus({ preventScroll: byId("instructions").open });
    const waiting = step.querySelector("[data-waiting]");
    if (waiting) waitForWork(waiting);
  }

  function saveDraft() {
    const form = byId("translation");
    const { text, lease, verdict } = form.elements;
    if (!text.value) return drafts.drop(form.dataset.segment);
    const source = byId("source").textContent;
    drafts.put(form.dataset.segment, { text: text.value, lease: lease.value, verdict: verdict?.value, source, ...effort.soFar() });
  }

  document.addEventListener("input", (event) => event.target.form?.id === "translation" && saveDraft());
  step.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!isSending) send(event.target, event.submitter);
  });
  // The second half of a double click would answer the next task unread.
  step.addEventListener("click", (event) => event.detail > 1 && event.target.closest("button") && event.preventDefault());

  drafts.dropFor(bench.dataset.ended.split(" "));
  beginStep();
})();
