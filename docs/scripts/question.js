// Judges a typed number or formula by its value. This needs no Python, so it also works from a file.
import { all, create } from "mathjs/number";
import { button, element, markSolved, say } from "./elements.js";
import { forget, keep, recall } from "./storage.js";

const maths = create(all);
const ROUNDING = 1e-9;

// Takes what people write by hand or in Python: 2p(1 - p), ln(2), np.exp(x) ** 2, 1,000.
function read(text, names) {
  let plain = text.replace(/\*\*/g, "^").replace(/[−–]/g, "-").replace(/[×·]/g, "*").replace(/\b(np|math)\./g, "");
  if (/^\s*-?\d{1,3}(,\d{3})+(\.\d+)?\s*$/.test(plain)) plain = plain.replaceAll(",", "");
  for (const name of names) plain = plain.replace(new RegExp(`(?<![A-Za-z_])${name}\\s*\\(`, "g"), `${name} * (`);
  return maths.parse(plain.replace(/(?<![A-Za-z_])ln\b/g, "log"));
}

function verdict(text, { points, values, within }) {
  const formula = read(text, Object.keys(points[0]));
  const got = points.map((point) => formula.evaluate({ ...point }));
  if (got.some((value) => typeof value !== "number")) throw new Error("it is not a number");
  const isOff = (by) => (value, index) => !(Math.abs(value - values[index]) <= by + ROUNDING * Math.abs(values[index]) + 1e-12);
  const short = (value) => Number(value.toPrecision(4));
  const wrong = got.findIndex(isOff(within));
  if (wrong < 0) return [formula, "Solved.", "right"];
  const place = Object.entries(points[wrong]).map(([name, value]) => `${name} = ${short(value)}`);
  if (place.length) {
    const both = `yours gives ${short(got[wrong])}, and the answer is ${short(values[wrong])}`;
    return [formula, `Not yet. At ${place.join(", ")}, ${both}.`, "wrong"];
  }
  const isClose = !isOff(10 * within)(got[0], 0);
  return [formula, isClose ? "Close. Keep more digits on the way." : `Not yet. It is not ${short(got[0])}.`, "wrong"];
}

export function setUpQuestion(workspace, { name, expected }) {
  const field = element("input", {
    value: recall(name).text ?? "",
    ariaLabel: `Your answer. ${workspace.textContent.trim()}`,
    autocapitalize: "off",
    autocomplete: "off",
    spellcheck: false,
    oninput: () => keep(name, { text: field.value }),
  });
  field.addEventListener("keydown", ({ key }) => key === "Enter" && check());
  const reading = element("div", { className: "reading" });
  const status = element("p", { className: "status", role: "status" });

  function check() {
    reading.replaceChildren();
    if (!field.value.trim()) return say(status, "Type an answer first.", "problem");
    try {
      const [formula, words, mood] = verdict(field.value, expected);
      say(status, words, mood);
      if (!formula.isConstantNode) katex.render(`\\text{Read as } ${formula.toTex()}`, reading, { throwOnError: false, strict: false });
      if (mood !== "right") return;
      keep(name, { solved: true });
      markSolved(workspace, true);
    } catch (error) {
      say(status, `That could not be read: ${error.message}. Write as in 2 * (1 - x) ^ 2 / ln(3).`, "problem");
    }
  }

  function reset() {
    field.value = "";
    forget(name);
    markSolved(workspace, false);
    reading.replaceChildren();
    say(status, "");
  }

  const controls = [field, button("Check", check, true), button("Reset", reset)];
  workspace.append(element("div", { className: "buttons" }, ...controls), reading, status);
}
