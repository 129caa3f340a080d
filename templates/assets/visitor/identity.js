// Which film something remembered is about. An id is not enough, since an owner may renumber the
// catalogue, or give a departed film's id to another.
Nightreel.define("visitor/identity", ["keys"], ({ searchKey }) => {
  const identityOf = ({ id, title, year, imdbId }) => ({ id, title, year, imdbId });

  const sameTitle = (a, b) => a.title === b.title || searchKey(a.title) === searchKey(b.title);
  const closeYears = (a, b) => !a.year || !b.year || Math.abs(a.year - b.year) <= 1;

  /** A function from an identity to the one among `films` that it means, if there is one. */
  function finderIn(films) {
    const byId = Map.groupBy(films, ({ id }) => id);
    const byImdb = Map.groupBy(films, ({ imdbId }) => imdbId);
    let byTitle;

    // Where members type titles, a film's id is its commonest spelling, and that can change.
    function respelled(wanted) {
      const key = searchKey(wanted.title);
      if (!searchKey(wanted.id).startsWith(key)) return undefined;
      byTitle ??= Map.groupBy(films, ({ title }) => searchKey(title));
      const alike = (byTitle.get(key) ?? []).filter(
        ({ year }) => !wanted.year || year === wanted.year,
      );
      return alike.length === 1 ? alike[0] : undefined;
    }

    return (wanted) => {
      const sameImdb = (wanted.imdbId && byImdb.get(wanted.imdbId)) || [];
      const fits = (film) =>
        sameImdb.includes(film) || (sameTitle(film, wanted) && closeYears(film, wanted));
      const found = byId.get(wanted.id)?.find(fits) ?? sameImdb.find((f) => sameTitle(f, wanted));
      return found ?? respelled(wanted);
    };
  }

  return { identityOf, finderIn };
});
