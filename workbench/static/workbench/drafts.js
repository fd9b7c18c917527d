// What a translator has typed, kept in this browser until the server has it. A draft belongs to a segment, not to a
// lease, so it comes back when the same sentence is offered again.
const drafts = (() => {
  const KEPT_FOR_MS = 30 * 24 * 3600 * 1000;
  const prefix = document.getElementById("bench").dataset.drafts;
  const saved = new Map();

  // Storage may be full or switched off. Drafts then last as long as the page.
  function withStorage(use) {
    try {
      use(localStorage);
    } catch {}
  }

  function put(segment, draft) {
    saved.set(segment, { ...draft, savedAt: Date.now() });
    withStorage((storage) => storage.setItem(prefix + segment, JSON.stringify(saved.get(segment))));
  }

  function drop(segment) {
    saved.delete(segment);
    withStorage((storage) => storage.removeItem(prefix + segment));
  }

  function dropFor(leases) {
    for (const [segment, draft] of saved) if (leases.includes(draft.lease)) drop(segment);
  }

  // Lists the drafts that are not on screen already. One is left behind when its lease has run out.
  function showExcept(leases) {
    const notices = [...saved].filter(([, draft]) => !leases.includes(draft.lease)).map(([segment, draft]) => {
      const notice = document.getElementById("unsent-draft").content.firstElementChild.cloneNode(true);
      const [source, text] = notice.querySelectorAll(".sentence");
      source.textContent = draft.source;
      text.textContent = draft.text;
      notice.querySelector("a").href = `?lease=${draft.lease}`;
      notice.querySelector("button").addEventListener("click", () => {
        drop(segment);
        notice.remove();
      });
      return notice;
    });
    document.getElementById("unsent").replaceChildren(...notices);
  }

  withStorage((storage) => {
    for (const key of Object.keys(storage).filter((key) => key.startsWith(prefix))) {
      const segment = key.slice(prefix.length);
      saved.set(segment, JSON.parse(storage.getItem(key)));
      if (Date.now() - saved.get(segment).savedAt > KEPT_FOR_MS) drop(segment);
    }
  });

  return { get: (segment) => saved.get(segment), put, drop, dropFor, showExcept };
})();
