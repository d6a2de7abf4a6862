for (const element of document.querySelectorAll(".arithmatex")) {
  // Arithmatex wraps each formula in \( \) or \[ \].
  katex.render(element.textContent.trim().slice(2, -2), element, {
    displayMode: element.tagName === "DIV",
    throwOnError: false,
  });
}

for (const slider of document.querySelectorAll(".figure input[type=range]")) {
  const figure = slider.closest(".figure");
  const frames = figure.querySelectorAll(".frame");
  slider.addEventListener("input", () => {
    frames.forEach((frame, index) => (frame.hidden = index !== slider.valueAsNumber));
    figure.querySelector("output").value = frames[slider.valueAsNumber].dataset.value;
  });
}

// The editor is large, so only a page that has a use for it loads it.
if (document.querySelector(".workspace, .overview")) {
  const src = new URL("vendor/exercises.js", document.currentScript.src);
  document.body.append(Object.assign(document.createElement("script"), { src }));
}
