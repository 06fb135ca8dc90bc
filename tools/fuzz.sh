#!/usr/bin/env bash
# fuzz.sh SECONDS [READER...]: fuzzes each reader for that long. Run it through ./dev fuzz.
set -euo pipefail

readonly BUILD=$PWD/build/fuzz
seconds=${1:?give the seconds for each reader}
shift
(($# > 0)) || set -- dew gltf obj mtl ply stl md5mesh urdf md5anim hdr glsl toml

cmake --preset fuzz --log-level=WARNING >/dev/null
cmake --build "$BUILD" --parallel "${JOBS:-1}" --target fuzz_readers

for reader; do
    mkdir -p "$BUILD/$reader/corpus"
    find tests/{io,render}/data examples \( -name "*.$reader" -o -name "*.${reader/gltf/glb}" \) \
        -exec cp --parents -t "$BUILD/$reader/corpus" {} +
    env -C "$BUILD/$reader" "$BUILD/bin/fuzz_readers" "--reader=$reader" -max_total_time="$seconds" -timeout=30 \
        -rss_limit_mb=6144 -verbosity=0 -print_funcs=0 -print_final_stats=1 corpus
done
