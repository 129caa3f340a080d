// What the parts of you.html share.
Nightreel.define("visitor/view", [], () => {
  const CONTROLS = "button, .stars";

  function button(content, onclick, className, ariaLabel = null) {
    const properties = { type: "button", className, onclick, ariaLabel };
    return Nightreel.element("button", properties, ...[content].flat());
  }

  const nameOf = ({ title, year, imdbId }) =>
    `${title || imdbId || "No title"}${year ? ` (${year})` : ""}`;

  /** Replace a list's items. The focus stays in the same place, or else goes to `fallback`. */
  function redraw(list, items, fallback) {
    const place = [...list.querySelectorAll(CONTROLS)].indexOf(document.activeElement);
    list.replaceChildren(...items);
    if (place >= 0)
      (list.querySelectorAll(CONTROLS)[place] ?? fallback).focus({ preventScroll: true });
  }

  return { button, nameOf, redraw };
});
