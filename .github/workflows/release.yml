# Builds the command, the wheels, the sdist and the npm package, and drafts a release for a version
# tag. It publishes to no registry. docs/release.md says which steps have been run.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  native:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          # GitHub is retiring its Intel Macs.
          - { runner: macos-26, target: x86_64-apple-darwin }
          - { runner: macos-26, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: scripts/release native ${{ matrix.target }}
      - uses: actions/upload-artifact@v6
        with:
          name: addon-${{ matrix.target }}
          path: bindings-node/dist/native/*.node
          if-no-files-found: error
      - uses: actions/upload-artifact@v6
        with:
          name: package-${{ matrix.target }}
          path: dist/*
          if-no-files-found: error

  portable:
    needs: native
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/download-artifact@v7
        with:
          pattern: addon-*
          path: bindings-node/dist/native
          merge-multiple: true
      - run: scripts/release sdist && scripts/release npm
      - uses: actions/upload-artifact@v6
        with:
          name: package-portable
          path: dist/*
          if-no-files-found: error

  try:
    needs: portable
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-26, windows-2025]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v7
        with:
          pattern: package-*
          path: dist
          merge-multiple: true
      - run: scripts/release try
      - name: Try the musl wheel and addon
        if: runner.os == 'Linux'
        run: |
          docker run --rm --volume "$PWD:/axsnap:ro" --workdir /tmp python:3.13-alpine sh -ec '
            pip install --no-index --only-binary :all: --find-links /axsnap/dist axsnap
            axsnap find /axsnap/examples/seeds.ax.json delivery'
          docker run --rm --volume "$PWD:/axsnap:ro" --workdir /tmp node:24-alpine sh -ec '
            npm install --offline /axsnap/dist/axsnap-*.tgz
            npx --offline axsnap find /axsnap/examples/seeds.ax.json delivery'

  draft:
    if: github.ref_type == 'tag'
    needs: [test, try]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: package-*
          path: packages
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" packages/* --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
