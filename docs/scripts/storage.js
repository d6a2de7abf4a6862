// A reader's work, kept in this browser: for each exercise, { text, solved }.
const PREFIX = "mlconform.work.v1.";

// Storage may be forbidden, full or hold anything. The page must work all the same.
export function recall(name) {
  try {
    const { text, solved } = JSON.parse(localStorage.getItem(PREFIX + name));
    return { text: typeof text === "string" ? text : undefined, solved: solved === true };
  } catch {
    return { solved: false };
  }
}

export function keep(name, change) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify({ ...recall(name), ...change }));
  } catch {
    // The work then lasts as long as the page.
  }
}

export function forget(name) {
  try {
    localStorage.removeItem(PREFIX + name);
  } catch {
    // Nothing was kept.
  }
}
