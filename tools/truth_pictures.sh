#!/usr/bin/env bash
# truth_pictures.sh DEWDROP FOLDER: draws examples in real time and by path tracing, for docs/tracing.md, and prints how
# far apart the two are. It needs ffmpeg, and is slow without a GPU.
set -euo pipefail

readonly DEWDROP=$1 FOLDER=$2
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
mkdir -p "$FOLDER"

for name in room still_life drape crowd; do
    draw=("$DEWDROP" render "examples/$name.toml" --size 480x270 --time 1.5 --set render.bloom=0)
    "${draw[@]}" -o "$scratch/1.png"
    "${draw[@]}" -o "$scratch/2.png" --mode path --spp "${SAMPLES:-1024}"
    echo "$name"
    "$DEWDROP" compare "$scratch"/{1,2}.png -o "$scratch/3.png"
    ffmpeg -loglevel error -y -i "$scratch/%d.png" -vf tile=3x1 -q:v 3 "$FOLDER/truth_$name.jpg"
done
