for (const element of document.querySelectorAll(".arithmatex")) {
  const displayMode = element.tagName === "DIV";
  // A line may break after any formula, so a formula takes in the full stop or comma that follows it.
  const after = element.nextSibling;
  const mark = !displayMode && after instanceof Text && after.data.match(/^[.,;:]/)?.[0];
  if (mark) after.deleteData(0, 1);
  katex.render(element.dataset.latex + (mark ? `\\text{${mark}}` : ""), element, { displayMode, throwOnError: false });
}

for (const slider of document.querySelectorAll(".figure input[type=range]")) {
  const figure = slider.closest(".figure");
  const frames = figure.querySelectorAll(".frame");
  slider.addEventListener("input", () => {
    frames.forEach((frame, index) => (frame.hidden = index !== slider.valueAsNumber));
    slider.ariaValueText = figure.querySelector("output").value = frames[slider.valueAsNumber].dataset.value;
  });
}

// The copy button of a session takes its commands, and neither the prompts nor the output.
for (const code of document.querySelectorAll("pre > code:has(.gp)")) {
  const lines = code.textContent.split("\n");
  const prompt = lines[0].startsWith(">>>") ? /^(>>>|\.\.\.) / : /^\$ /;
  code.dataset.copy = lines.filter((line) => prompt.test(line)).map((line) => line.replace(prompt, "")).join("\n");
}

// A table of sentences cannot keep its columns on a phone, so the style sheet stacks its cells.
for (const table of document.querySelectorAll(".md-typeset table:not(.matrix *)")) {
  const words = (cell) => [...cell.childNodes].map((node) => node.querySelector?.(".katex-html")?.textContent ?? node.textContent).join("");
  const columns = [...table.rows[0].cells].map(words);
  const cells = [...table.querySelectorAll("td")];
  if (columns.length < 2 || !cells.some((cell) => words(cell).length > (columns.length > 2 ? 30 : 60))) continue;
  table.dataset.wordy = "";
  for (const cell of cells) if (cell.cellIndex && columns.length > 2) cell.dataset.column = columns[cell.cellIndex];
}

// Whatever is still too wide fades at its edge, says that it scrolls, and can be scrolled by keyboard.
function markOverflow(box) {
  const isWide = box.scrollWidth > box.clientWidth + 4;
  box.toggleAttribute("data-more", box.scrollWidth - box.scrollLeft > box.clientWidth + 4);
  const hint = box.nextElementSibling?.matches(".scroll-hint") && box.nextElementSibling;
  if (hint && !isWide) hint.remove();
  if (hint || !isWide) return;
  box.tabIndex = 0;
  box.after(Object.assign(document.createElement("span"), { className: "scroll-hint", ariaHidden: true, textContent: "scroll →" }));
}

// A link opens every fold around its target. Formulas and fonts move the target after the browser has gone to it.
function reveal() {
  const target = document.querySelector(":target");
  for (let fold = target?.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  target?.scrollIntoView();
}

addEventListener("hashchange", () => {
  reveal();
  // On a phone, the open search box holds the page still, and puts it back when it closes.
  if (!("mdScrolllock" in document.body.dataset)) return;
  new MutationObserver((_, self) => (self.disconnect(), reveal())).observe(document.body, { attributeFilter: ["data-md-scrolllock"] });
});
addEventListener("load", async () => {
  await document.fonts.ready;
  const observer = new ResizeObserver((changes) => changes.forEach(({ target }) => markOverflow(target)));
  for (const box of document.querySelectorAll(".md-typeset__scrollwrap, div.arithmatex, .chain, .step")) {
    observer.observe(box);
    box.addEventListener("scroll", () => markOverflow(box), { passive: true });
  }
  // On a reload, the reader's own place is the better one.
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") requestAnimationFrame(() => setTimeout(reveal));
});

// The editor is large, so only a page that has a use for it loads it.
if (document.querySelector(".workspace, .overview")) {
  const src = new URL("vendor/exercises.js", document.currentScript.src);
  document.body.append(Object.assign(document.createElement("script"), { src }));
}
