// Finds the films that an export's rows mean. A wrong match is worse than none, so whatever is
// short of sure becomes a question for the visitor.
Nightreel.define(
  "visitor/matching",
  ["catalogue", "keys", "visitor/identity"],
  ({ films, byId }, { searchKey }, { finderIn }) => {
    // IMDb translates its types of title. One that is neither of these makes a match doubtful.
    const FILM = /^(movie|(feature )?film|filme|película|)$/i;
    const NOT_A_FILM = /[eé]pisod|folge|s[eé]rie|game/i;

    const partsOf = (title) => title.split(/: | [-–] /).map(searchKey);
    const identical = finderIn(films);
    const lastYear = films.reduce((last, { year }) => Math.max(last, year ?? 0), 0);
    const byKey = indexOf(({ keys }) => keys);
    const byPart = indexOf(({ title }) => (/: | [-–] /.test(title) ? partsOf(title) : []));

    function indexOf(keysOf) {
      const index = new Map();
      for (const film of films)
        for (const key of new Set(keysOf(film)))
          index.get(key)?.push(film) ?? index.set(key, [film]);
      return index;
    }

    const isNewer = ({ year }) => lastYear > 0 && year > lastYear;
    const yearsApart = (film, row) => Math.abs(film.year - row.year);
    const literal = (title) => title.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

    /** {films, sure, exact}: the candidates, and whether to take a lone one without asking. */
    function byTitle(row) {
      // A row's IMDb id has been looked for already, so a film that has one is another film.
      const open = (found = []) => found.filter((film) => !(row.imdbId && film.imdbId));
      const key = searchKey(row.title);
      const named = open(byKey.get(key));
      if (!row.year) return { films: named, sure: named[0]?.year === null };
      const sameWords = (film) => literal(film.title) === literal(row.title);

      const exact = named.filter((film) => film.year === row.year);
      if (exact.length) {
        const closest = exact.filter(sameWords);
        return { films: closest.length === 1 ? closest : exact, sure: true, exact: true };
      }
      // "Star Wars" may be "Star Wars: Episode IV - A New Hope", or the other way round.
      const related = [byPart.get(key), ...partsOf(row.title).map((part) => byKey.get(part))];
      const partly = open(related.flat().filter((film) => film?.year === row.year));
      const numbered = open([byId.get(row.id)].filter((film) => film?.year === row.year));
      if (partly.includes(numbered[0])) return { films: numbered, sure: true, exact: true };

      const near = named.filter((film) => !film.year || yearsApart(film, row) <= 1);
      // "The Heat" of one year and "Heat" of the next are two films.
      const articleDiffers =
        near[0]?.keys[0] === key && /^the /i.test(row.title) !== /^the /i.test(near[0].title);
      if (near.length)
        return {
          films: [...new Set([...near, ...partly])],
          sure: !isNewer(row) && !articleDiffers,
        };
      const further = isNewer(row) ? [] : named.filter((film) => yearsApart(film, row) === 2);
      return { films: [...new Set([...partly, ...numbered, ...further])], sure: false };
    }

    function candidatesOf(row) {
      const film = identical(row);
      if (film) return { films: [film], sure: true, exact: true };
      if (NOT_A_FILM.test(row.kind) || !row.title) return { films: [] };
      const found = byTitle(row);
      return { ...found, sure: found.sure && FILM.test(row.kind) };
    }

    /** One row for each film that the rows name: its last rating, if it has one. */
    function distinct(rows) {
      const kept = new Map();
      for (const row of rows) {
        const name = JSON.stringify([row.id, row.imdbId, row.title, row.year]);
        if (row.verdict.stars || !kept.get(name)?.verdict.stars) kept.set(name, row);
      }
      return [...kept.values()];
    }

    /** The rows by outcome. Those `matched` and `doubtful` gain `films`. */
    function match(rows) {
      const usable = distinct(rows.filter((row) => !row.fault));
      const found = usable.map((row) => ({ ...row, ...candidatesOf(row) }));
      const isSettled = (row) => row.sure && row.films.length === 1;
      const claims = Map.groupBy(found.filter(isSettled), (row) => row.films[0]);

      function outcomeOf(row) {
        if (!row.films.length) return isNewer(row) ? "newer" : "missing";
        // Of "Dune" 1984 and "Dune" 2021, at most one is the catalogue's undated "Dune".
        const contested = !row.exact && claims.get(row.films[0])?.length > 1;
        return isSettled(row) && !contested ? "matched" : "doubtful";
      }

      const none = { matched: [], doubtful: [], newer: [], missing: [] };
      const faulty = rows.filter((row) => row.fault);
      return { ...none, ...Object.groupBy(found, outcomeOf), faulty };
    }

    return { match, lastYear };
  },
);
