name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # .ci/run installs Debian's packages. Ubuntu's chromium is only a snap.
    container: python:3.11-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      # ml.js needs a newer Node than Debian 12 has.
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - run: bash .ci/run

  tests:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, python: "3.14" }
          - { os: macos-latest, python: "3.13" }
          - { os: windows-latest, python: "3.12" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      # As Git for Windows does by default, this makes docs/spec a plain file. Only the site needs the link.
      - if: runner.os == 'Windows'
        run: git config --global core.symlinks false
      - uses: actions/checkout@v7
      - uses: astral-sh/setup-uv@v10.0.1
        with:
          python-version: ${{ matrix.python }}
      - run: uv run --locked mlconform check reference
      - run: uv run --locked pytest -n 2
