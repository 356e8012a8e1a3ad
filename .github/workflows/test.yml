name: Test
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 22, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci
      # Most tests write their checks and agents for a POSIX shell.
      - run: npm test
        if: runner.os != 'Windows'
      - run: npm run test:windows && npx vitest run --project quick layers
        if: runner.os == 'Windows'
      - run: npm run test:shipped && npm run test:agents && npm run vsix
        if: runner.os == 'Linux'
