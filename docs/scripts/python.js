// The page's side of the worker that runs Python. It starts on first use, and takes one task at a time.
import { SITE } from "./elements.js";

const PATIENCE_SECONDS = 30;
const TOO_LONG = `Stopped after ${PATIENCE_SECONDS} seconds. Does a loop never end? If it is only slow, let NumPy do the loops.`;
const FROM_A_FILE =
  "A browser will not run Python on a page that was opened from a file. In the site's folder, run " +
  '"python -m http.server", and open http://localhost:8000.';

let worker;
let endTask;

export function stop(reason = "Stopped.") {
  if (!endTask) return;
  worker.terminate();
  worker = undefined;
  endTask({ problem: reason });
}

// Resolves to { feedback } or { problem }.
export async function judge(task, onProgress) {
  if (SITE.protocol === "file:") return { problem: FROM_A_FILE };
  if (endTask) return { problem: "Another check on this page is still running." };
  worker ??= new Worker(new URL("assets/vendor/python/worker.js", SITE), { type: "module" });
  let timer;
  const outcome = await new Promise((resolve) => {
    endTask = resolve;
    worker.onerror = () => stop("Python could not be loaded. Check the connection, and try again.");
    worker.onmessage = ({ data }) => {
      if (data.feedback) return resolve(data);
      if (data.problem) return stop(data.problem);
      onProgress(data);
      if (!data.running) return;
      clearTimeout(timer);
      timer = setTimeout(stop, PATIENCE_SECONDS * 1000, TOO_LONG);
    };
    worker.postMessage(task);
  });
  clearTimeout(timer);
  endTask = undefined;
  return outcome;
}
