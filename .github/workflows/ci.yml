name: CI

on:
  pull_request:
  # The release workflow calls this one for every push to main.
  workflow_call:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
    steps:
      - uses: actions/checkout@v4
        with:
          # `registry diff` reads the base commit's entries.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      - name: Install actionlint
        run: |
          go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
          go env GOPATH | sed 's|$|/bin|' >> "$GITHUB_PATH"
      - run: .ci/run
        env:
          AUDIT_RECORD_BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
