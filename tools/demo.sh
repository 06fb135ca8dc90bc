#!/usr/bin/env bash
# demo.sh DEWDROP OUTPUT [ARG...]: draws the showcase, with less in it where there is no GPU.
set -euo pipefail

dewdrop=$1 output=$2
shift 2
options=(--time 1.5 --spp 16)
if ! "$dewdrop" devices | grep "(GPU, .*: usable$" >/dev/null; then
    # For one frame, lavapipe would spend longer optimising its kernels than running them.
    export GALLIVM_PERF=nopt
    options+=(--size 960x540 --spp 2 --set render.shadow_size=1024 --set crowd.army.count=10000
        --set object.grass.scatter.count=8000 --set object.forest.scatter.count=4000 --set emitter.fireflies.rate=5000)
fi
"$dewdrop" render examples/showcase.toml -o "$output" "${options[@]}" "$@"
