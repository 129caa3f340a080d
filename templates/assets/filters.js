// The form of templates/filters.html: genres in or out, years, running time and tier.
Nightreel.define("filters", [], () => {
  const NEXT_CHOICE = { "": "genre", genre: "without", without: "" };
  const SPOKEN = { "": "", genre: ", required", without: ", ruled out" };

  const chipsOf = (form) => [...form.querySelectorAll("[data-choice]")];

  function choose(chip, choice) {
    chip.dataset.choice = choice;
    chip.ariaLabel = chip.value + SPOKEN[choice];
  }

  /** The form's choices, as an address holds them. */
  function read(form) {
    const genres = chipsOf(form).map((chip) => [chip.dataset.choice, chip.value]);
    return new URLSearchParams([...genres, ...new FormData(form)].filter(([a, b]) => a && b));
  }

  function write(form, choices) {
    for (const chip of chipsOf(form)) {
      const named = (genre) => genre.toLowerCase() === chip.value.toLowerCase();
      choose(chip, ["genre", "without"].find((name) => choices.getAll(name).some(named)) ?? "");
    }
    for (const field of form.querySelectorAll("[name]"))
      field.value = choices.get(field.name) ?? "";
  }

  /** Call `changed` after each change to the form. */
  function watch(form, changed) {
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("input", changed);
    form.addEventListener("reset", (event) => {
      event.preventDefault();
      write(form, new URLSearchParams());
      changed();
    });
    for (const chip of chipsOf(form)) {
      chip.addEventListener("click", () => {
        choose(chip, NEXT_CHOICE[chip.dataset.choice]);
        changed();
      });
    }
  }

  /** A test of whether a film fits the choices. An unknown year or length fits no range. */
  function testOf(choices) {
    const within = (from, to) => {
      const [low, high] = [choices.get(from), choices.get(to)];
      if (low === null && high === null) return () => true;
      return (value) => value !== null && value >= +(low ?? 0) && value <= +(high ?? Infinity);
    };
    const [years, minutes] = [within("from_year", "to_year"), within("min_minutes", "max_minutes")];
    const [wanted, unwanted] = [choices.getAll("genre"), choices.getAll("without")];
    const tier = choices.get("tier");
    return (film) =>
      wanted.every((genre) => film.genres.includes(genre)) &&
      !unwanted.some((genre) => film.genres.includes(genre)) &&
      years(film.year) &&
      minutes(film.minutes) &&
      (!tier || film.tier === tier);
  }

  return { read, write, watch, testOf };
});
