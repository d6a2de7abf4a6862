// Shows the Feedback of site/exercises/judging.py.
import { element, SITE } from "./elements.js";

const CHAPTERS = new URL("spec/", SITE);

function link([words, place]) {
  return element("a", { href: new URL(place.replace(".md", ".html"), CHAPTERS) }, words);
}

function failure({ level, headline, rule, evidence, cause, links }, index) {
  return element(
    "details",
    { className: `finding ${level}`, open: index === 0 },
    element("summary", {}, headline),
    element("p", {}, rule),
    element("pre", {}, evidence),
    cause && element("p", { className: "cause" }, element("strong", {}, "Likely cause: "), cause),
    element("p", { className: "links" }, ...Object.entries(links).map(link)),
  );
}

function target({ verdict, title, remarks, failures }) {
  const badge = element("span", { className: `verdict ${verdict}` }, verdict === "none" ? "no verdict" : verdict);
  return element(
    "div",
    { className: "target" },
    title && element("p", {}, `${title}: `, badge),
    remarks.length > 0 && element("pre", {}, remarks.join("\n")),
    ...failures.map(failure),
  );
}

export function shown({ targets, printed }) {
  const output = [element("summary", {}, "The start of what your code printed"), element("pre", {}, printed)];
  return [...targets.map(target), ...(printed ? [element("details", { className: "printed" }, ...output)] : [])];
}
