# shellcheck shell=bash
# What the checks of the C library share. They source it.

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
source "$root/examples/firmware/tools.sh"
out=$root/target/c
model=$root/tests/data/models/digits.tflite
mkdir -p "$out"
export warnings=(-Wall -Wextra -Werror -pedantic)

# quietly COMMAND... shows the command's output only if it fails.
quietly() {
    local log
    log=$("$@" 2>&1) || fail "$*"$'\n'"$log"
}

# build SOURCE NAME TARGET CMAKE_OPTIONS... builds a CMake project in $out/NAME. An empty TARGET is the host.
build() {
    local source=$1 directory=$out/$2 target=$3
    shift 3
    [[ -z $target ]] || set -- -DTILEPLAN_TARGET="$target" -DTILEPLAN_CARGO="$root/examples/firmware/cargo-for;$target" "$@"
    quietly cmake -S "$source" -B "$directory" -DTILEPLAN_CARGO_DIR="$out/cargo" "$@"
    quietly cmake --build "$directory"
}

on_cortex_m4() {
    "$root/examples/firmware/qemu" arm -M mps2-an386 -- "$@"
}

tileplan() {
    cargo run --quiet --locked --all-features --manifest-path "$root/Cargo.toml" --bin tileplan -- "$@"
}

# Compiles $model in three ways, and leaves an input in $out/input and its outputs in $out/output.
# Its weights are random, so that no output is saturated.
prepare_model() {
    local bytes
    compile_model whole
    compile_model arriving --arriving
    compile_model plain --plain-weights --gathered --scratch 16 --short-steps
    bytes=$(sed -n 's/^#define WHOLE_INPUT_0_BYTES //p' "$out/models/whole.h")
    head --bytes="$bytes" "$root/LICENSE-APACHE" >"$out/input"
    quietly tileplan run "$model" --input "$out/input" --output "$out/output"
}

# compile_model NAME OPTIONS... writes NAME.c, NAME.h and NAME.rs in $out/models.
compile_model() {
    local name=$out/models/$1
    shift
    install -D --mode=644 "$model" "$name.tflite"
    quietly tileplan compile "$name.tflite" --c "$out/models" --rust "$name.rs" "$@"
}
