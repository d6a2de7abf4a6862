// Loads Python and the suite from this folder, and judges each task that the page posts.
import { loadPyodide } from "./pyodide.mjs";

// Pyodide fetches its own files, so the bytes are counted on their way in. The build supplies the total.
let received = 0;
const plainFetch = fetch;
self.fetch = async (...request) => {
  const response = await plainFetch(...request);
  if (!response.ok) throw new Error(`${response.url} gave the status ${response.status}`);
  count(response.clone().body.getReader());
  return response;
};

async function count(reader) {
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const share = Math.min((received += part.value.length) / PYTHON_BYTES, 1);
    const megabytes = Math.round(PYTHON_BYTES / 1e6);
    postMessage(share < 1 ? { words: `Loading Python, ${megabytes} MB…`, share } : { words: "Starting Python…" });
  }
}

async function start() {
  const packages = fetch(new URL("packages.zip", import.meta.url)).then((response) => response.arrayBuffer());
  const [python, archive] = await Promise.all([loadPyodide(), packages]);
  python.unpackArchive(archive, "zip", { extractDir: python.runPython("import site; site.getsitepackages()[0]") });
  return python.pyimport("mlconform.site.exercises.judging").respond;
}

const started = start();
// Pyodide only logs a file that it could not fetch, and then waits for ever.
self.onunhandledrejection = ({ reason }) => postMessage({ problem: `Python could not be loaded: ${reason}` });

// Each step starts the page's clock anew.
const announce = (words) => postMessage({ running: true, words });

self.onmessage = async ({ data: task }) => {
  const respond = await started;
  announce("Checking…");
  try {
    postMessage({ feedback: JSON.parse(respond(JSON.stringify(task), announce)) });
  } catch (error) {
    postMessage({ problem: `Python stopped: ${String(error).trim().split("\n").at(-1)}` });
  }
};
