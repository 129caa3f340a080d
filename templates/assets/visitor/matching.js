// Finds the films that an export's rows mean. A wrong match is worse than none, so whatever is
// short of sure becomes a question for the visitor.
Nightreel.define(
  "visitor/matching",
  ["catalogue", "keys", "visitor/identity"],
  ({ films, byId, lastYear }, { searchKey }, { finderIn }) => {
    // IMDb translates its types of title. One that is neither of these makes a match doubtful.
    const FILM = /^(movie|(feature )?film|filme|película|)$/i;
    const NOT_A_FILM = /[eé]pisod|folge|s[eé]rie|game/i;
    const SUBTITLE = /: | [-–] /;

    const partsOf = (title) => (SUBTITLE.test(title) ? title.split(SUBTITLE).map(searchKey) : []);
    const identical = finderIn(films);
    const byImdb = Map.groupBy(films, ({ imdbId }) => imdbId);
    const byKey = indexOf(({ keys }) => keys);
    const byPart = indexOf(({ title }) => partsOf(title));

    function indexOf(keysOf) {
      const index = new Map();
      for (const film of films) {
        for (const key of new Set(keysOf(film))) {
          if (!index.has(key)) index.set(key, []);
          index.get(key).push(film);
        }
      }
      return index;
    }

    const isNewer = ({ year }) => lastYear !== null && year > lastYear;
    const yearsApart = (film, row) => Math.abs(film.year - row.year);
    const letters = ({ title }) => title.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
    const hasArticle = ({ title }) => /^(the|an?) |, (the|an?)$/i.test(title);

    // Candidates come with how well they fit. A lone one that is "exact" is taken, and one that
    // is "close" unless another row wants it too.
    const exact = (found) => ({ films: found, fit: "exact" });
    const unsure = (found) => ({ films: [...new Set(found)], fit: "unsure" });

    function byTitle(row) {
      // A row's IMDb id has been looked for already, so a film that has one is another film.
      const open = (found = []) => found.filter((film) => film && !(row.imdbId && film.imdbId));
      const ofYear = (found) => open(found).filter((film) => film.year === row.year);
      const key = searchKey(row.title);
      const named = open(byKey.get(key));
      if (!row.year) return { films: named, fit: named[0]?.year ? "unsure" : "close" };

      const same = ofYear(named);
      const literal = same.filter((film) => letters(film) === letters(row));
      if (same.length) return exact(literal.length === 1 ? literal : same);

      // "Star Wars" may be "Star Wars: Episode IV - A New Hope", or the other way round.
      const partly = ofYear(
        [byPart.get(key), ...partsOf(row.title).map((part) => byKey.get(part))].flat(),
      );
      const numbered = ofYear([byId.get(row.id)]);
      if (partly.includes(numbered[0])) return exact(numbered);

      const near = named.filter((film) => !film.year || yearsApart(film, row) <= 1);
      if (near.length === 1 && !partly.length && !isNewer(row)) {
        // "The Heat" of one year and "Heat" of the next are two films.
        const [film] = near;
        if (film.keys[0] !== key || hasArticle(film) === hasArticle(row))
          return { films: near, fit: "close" };
      }
      const further = named.filter((film) => !isNewer(row) && yearsApart(film, row) === 2);
      return unsure([...near, ...partly, ...numbered, ...further]);
    }

    function candidatesOf(row, fromThisSite) {
      const film = identical(row);
      if (film) return exact([film]);
      if (row.imdbId && byImdb.has(row.imdbId)) return exact(byImdb.get(row.imdbId));
      if (NOT_A_FILM.test(row.kind) || !row.title) return unsure([]);
      const found = byTitle(row);
      // A film of this site that its id no longer finds has left, and this is its namesake.
      const doubt = !FILM.test(row.kind) || row.hasNamesake || (row.own && fromThisSite);
      return doubt ? unsure(found.films) : found;
    }

    /** One row for each film that the rows name: its last rating, if it has one. */
    function distinct(rows) {
      const last = (some) => some.findLast(({ verdict }) => verdict.stars) ?? some.at(-1);
      const nameOf = (row) => JSON.stringify([row.id, row.imdbId, row.title, row.year]);
      return [...Map.groupBy(rows, nameOf).values()].flatMap((named) => {
        // Letterboxd knows many films that share a title and a year, such as a short and a feature.
        const byAddress = Map.groupBy(named, ({ address }) => address);
        byAddress.delete("");
        if (byAddress.size <= 1) return [last(named)];
        return [...byAddress.values()].map((some) => ({ ...last(some), hasNamesake: true }));
      });
    }

    /** The rows by outcome. All but the faulty gain `films`, their candidates. */
    function match(rows) {
      const usable = distinct(rows.filter((row) => !row.fault));
      const fromThisSite = usable.some((row) => row.own && identical(row)?.id === row.id);
      const found = usable.map((row) => ({ ...row, ...candidatesOf(row, fromThisSite) }));
      const isLone = (row) => row.fit !== "unsure" && row.films.length === 1;
      const claims = Map.groupBy(found.filter(isLone), (row) => row.films[0]);

      function outcomeOf(row) {
        if (!row.films.length) return isNewer(row) ? "newer" : "missing";
        // Of "Dune" 1984 and "Dune" 2021, at most one is the catalogue's undated "Dune".
        const contested = row.fit === "close" && claims.get(row.films[0])?.length > 1;
        return isLone(row) && !contested ? "matched" : "doubtful";
      }

      const none = { matched: [], doubtful: [], newer: [], missing: [] };
      const faulty = rows.filter((row) => row.fault);
      return { ...none, ...Object.groupBy(found, outcomeOf), faulty };
    }

    return { match, lastYear };
  },
);
