# Shared by the scripts here: where tools are cached, and how missing ones are installed.
# shellcheck shell=bash

AXSNAP_TOOLS=${AXSNAP_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/axsnap}
export AXSNAP_TOOLS
mkdir -p "$AXSNAP_TOOLS"

has() { command -v "$1" >/dev/null 2>&1; }

apt_install() {
  has apt-get || { echo "install these and run again: $*" >&2; return 1; }
  local as_root=()
  [ "$(id -u)" -eq 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# Exports AXSNAP_BROWSER, installing Debian's Chromium if there is no browser.
need_browser() {
  [ -z "${AXSNAP_BROWSER:-}" ] || return 0
  has chromium || has google-chrome || apt_install chromium fonts-dejavu-core
  AXSNAP_BROWSER=$(command -v chromium || command -v google-chrome)
  export AXSNAP_BROWSER
}

need_xvfb() { has Xvfb || apt_install xvfb; }

# The bindings link against their hosts, so their own checks test them.
WITHOUT_BINDINGS=(--workspace --exclude axsnap-node --exclude axsnap-wasm --exclude axsnap-python)

# Builds axsnap and bench-runner as `cargo test` does. Any other choice of packages has other features,
# and would compile the workspace again.
need_commands() { cargo build --locked "${WITHOUT_BINDINGS[@]}" --bins --tests; }

need_node_modules() {
  [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --ignore-scripts --no-audit --no-fund
}

# conda_install FOLDER PACKAGE...: installs once under $AXSNAP_TOOLS, and puts the programs first on PATH.
conda_install() {
  local prefix=$AXSNAP_TOOLS/$1
  shift
  [ -f "$prefix/complete" ] || (
    # WebAssembly is built beside the other checks, and may want the same folder.
    ! has flock || flock 9
    [ ! -f "$prefix/complete" ] || exit 0
    has micromamba && rm -rf "$prefix" &&
      micromamba create --quiet --yes --prefix "$prefix" --override-channels -c conda-forge "$@" >&2 &&
      touch "$prefix/complete"
  ) 9>"$prefix.lock" || return 1
  PATH=$prefix/bin:$PATH
}

# pip_install FOLDER ARGUMENT...: installs once, into an environment under $AXSNAP_TOOLS.
pip_install() {
  local environment=$1
  shift
  [ ! -f "$environment/installed" ] || return 0
  python3 -m venv "$environment"
  "$environment/bin/pip" install --quiet --no-compile "$@"
  touch "$environment/installed"
}

# Sets LINTERS to the programs of a small environment, so that the quick checks need no large one.
need_python_linters() {
  local environment
  environment=$AXSNAP_TOOLS/linters-$(cksum <scripts/guards/requirements.txt | cut -d' ' -f1)
  pip_install "$environment" --requirement scripts/guards/requirements.txt
  export LINTERS=$environment/bin
}
