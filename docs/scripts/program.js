// Turns a block of code into an editor with buttons. Without an operation, the task is a scan.
import { makeEditor } from "./editor.js";
import { button, download, element, markSolved, say } from "./elements.js";
import { shown } from "./feedback.js";
import { judge, stop } from "./python.js";
import { forget, keep, recall } from "./storage.js";

const KEYS = "Ctrl+Enter or ⌘+Enter runs it. Tab indents; to leave the editor, press Esc and then Tab.";

export function setUpProgram(workspace, task) {
  const starter = workspace.querySelector("pre > code").textContent;
  const verb = task.operation ? "Check" : "Scan";
  const editor = makeEditor({
    text: recall(task.name).text ?? starter,
    label: `Your Python code. ${KEYS}`,
    onChange: (text) => keep(task.name, { text }),
    onRun: () => running || run(),
  });
  const status = element("p", { className: "status", role: "status" });
  const bar = element("progress", { hidden: true, ariaLabel: "Progress" });
  const results = element("div", { className: "results" });
  const runner = button(verb, () => (running ? stop() : run()), true);
  let running = false;

  function setRunning(now) {
    running = now;
    bar.hidden = !now;
    runner.textContent = now ? "Stop" : verb;
  }

  function showProgress({ words, share }) {
    if (status.textContent !== words) say(status, words);
    if (share === undefined) bar.removeAttribute("value");
    else bar.value = share;
  }

  async function run() {
    setRunning(true);
    results.replaceChildren();
    showProgress({ words: "Starting…" });
    const { feedback, problem } = await judge({ ...task, code: editor.read() }, showProgress);
    setRunning(false);
    if (problem) return say(status, problem, "problem");
    say(status, feedback.summary, feedback.solved ? "right" : "wrong");
    results.append(...shown(feedback));
    if (feedback.solved && task.operation) {
      keep(task.name, { solved: true });
      markSolved(workspace, true);
    }
  }

  function reset() {
    if (running) stop();
    const changed = editor.read() !== starter;
    editor.write(starter);
    forget(task.name);
    markSolved(workspace, false);
    results.replaceChildren();
    say(status, changed ? "Reset. Undo in the editor brings your code back." : "");
  }

  const save = () => download("my_ml.py", editor.read());
  const buttons = [runner, button("Reset", reset), button("Download", save)];
  const keys = element("span", { className: "keys" }, KEYS);
  workspace.replaceChildren(editor.element, element("div", { className: "buttons" }, ...buttons, keys), bar, status, results);
}
