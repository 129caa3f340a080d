// Reads an export from Letterboxd, IMDb, movielens.org or this page into rows:
//   id, imdbId, title, year, kind (IMDb's type of title), date, verdict,
//   address (the film's on Letterboxd), own (whether this page wrote the file).
// A row that says nothing usable has a `fault` in place of a verdict.
Nightreel.define(
  "visitor/exports",
  ["visitor/storage", "visitor/vendor/papaparse-5.7.2", "visitor/vendor/fflate-0.8.4"],
  ({ VERSION, STATUSES }) => {
    const MOST_BYTES = 20_000_000;
    const MOST_ROWS = 50_000;
    // Each column's headers, as letters alone.
    const HEADERS = {
      id: ["movieid"],
      imdbId: ["const", "imdbid"],
      title: ["originaltitle", "name", "title"],
      year: ["year"],
      kind: ["titletype"],
      date: ["watcheddate", "date", "daterated"],
      outOfFive: ["rating"],
      outOfTen: ["yourrating", "yourated", "rating10"],
      letterboxd: ["letterboxduri"],
      diary: ["rewatch"],
      status: ["status"],
      version: ["nightreelformat"],
    };
    // At the top of a zip, or in the one folder that zipping it again adds.
    const WANTED = /^(?!deleted\/|orphaned\/|lists\/)([^/]+\/)?(ratings|watched)\.csv$/i;

    class Refusal extends Error {}

    function columnsOf(cells) {
      const names = cells.map((cell) => cell.toLowerCase().replace(/[^a-z0-9]/g, ""));
      const place = (headers) => headers.map((name) => names.indexOf(name)).find((n) => n >= 0);
      const found = Object.entries(HEADERS).map(([role, headers]) => [role, place(headers)]);
      return new Map(found.filter(([, column]) => column !== undefined));
    }

    function isHeader(cells) {
      const columns = columnsOf(cells);
      const any = (...roles) => roles.some((role) => columns.has(role));
      return any("title", "imdbId") && any("outOfFive", "outOfTen", "letterboxd");
    }

    const numberIn = (text = "") => Number(text.normalize("NFKC").replace(",", "."));

    function verdictOf({ outOfFive, outOfTen, letterboxd, status }) {
      const [text, top] = outOfFive || outOfTen === undefined ? [outOfFive, 5] : [outOfTen, 10];
      if (text) {
        const stars = (numberIn(text) * 5) / top;
        if (stars >= 0.5 && stars <= 5) return { verdict: { status: "rated", stars } };
        return { fault: `“${text}” is not a rating from ${top / 10} to ${top}` };
      }
      if (status !== "rated" && STATUSES.includes(status)) return { verdict: { status } };
      // Letterboxd lists what was watched. In IMDb's lists, an unrated film may not have been.
      return letterboxd === undefined ? { fault: "no rating" } : { verdict: { status: "seen" } };
    }

    function rowOf(cells) {
      const own = cells.version !== undefined;
      if (own && Number(cells.version) > VERSION)
        throw new Refusal("was written by a newer version of this site. Import it there.");
      const plain = (text = "") => (own ? text.replace(/^'(?=\s*[=+\-@'])/, "") : text);
      // movielens.org has no column of years.
      const dated = cells.year === undefined && cells.title?.match(/^(.+?)\s*\((\d{4})\)$/);
      const [title, year] = dated ? dated.slice(1) : [cells.title, cells.year];
      const imdb = cells.imdbId?.match(/^(?:tt)?0*(\d+)(?:[.,]0+)?$/i)?.[1];
      return {
        id: plain(cells.id),
        imdbId: imdb ? `tt${imdb.padStart(7, "0")}` : null,
        title: plain(title),
        year: numberIn(year?.replace(/(?<=^\d)\D(?=\d{3})/, "")) || null, // a spreadsheet's "1,999" too
        kind: cells.kind ?? "",
        date: /^\d{4}-\d\d-\d\d/.test(cells.date) ? cells.date : "",
        address: (cells.diary === undefined && cells.letterboxd) || "", // a diary's is of an entry
        own,
        ...verdictOf(cells),
      };
    }

    /** The first lines may be a title, so the separator is the one that reveals a header. */
    function tableIn(text) {
      for (const delimiter of [",", ";", "\t", "|"]) {
        const options = { delimiter, skipEmptyLines: "greedy" };
        const header = Papa.parse(text, { ...options, preview: 50 }).data.findIndex(isHeader);
        if (header < 0) continue;
        const { data, errors } = Papa.parse(text, { ...options, preview: MOST_ROWS + 100 });
        if (errors.some(({ code }) => code === "MissingQuotes"))
          throw new Refusal("has a quotation mark that is never closed. Download it again.");
        return data.slice(header);
      }
      throw new Refusal(
        "has no header that names a title and a rating. Choose a zip or CSV file as Letterboxd, IMDb or movielens.org exports it.",
      );
    }

    async function rowsIn(blob) {
      // Unlike `blob.text()`, a FileReader heeds the mark that begins a file in UTF-16.
      const reader = new FileReader();
      await new Promise((onloadend) => Object.assign(reader, { onloadend }).readAsText(blob));
      if (reader.error) throw new Refusal("cannot be read. If it is a folder, choose its files.");
      const [header, ...lines] = tableIn(reader.result.replace(/\r\n?/g, "\n"));
      if (lines.length > MOST_ROWS)
        throw new Refusal(`has over ${MOST_ROWS.toLocaleString("en")} rows.`);
      const columns = [...columnsOf(header)];
      const cellsOf = (line) => columns.map(([role, n]) => [role, line[n]?.trim() ?? ""]);
      const table = lines.map((line) => Object.fromEntries(cellsOf(line)));
      // Its low ratings would pass for stars, and be read as twice what they are.
      if (table.filter(({ outOfFive }) => numberIn(outOfFive) > 5).length > table.length / 3)
        throw new Refusal("has ratings above 5. If they are out of 10, name the column Rating10.");
      const rows = table.map(rowOf);
      // Oldest first, so that the last word on a film that a diary repeats is the latest.
      return rows.sort((a, b) => (a.date > b.date) - (a.date < b.date));
    }

    function unzipped(bytes) {
      let size = 0;
      const filter = ({ name, originalSize }) => {
        if (WANTED.test(name)) size += originalSize;
        return WANTED.test(name) && size <= MOST_BYTES;
      };
      let files;
      try {
        files = fflate.unzipSync(bytes, { filter });
      } catch {
        throw new Refusal("is a damaged or unfinished zip. Download it again.");
      }
      if (size > MOST_BYTES) throw new Refusal(`unzips to over ${MOST_BYTES / 1e6} MB.`);
      const byDepth = Map.groupBy(Object.keys(files).sort(), (name) => name.includes("/"));
      const names = byDepth.get(false) ?? byDepth.get(true);
      if (!names) throw new Refusal("holds neither ratings.csv nor watched.csv.");
      return names.map((name) => new Blob([files[name]]));
    }

    /** A promise of a File's rows. A Refusal's message goes on from the file's name. */
    async function read(file) {
      if (file.size > MOST_BYTES) throw new Refusal(`is over ${MOST_BYTES / 1e6} MB.`);
      // Only its name tells a watchlist from watched.csv.
      if (/^watchlist.*\.csv$/i.test(file.name))
        throw new Refusal("lists films that you have yet to see, so it was left out.");
      if (!/\.zip$/i.test(file.name)) return rowsIn(file);
      const parts = unzipped(new Uint8Array(await file.arrayBuffer()));
      return (await Promise.all(parts.map(rowsIn))).flat();
    }

    return { read, Refusal };
  },
);
