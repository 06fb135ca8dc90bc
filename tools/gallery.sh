#!/usr/bin/env bash
# gallery.sh DEWDROP FOLDER: draws the README's pictures. It is slow without a GPU.
set -euo pipefail

readonly DEWDROP=$1 FOLDER=$2

# draw EXAMPLE [ARG...]
draw() {
    "$DEWDROP" render "examples/$1.toml" -o "$FOLDER/$1.jpg" --size 480x270 --spp 32 "${@:2}"
}

draw showcase --time 1.5 --size 1600x900
draw room --size 1600x900
for name in landscape campfire crowd lights occlusion wood grass; do draw $name; done
draw clips --time 3.8
draw dissolve --time 0.9
draw flag --time 4
draw drape --time 1.5
draw pyramid --time 0.95
draw stereo --stereo dubois
draw still_life --mode path --spp 4096
draw caustics --mode photon --spp 64
