# shellcheck shell=bash
# Where the bare-metal tools are. The scripts beside this file source it.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/tileplan
source_rust_version=1.95.0
source_rust=$cache/rust-$source_rust_version
PATH=$PATH:$cache/bin

fail() {
    echo "error: $*" >&2
    exit 1
}

# require TOOL REMEDY
require() {
    command -v "$1" >/dev/null || fail "$1 is missing: $2"
}

has_rust_src() {
    [[ -d $(rustc --print sysroot)/lib/rustlib/src/rust/library/core ]]
}

install_source_rust() {
    [[ ! -x $source_rust/bin/cargo ]] || return 0
    require micromamba "it installs Rust $source_rust_version and its source from conda-forge"
    micromamba create --yes --quiet --prefix "$source_rust" --channel conda-forge --no-deps \
        {rust,rust-src,"rust-std-$(rustc --print host-tuple)"}="$source_rust_version"
}
