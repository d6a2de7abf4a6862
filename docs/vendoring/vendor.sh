#!/usr/bin/env bash
# Fills docs/assets/vendor from the two lock files, so that the pages ask nothing of any other host.
set -euo pipefail
cd "$(dirname "$0")/../.."

npm=.cache/npm
modules=$npm/node_modules
wheels=.cache/browser-packages
vendor=docs/assets/vendor
python=$vendor/python
rm -rf "$vendor" "$wheels"
mkdir -p "$npm" "$vendor/katex/fonts" "$python"
cp docs/package.json docs/package-lock.json "$npm"
npm ci --silent --prefix "$npm"

cp "$modules"/katex/{LICENSE,dist/katex.min.css,dist/katex.min.js} "$vendor/katex"
cp "$modules"/katex/dist/fonts/*.woff2 "$vendor/katex/fonts"
cp "$modules/iframe-worker/shim/index.js" "$vendor/iframe-worker.js"

# A check needs only these of the suite's dependencies. Their versions and hashes are those of uv.lock.
uv export -q --frozen --no-default-groups --no-emit-project --no-annotate --no-header |
    awk '/^[a-z]/ { wanted = /^(msgspec|numpy|pathspec|pylatexenc|python-flint)==/ } wanted' |
    uv pip install -q --require-hashes --no-deps --requirements - --target "$wheels" --no-compile-bytecode \
        --link-mode copy --python-version 3.14 --python-platform wasm32-pyemscripten_2026_0
uv pip install -q --no-deps --target "$wheels" --no-compile-bytecode --link-mode copy --reinstall .
cp "$modules"/pyodide/{pyodide.mjs,pyodide.asm.mjs,pyodide.asm.wasm,pyodide-lock.json,python_stdlib.zip} "$python"
node docs/vendoring/pack.mjs "$wheels" "$python"

bundle() { NODE_PATH=$modules "$modules/.bin/esbuild" --bundle --minify --log-level=warning "$@"; }
bundle docs/scripts/exercises.js --outfile="$vendor/exercises.js"
bundle docs/scripts/worker.js --outfile="$python/worker.js" --format=esm --external:./pyodide.mjs \
    --define:PYTHON_BYTES="$(cat "$python"/*.{wasm,zip} | wc -c)"
