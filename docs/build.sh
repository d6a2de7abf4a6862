#!/usr/bin/env bash
# Builds the site into site/.
# usage: docs/build.sh [mkdocs|zensical]
set -euo pipefail
cd "$(dirname "$0")/.."

docs/vendoring/vendor.sh
python -m mlconform.site.entries >docs/assets/vendor/entries.js

builder=${1:-mkdocs}
if [ "$builder" = zensical ]; then
    # Zensical does not follow the link docs/spec, so it reads a copy.
    export DOCS_DIR=.cache/docs
    rm -rf "$DOCS_DIR"
    cp -RL docs "$DOCS_DIR"
fi
"$builder" build --strict
