// Runs pack.py in Pyodide, since bytecode must come from the Python that will load it.
// usage: node pack.mjs PACKAGES OUTPUT
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const [packages, output] = process.argv.slice(2).map((folder) => resolve(folder));
const { loadPyodide } = await import(pathToFileURL(`${output}/pyodide.mjs`));
const python = await loadPyodide();
python.mountNodeFS(python.runPython("import site; site.getsitepackages()[0]"), packages);
python.mountNodeFS("/output", output);
python.runPython(readFileSync(new URL("pack.py", import.meta.url), "utf8"));
