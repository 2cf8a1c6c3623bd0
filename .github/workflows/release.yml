# Builds the wheels and the npm package with its addons, and drafts a release for a version tag.
# It publishes to no registry. It passes actionlint, but has never been run.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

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
          # The oldest images, since an addon needs the glibc that it was built with.
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2022, target: x86_64-pc-windows-msvc }
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Build the addon
        run: |
          node bindings-node/build.mjs --addon ${{ matrix.target }}
          node -e 'require(process.argv[1])' ./bindings-node/dist/native/*.node
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: auto
          # A folder of its own, since on Linux it is built in a container with an older glibc.
          args: --release --manifest-path bindings-python/Cargo.toml --target-dir target/wheel --out wheels
      - name: Try the wheel
        run: |
          python -m pip install wheels/*.whl
          axsnap find examples/seeds.ax.json delivery
      - uses: actions/upload-artifact@v4
        with:
          name: addon-${{ matrix.target }}
          path: bindings-node/dist/native/*.node
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        with:
          name: package-wheel-${{ matrix.target }}
          path: wheels/*.whl
          if-no-files-found: error

  npm:
    needs: native
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/download-artifact@v4
        with:
          pattern: addon-*
          path: bindings-node/dist/native
          merge-multiple: true
      - run: npm ci --ignore-scripts && npm run build && npm pack
      # Packing builds again, and only warns if WebAssembly fails.
      - run: tar tf axsnap-*.tgz package/bindings-node/dist/wasm/engine_bg.wasm
      - uses: actions/upload-artifact@v4
        with:
          name: package-npm
          path: axsnap-*.tgz
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: [test, native, npm]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: package-*
          path: packages
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" packages/* --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
