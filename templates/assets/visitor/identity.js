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
    return (wanted) => {
      const sameImdb = (wanted.imdbId && byImdb.get(wanted.imdbId)) || [];
      const fits = (film) =>
        sameImdb.includes(film) || (sameTitle(film, wanted) && closeYears(film, wanted));
      return byId.get(wanted.id)?.find(fits) ?? sameImdb.find((film) => sameTitle(film, wanted));
    };
  }

  return { identityOf, finderIn };
});
