// The films that are offered for rating: a few well-known ones at a time, and any searched for.
Nightreel.define(
  "visitor/deck",
  ["catalogue", "cards", "visitor/stars"],
  ({ byId }, cards, stars) =>
    (ratings) => {
      const { element, load } = Nightreel;
      const HAND = 6;
      const deck = document.getElementById("deck");
      const others = document.getElementById("others");
      const search = document.getElementById("rate-search");
      const starters = JSON.parse(deck.dataset.starters).map((id) => byId.get(id));
      let hand = [];

      function show(films) {
        hand = films;
        const card = (film) => element("li", {}, cards.cover(film), stars.control(film, ratings));
        deck.replaceChildren(...hand.map(card));
      }

      /** The next few unrated starters, which then go to the bottom of the pack. */
      function deal() {
        const unrated = starters.filter((film) => !ratings.verdicts.has(film));
        show((unrated.length ? unrated : starters).slice(0, HAND));
        starters.push(...starters.splice(0, starters.indexOf(hand.at(-1)) + 1));
      }

      function offer(film) {
        search.value = "";
        show([film, ...hand.filter((other) => other !== film)].slice(0, HAND));
        deck.firstChild.className = "sought";
        deck.querySelector(".stars").focus();
      }

      const attach = async () => (await load("search-box")).attach(search, offer);
      search.addEventListener("focus", attach);
      if (document.activeElement === search) attach();
      others.addEventListener("click", deal);
      others.hidden = starters.length <= HAND;
      deal();
    },
);
