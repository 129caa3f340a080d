// The one script of every page. It loads the others when they are first needed, as classic
// scripts, since a page opened from disk can neither fetch nor import.
window.Nightreel = (() => {
  const root = document.documentElement.dataset.root;
  const asked = new Map();
  const defined = new Map();

  /** An element. Properties with a dash are attributes, and text children stay text. */
  function element(tag, properties = {}, ...children) {
    const node = document.createElement(tag);
    for (const [name, value] of Object.entries(properties)) {
      if (value === null) continue;
      if (name.includes("-")) node.setAttribute(name, value);
      else node[name] = value;
    }
    node.append(...children.filter(Boolean));
    return node;
  }

  /** What `assets/NAME.js` calls: its value is `make` of the values of the names it needs. */
  function define(name, needs, make) {
    const value = Promise.all(needs.map(load)).then((values) => make(...values));
    defined.set(name, value);
  }

  /** A promise of the value of `assets/NAME.js`. After a failure, the next call tries again. */
  function load(name) {
    if (!asked.has(name)) {
      const script = new Promise((onload, onerror) => {
        const src = `${root}assets/${name}.js`;
        document.head.append(element("script", { src, onload, onerror }));
      });
      const value = script.then(() => defined.get(name));
      value.catch(() => asked.delete(name));
      asked.set(name, value);
    }
    return asked.get(name);
  }

  const onSearch = async ({ target }) => {
    if (target.matches(".search input[name=q]")) (await load("search-box")).attach(target);
  };
  document.addEventListener("focusin", onSearch);
  document.addEventListener("input", onSearch);
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, select, textarea")) return;
    event.preventDefault();
    document.querySelector(".search input").focus();
  });

  return { root, element, define, load };
})();
