// finder.html: filters the whole catalogue, which is in chart order already.
(async () => {
  const form = document.getElementById("finder");
  const found = document.getElementById("found");
  const [heading, list, more] = ["h2", "ol", "button"].map((tag) => found.querySelector(tag));
  const pageLength = Number(found.dataset.pageLength);
  form.hidden = form.elements.length === 1; // nothing to choose by: only its Clear button
  const filters = await Nightreel.load("filters");

  async function show(count) {
    const [catalogue, cards] = await Promise.all(["catalogue", "cards"].map(Nightreel.load));
    const films = catalogue.films.filter(filters.testOf(filters.read(form)));
    const poster = (film) => cards.poster(film, ...cards.weightedRating(film));
    list.replaceChildren(...films.slice(0, count).map(poster));
    heading.textContent = films.length ? cards.counted(films.length, "film") : "No film fits that";
    more.hidden = films.length <= count;
  }

  filters.write(form, new URLSearchParams(location.search));
  filters.watch(form, () => {
    history.replaceState(null, "", `?${filters.read(form)}`);
    show(pageLength);
  });
  more.hidden = list.children.length < pageLength;
  more.addEventListener("click", () => show(list.children.length + pageLength));
  if (location.search) show(pageLength);
})();
