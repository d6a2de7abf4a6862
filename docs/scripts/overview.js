// The list of all exercises: which are solved, and the reader's work as a whole.
import { button, download, element } from "./elements.js";
import { forget, recall } from "./storage.js";

export function setUpOverview(overview) {
  const links = new Map([...overview.querySelectorAll("li a")].map((link) => [link.hash.slice(1), link]));
  const status = element("p", { role: "status" });

  function refresh() {
    const solved = [...links.keys()].filter((name) => recall(name).solved);
    links.forEach((link, name) => link.classList.toggle("solved", solved.includes(name)));
    status.textContent = `You have solved ${solved.length} of ${links.size}.`;
  }

  function save() {
    const work = [...links.keys()].map((name) => [name, recall(name)]).filter(([, { text, solved }]) => text || solved);
    download("mlconform-work.json", JSON.stringify(Object.fromEntries(work), null, 2));
  }

  function reset() {
    if (!confirm("Forget your code, your answers and your progress in every exercise?")) return;
    links.forEach((_, name) => forget(name));
    refresh();
  }

  overview.prepend(status, element("div", { className: "buttons" }, button("Download my work", save), button("Reset all", reset)));
  addEventListener("pageshow", refresh);
  refresh();
}
