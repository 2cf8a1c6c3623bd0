# Finds or installs what builds the WebAssembly package. Source it after tools.sh.
# shellcheck shell=bash

WASM_TARGET=wasm32-unknown-unknown
# conda-forge builds the standard library for few versions, and it must match its compiler.
CONDA_RUST=1.96.0

has_wasm_target() { [ -d "$(rustc --print target-libdir --target "$WASM_TARGET" 2>/dev/null)" ]; }

# cargo_install CRATE VERSION PROGRAM: unoptimised, since the program runs for seconds and compiles for minutes.
cargo_install() {
  local root=$AXSNAP_TOOLS/$1-$2
  if [ ! -x "$root/bin/$3" ]; then
    env -u CARGO_TARGET_DIR CARGO_PROFILE_DEV_DEBUG=false \
      cargo install --quiet --debug --no-default-features --root "$root" --version "$2" --bin "$3" "$1" || return 1
  fi
  PATH=$root/bin:$PATH
}

need_wasm_target() {
  has_wasm_target && return 0
  has rustup && rustup target add "$WASM_TARGET" >/dev/null 2>&1 && has_wasm_target && return 0
  if conda_install "rust-$CONDA_RUST" "rust=$CONDA_RUST" "rust-std-$WASM_TARGET=$CONDA_RUST"; then
    # Two compilers in one folder would rebuild each other's work.
    export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}/rust-$CONDA_RUST
    return 0
  fi
  echo "no $WASM_TARGET target: it is not installed, rustup did not add it, and micromamba did not fetch it" >&2
  return 1
}

need_wasm_pack() {
  has wasm-pack || conda_install wasm-pack wasm-pack || cargo_install wasm-pack 0.13.1 wasm-pack
}

# The program must have the very version of the library in Cargo.lock.
need_wasm_bindgen() {
  local version
  version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/^version = "\(.*\)"$/\1/p;}' Cargo.lock)
  [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $version" ] ||
    cargo_install wasm-bindgen-cli "$version" wasm-bindgen
}

# Changes PATH, maybe to a second compiler, so call it in a subshell. Run it from the repository's root.
need_wasm_tools() {
  need_wasm_target && need_wasm_pack && need_wasm_bindgen
}
