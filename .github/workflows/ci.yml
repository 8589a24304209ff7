name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: 1.94.0

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - name: Test and lint
        run: .ci/run
      - name: Test the extension and the shell in the oldest Pi that is supported, and in the newest
        run: |
          oldest=$(sed -n 's/^export const OLDEST_PI = "\(.*\)";$/\1/p' extension/host.ts)
          for version in "${oldest:?}" latest; do
            npm install --no-save --ignore-scripts @earendil-works/pi-{ai,coding-agent,tui}@"$version"
            npm run test:pi
          done

  # Each binary is built and tested on its own platform.
  package:
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64-gnu, runner: ubuntu-24.04 }
          - { platform: linux-arm64-gnu, runner: ubuntu-24.04-arm }
          - { platform: linux-x64-musl, runner: ubuntu-24.04 }
          - { platform: linux-arm64-musl, runner: ubuntu-24.04-arm }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: win32-x64, runner: windows-2025 }
    env:
      PLATFORM: ${{ matrix.platform }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Install Rust
        run: |
          target=$(jq --raw-output .config.rustTarget "npm/$PLATFORM/package.json")
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$target"
      - run: npm run dist -- "$PLATFORM"
      - name: Install fd, which Pi's own find needs
        if: ${{ !endsWith(matrix.platform, '-musl') }}
        run: cargo install --locked fd-find
      - name: Install tmux
        if: ${{ runner.os == 'macOS' }}
        run: brew install tmux
      - name: Install tmux
        if: ${{ runner.os == 'Linux' }}
        run: sudo apt-get update && sudo apt-get install --yes tmux
      - name: Test the package
        if: ${{ !endsWith(matrix.platform, '-musl') }}
        run: npm ci --ignore-scripts && npm run dist:verify -- "$PLATFORM" library shell/portable
      - name: Test the package in its hosts
        if: ${{ !endsWith(matrix.platform, '-musl') }}
        # Some of these tests still assume Unix, or have run only on Linux.
        continue-on-error: ${{ runner.os != 'Linux' }}
        timeout-minutes: 20
        run: npm run dist:verify -- "$PLATFORM" extension command mcp shell
      - name: Test the package on Alpine
        if: ${{ endsWith(matrix.platform, '-musl') }}
        run: |
          docker run --rm --init --env PLATFORM --volume "$PWD:/repo" --workdir /repo node:24-alpine sh -ec '
            apk add --no-cache git
            git config --global --add safe.directory /repo
            npm ci --ignore-scripts
            npm run dist:verify -- "$PLATFORM"'
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          path: dist/pi-signal-grep-${{ matrix.platform }}-*.tgz
          if-no-files-found: error

  publish:
    if: ${{ github.ref_type == 'tag' }}
    needs: [test, package]
    runs-on: ubuntu-24.04
    # npm trades this job's identity for a short-lived token, and signs each package's provenance with it.
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: node scripts/release/publish.js "$GITHUB_REF_NAME" dist
        env:
          NPM_CONFIG_PROVENANCE: "true"
