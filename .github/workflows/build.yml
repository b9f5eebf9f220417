name: Build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: bash .ci/run

  bundle:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python .ci/bundle.py
      # The macOS program holds a GPL FFmpeg, so there is no archive of it.
      - if: runner.os == 'Windows'
        uses: actions/upload-artifact@v4
        with:
          name: Rollbook-${{ runner.os }}
          path: dist/*.zip
      - run: python -m pip install --editable ".[test]"
      - run: python -m pytest
