// Strings become text nodes, so nothing that a reader's code prints can become markup.
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export function button(label, onclick, primary = false) {
  const className = `md-button${primary ? " md-button--primary" : ""}`;
  return element("button", { type: "button", className, onclick }, label);
}

export function download(file, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  element("a", { href, download: file }).click();
  URL.revokeObjectURL(href);
}

export function markSolved(workspace, solved) {
  workspace.closest(".exercise")?.classList.toggle("solved", solved);
}

export function say(status, words, mood = "") {
  status.className = `status ${mood}`;
  status.textContent = words;
}

// This script is assets/vendor/exercises.js.
export const SITE = new URL("../../", document.currentScript.src);
