// The theme's search ranks whole pages by their words. This puts above them the entries that have the typed name.
(() => {
  const SITE = new URL("../", document.currentScript.src);
  const MOST = 5;
  const input = document.querySelector(".md-search__input");
  const pages = document.querySelector(".md-search-result__list");
  // Zensical has a search of its own.
  if (!input || !pages) return;
  const make = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };
  const list = make("ol", { className: "md-search-result__list entries" });
  pages.before(list);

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

  function row([names, kind, summary, place], rank) {
    const article = make("article", { className: "md-search-result__article md-typeset" }, make("h2", {}, names[0], make("small", {}, kind)), make("p", {}, summary));
    // Enter follows the link with the highest score.
    article.dataset.mdScore = Number.MAX_SAFE_INTEGER - rank;
    const link = make("a", { className: "md-search-result__link", href: new URL(place, SITE), tabIndex: -1 }, article);
    return make("li", { className: "md-search-result__item" }, link);
  }

  function show() {
    const typed = input.value.trim().normalize();
    const near = (window.ENTRIES ?? []).map((entry) => [distance(entry[0], typed), entry]).filter(([away]) => away >= 0);
    list.replaceChildren(...near.sort(([a], [b]) => a - b).slice(0, MOST).map(([, entry], rank) => row(entry, rank)));
  }

  const load = () => document.body.append(make("script", { src: new URL("assets/vendor/entries.js", SITE), onload: show }));
  input.addEventListener("focus", load, { once: true });
  input.addEventListener("input", show);
  input.form.addEventListener("reset", () => list.replaceChildren());
})();
