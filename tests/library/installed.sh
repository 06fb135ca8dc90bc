#!/usr/bin/env bash
# installed.sh BUILD: installs that build, then builds the examples that it installed against it, and runs them.
set -euo pipefail

readonly BUILD=$1 WORK=$PWD/installed
MODEL=$(dirname "$(readlink -f "$0")")/../io/data/rig.glb
readonly DEWDROP=$WORK/prefix/bin/dewdrop EXAMPLES=$WORK/prefix/share/doc/dewdrop/examples/library
trap 'echo "line $LINENO failed: $BASH_COMMAND" >&2' ERR

differ() {
    "$DEWDROP" compare "$1" "$2" | awk '$1 == "error" && $2 > 0.005 { found = 1 } END { exit !found }'
}

# It is moved, to show that nothing in it depends on where it was installed.
rm -rf "$WORK"/{elsewhere,prefix,out}
cmake --install "$BUILD" --prefix "$WORK/elsewhere" >/dev/null
mv "$WORK"/{elsewhere,prefix}

CXXFLAGS="${CXXFLAGS:-} -Wall -Wextra -Wno-missing-field-initializers -Werror" \
    cmake -S "$EXAMPLES" -B "$WORK/build" -G Ninja -DCMAKE_PREFIX_PATH="$WORK/prefix"
cmake --build "$WORK/build" --parallel 1
for source in "$EXAMPLES"/*.cpp; do (($(wc -l <"$source") < 60)); done

mkdir "$WORK/out"
cd "$WORK/out"
../build/render_model "$MODEL" library.png
"$DEWDROP" render "$MODEL" --size 640x360 --spp 4 -o command.png
cmp library.png command.png

../build/moving_objects
differ moving_4.png moving_5.png

../build/physics_alone | tee physics.txt
grep -q 'ball hits a crate' physics.txt
test "$(grep -cE 'ends at [^,]*, 0\.(49|5)' physics.txt)" -ge 2

../build/cast_rays "$MODEL" | tee rays.txt
grep -qE '^ +[^ ]+ +$' rays.txt

../build/dataset set 2
for ending in png depth.exr id.exr; do differ "set/0.$ending" "set/1.$ending"; done
