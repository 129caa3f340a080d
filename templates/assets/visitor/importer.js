// Takes the files that a visitor chose, saves what matches, and reports on the rest.
Nightreel.define(
  "visitor/importer",
  ["cards", "visitor/exports", "visitor/matching", "visitor/view"],
  (cards, { read, Refusal }, { match, lastYear }, { button, nameOf, redraw }) => {
    const { element } = Nightreel;
    const QUESTIONS_AT_ONCE = 4;
    const MOST_LISTED = 1000;

    /** That a film was seen says less than a rating of it, and so replaces none. */
    function save(ratings, rows, filmOf) {
      const changes = new Map();
      for (const row of rows) {
        const film = filmOf(row);
        const earlier = changes.get(film) ?? ratings.verdicts.get(film);
        if (row.verdict.stars || !earlier?.stars) changes.set(film, row.verdict);
      }
      ratings.setAll(changes);
    }

    function listOf(heading, rows) {
      const line = (row) => [nameOf(row), row.fault].filter(Boolean).join(": ");
      const lines = rows.slice(0, MOST_LISTED).map(line);
      if (rows.length > MOST_LISTED) lines.push(`and ${rows.length - MOST_LISTED} more`);
      const summary = element("summary", {}, `${heading} (${rows.length.toLocaleString("en")})`);
      const list = element(
        "ul",
        { className: "index" },
        ...lines.map((text) => element("li", {}, text)),
      );
      return rows.length > 0 && element("details", {}, summary, list);
    }

    function question(row, answer) {
      function choice(film) {
        const votes = film.votes && cards.counted(film.votes, "vote").replace(" ", "\xa0");
        const facts = [cards.facts(film), film.minutes && `${film.minutes}\xa0min`, votes];
        const small = element("small", {}, facts.filter(Boolean).join(" · "));
        const words = element("span", {}, element("b", {}, film.title), small);
        return button([cards.thumbnail(film), words], () => answer(row, film), "quiet choice");
      }
      const said = row.verdict.stars ? `★ ${row.verdict.stars}` : row.verdict.status;
      const legend = element("legend", {}, nameOf(row), " ", element("small", {}, said));
      const none = row.films.length > 1 ? "None of these" : "Not this one";
      const skip = button(none, () => answer(row, null), "plain");
      return element("fieldset", {}, legend, ...row.films.map(choice), skip);
    }

    function report(place, ratings, outcomes, total) {
      const [heading, asking, questions, rest] = ["h2", ".asking", ".questions", ".rest"].map(
        (part) => place.querySelector(part),
      );
      function answer(row, film) {
        outcomes.doubtful.splice(outcomes.doubtful.indexOf(row), 1);
        outcomes[film ? "matched" : "missing"].push(row);
        if (film) save(ratings, [row], () => film);
        show();
      }
      function show() {
        const { matched, doubtful, newer, missing, faulty } = outcomes;
        const unrated = matched.filter((row) => !row.verdict.stars).length;
        const count = `${matched.length.toLocaleString("en")} of ${cards.counted(total, "film")}`;
        const aside = unrated > 0 && element("small", {}, `${unrated} without a rating`);
        heading.replaceChildren(`Matched ${count} `, aside || "");
        asking.textContent = doubtful.length
          ? `Which did you mean? ${cards.counted(doubtful.length, "film")} to settle.`
          : "";
        const asked = doubtful.slice(0, QUESTIONS_AT_ONCE).map((row) => question(row, answer));
        redraw(questions, asked, heading);
        const lists = [
          listOf(`Newer than this catalogue, which ends in ${lastYear}`, newer),
          listOf("Not found in this catalogue", missing),
          listOf("Without a rating that can be used", faulty),
        ];
        rest.replaceChildren(...lists.filter(Boolean));
      }
      show();
    }

    return async function importFiles(files, ratings, place) {
      const problems = [];
      let rows = [];
      for (const file of files) {
        try {
          const found = await read(file);
          if (!found.length) throw new Refusal("lists no films.");
          rows = rows.concat(found);
        } catch (error) {
          if (!(error instanceof Refusal)) throw error;
          problems.push(`${file.name} ${error.message}`);
        }
      }
      const outcomes = match(rows);
      const unmatched = [...outcomes.newer, ...outcomes.missing];
      if (unmatched.some(({ title }) => title.includes("\uFFFD")))
        problems.push("Some titles have lost their accents. Save the file as UTF-8 to match them.");
      // This page's own export may hold films that have left the catalogue, and may return.
      const absent = new Set([...unmatched, ...outcomes.doubtful].filter((row) => row.own));

      place.hidden = false;
      place.querySelector(".message").textContent = problems.join(" ");
      report(place, ratings, outcomes, Object.values(outcomes).flat().length);
      if (!rows.length) place.querySelector("h2").textContent = "Nothing was imported";
      place.querySelector("h2").focus();
      save(ratings, [...absent, ...outcomes.matched], (row) =>
        absent.has(row) ? row : row.films[0],
      );
    };
  },
);
