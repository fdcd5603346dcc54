name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: .ci/run
  # These runners have no display or Golly, and may have no OpenGL 3.3.
  portable:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2025, ubuntu-24.04]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    env:
      # Linux is left with no GL, so that a test which needs one cannot stay on the list.
      __EGL_VENDOR_LIBRARY_FILENAMES: /nonexistent.json
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install --prefer-binary ".[dev]"
      - run: gpulife doctor
      - run: pytest "@.ci/portable"
