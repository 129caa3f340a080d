// A visitor's entries in localStorage: {version, id, title, year, imdbId, status, stars, at}.
//
// Each has a key of its own that is written once. So no tab can overwrite another's, and an entry
// that is damaged or from a later release is simply left alone.
Nightreel.define("visitor/storage", [], () => {
  const VERSION = 1;
  const STATUSES = ["rated", "seen", "not interested"];
  // Sites on one host share its storage. A path holds no space, so none begins another's prefix.
  const PREFIX = `nightreel ${new URL(Nightreel.root || ".", location.href).pathname} `;
  const tab = Math.random().toString(36).slice(2, 8);
  const unsaved = new Map();
  let written = 0;
  let parsed = new Map(); // by key, so that a long history is not parsed for each new list
  let blocked = false;

  /** Browsers refuse storage by throwing, or by having none. */
  function attempt(action) {
    try {
      return action();
    } catch {
      blocked = true;
    }
  }

  const storedKeys = () =>
    attempt(() => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))) ?? [];

  function parse(key) {
    try {
      const entry = JSON.parse(localStorage.getItem(key));
      const texts = [entry.id, entry.title].every((value) => typeof value === "string");
      const stars = entry.status !== "rated" || (entry.stars >= 0.5 && entry.stars <= 5);
      const sound = texts && stars && STATUSES.includes(entry.status) && Number.isFinite(entry.at);
      return sound && entry.version === VERSION ? { ...entry, key } : null;
    } catch {
      return null;
    }
  }

  /** The entries, oldest first, and what the visitor should know about their keeping. */
  function read() {
    parsed = new Map(storedKeys().map((key) => [key, parsed.get(key) ?? parse(key)]));
    const sound = [...parsed.values()].filter(Boolean);
    const entries = [...sound, ...unsaved.values()];
    entries.sort((a, b) => a.at - b.at || (a.key < b.key ? -1 : 1));
    return { entries, blocked, unreadable: parsed.size - sound.length };
  }

  /** Whether the entry could be stored. One that could not lasts until the page is closed. */
  function add(fields) {
    const entry = { version: VERSION, ...fields, at: Date.now() };
    const key = `${PREFIX}${entry.at.toString(36)}${tab}${(++written).toString(36).padStart(4, 0)}`;
    const stored = attempt(() => localStorage.setItem(key, JSON.stringify(entry)) ?? true);
    if (!stored) unsaved.set(key, { ...entry, key });
    return stored;
  }

  function remove(key) {
    if (!unsaved.delete(key)) attempt(() => localStorage.removeItem(key));
  }

  function erase() {
    blocked = false; // it may only have been full
    for (const key of [...storedKeys(), ...unsaved.keys()]) remove(key);
  }

  /** Call `changed` after another page has changed the entries, once for a whole import. */
  function watch(changed) {
    let timer;
    addEventListener("storage", ({ key }) => {
      if (key !== null && !key.startsWith(PREFIX)) return;
      clearTimeout(timer);
      timer = setTimeout(changed, 30);
    });
    // A page that the Back button restores has heard of nothing since it was left.
    addEventListener("pageshow", ({ persisted }) => persisted && changed());
  }

  return { VERSION, STATUSES, read, add, remove, erase, watch };
});
