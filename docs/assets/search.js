// A theme's search ranks whole pages by their words. This puts above them the entries that have the typed name.
// It serves Material's search box and Zensical's, which is made on demand, in a shadow root.
(() => {
  const SITE = new URL("../", document.currentScript.src);
  const MOST = 5;
  const FIELD = ".md-search__input, input[name=search][role=combobox]";
  const PAGES = ".md-search-result__list, [role=listbox]";
  const make = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };
  const list = make("ol", { className: "entries", ariaLabel: "Entries of this name" });
  let field;

  // Case, separators and American spelling make no difference.
  const loosely = (text) => text.toLowerCase().replace(/[\s_-]/g, "").replace(/([iy])z/g, "$1s").replace(/our/g, "or");

  // A name is preferred to an alias, and the whole of either to its start.
  function distance(names, typed) {
    const [title, ...aliases] = names;
    const [loose, all] = [loosely(typed), names.map(loosely)];
    const starts = loose.length > 3 && !title.includes(".") === !typed.includes(".");
    const tests = [title === typed, aliases.includes(typed), all[0] === loose, all.includes(loose), starts && all[0].startsWith(loose)];
    return tests.indexOf(true);
  }

  function row([names, kind, summary, place]) {
    const words = [make("strong", {}, names[0]), make("small", {}, kind), make("span", {}, summary)];
    return make("li", {}, make("a", { href: new URL(place, SITE) }, ...words));
  }

  function show() {
    const typed = field.value.trim().normalize();
    const near = (window.ENTRIES ?? []).map((entry) => [distance(entry[0], typed), entry]).filter(([away]) => away >= 0);
    list.replaceChildren(...near.sort(([a], [b]) => a - b).slice(0, MOST).map(([, entry]) => row(entry)));
    field.getRootNode().querySelector(PAGES)?.before(list);
    // Until the reader picks a result with the arrow keys, Enter follows the first entry.
    list.classList.add("leading");
  }

  function load(root) {
    (root.head ?? root).append(make("link", { rel: "stylesheet", href: new URL("assets/search.css", SITE) }));
    document.body.append(make("script", { src: new URL("assets/vendor/entries.js", SITE), onload: show }));
  }

  function listen(type, handle) {
    const inField = (event) => {
      const [target] = event.composedPath();
      if (!target.matches?.(FIELD)) return;
      if (!field) load(target.getRootNode());
      field = target;
      handle(event);
    };
    addEventListener(type, inField, { capture: true });
  }

  listen("focus", show);
  listen("input", show);
  listen("keydown", (event) => {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") list.classList.remove("leading");
    const first = list.querySelector(".leading a");
    if (event.key !== "Enter" || event.isComposing || !first) return;
    event.preventDefault();
    event.stopPropagation();
    first.click();
  });
  addEventListener("reset", () => list.replaceChildren());
  // An entry may be on this very page, and Zensical's dialog would stay over it.
  list.addEventListener("click", () => list.closest("dialog")?.dispatchEvent(new Event("cancel")));
})();
