// A film's page: the visitor's own rating of it.
(async () => {
  const { element, load, root } = Nightreel;
  const place = document.querySelector("[data-rate-film]");
  const href = `${root}assets/visitor/stars.css`;
  const styled = new Promise((onload) => {
    document.head.append(element("link", { rel: "stylesheet", href, onload }));
  });
  const [{ Ratings }, stars] = await Promise.all([
    load("visitor/ratings"),
    load("visitor/stars"),
    styled,
  ]);

  const { rateFilm: id, title, year, imdb } = place.dataset;
  const film = { id, title, year: Number(year) || null, imdbId: imdb || null };
  const ratings = new Ratings([film]);
  const label = element("p");
  const link = element("a", { href: `${root}you.html` }, "See your list");
  const warning = element("p", { role: "status" });
  place.append(label, stars.control(film, ratings), link, warning);

  function show() {
    const given = ratings.verdicts.get(film)?.stars;
    label.textContent = given ? `You gave it ${given} of 5` : "Seen it? Rate it";
    link.hidden = !given;
    warning.textContent = ratings.warning;
    stars.refresh();
  }
  ratings.addEventListener("change", show);
  show();
})();
