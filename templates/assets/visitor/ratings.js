// What a visitor has said of a page's films. A verdict is {status, stars}.
Nightreel.define(
  "visitor/ratings",
  ["visitor/storage", "visitor/identity"],
  (storage, identity) => {
    const rated = (stars) => (stars ? { status: "rated", stars } : null);

    class Ratings extends EventTarget {
      verdicts = new Map(); // by film, oldest first
      absent = []; // entries for other films, which are kept in case those return
      warning = "";
      #keys = new Map(); // of each film's entries: more than one if two tabs rated it at once
      #find;

      constructor(films) {
        super();
        this.#find = identity.finderIn(films);
        storage.watch(() => this.#read());
        this.#read();
      }

      /** A verdict of null forgets the film. */
      set(film, verdict) {
        this.setAll([[film, verdict]]);
      }

      setAll(changes) {
        for (const [film, verdict] of changes) {
          const { status, stars = null } = verdict ?? {};
          // In a full storage, yesterday's rating is better than none.
          if (verdict && !storage.add({ ...identity.identityOf(film), status, stars })) continue;
          for (const key of this.#keys.get(film) ?? []) storage.remove(key);
        }
        this.#read();
      }

      erase() {
        storage.erase();
        this.#read();
      }

      #read() {
        const { entries, blocked, unreadable } = storage.read();
        const absent = new Map();
        this.verdicts = new Map();
        this.#keys = new Map();
        for (const entry of entries) {
          const film = this.#find(entry);
          if (film) {
            this.verdicts.set(film, entry);
            this.#keys.set(film, [...(this.#keys.get(film) ?? []), entry.key]);
          } else absent.set(JSON.stringify(identity.identityOf(entry)), entry);
        }
        this.absent = [...absent.values()];
        this.warning = warningOf(blocked, unreadable);
        this.dispatchEvent(new Event("change"));
      }
    }

    function warningOf(blocked, unreadable) {
      if (blocked)
        return "This browser’s storage is blocked or full, so the page cannot remember new ratings.";
      if (!unreadable) return "";
      return `Saved ratings that are damaged, or from a newer version of this site: ${unreadable}. They are left as they are, and not used.`;
    }

    return { Ratings, rated };
  },
);
