// Only a page with exercises loads this.
import { markSolved } from "./elements.js";
import { setUpOverview } from "./overview.js";
import { setUpProgram } from "./program.js";
import { setUpQuestion } from "./question.js";
import { recall } from "./storage.js";

for (const workspace of document.querySelectorAll(".workspace")) {
  const task = JSON.parse(workspace.dataset.task);
  (task.expected ? setUpQuestion : setUpProgram)(workspace, task);
  markSolved(workspace, recall(task.name).solved);
  // The theme takes letters such as "s" and "n" as shortcuts.
  workspace.addEventListener("keydown", (event) => event.stopPropagation());
}
document.querySelectorAll(".overview").forEach(setUpOverview);
