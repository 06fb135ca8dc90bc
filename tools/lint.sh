#!/usr/bin/env bash
# lint.sh [LAYER...]: clang-format, clang-tidy and shellcheck. Run it through ./dev lint.
set -euo pipefail

readonly BUILD=build/lint
folders=()
for layer; do
    [[ -d src/$layer ]] || { echo "lint: there is no layer src/$layer" >&2 && exit 2; }
    folders+=({src,tests,bench}/"$layer")
done
(($# > 0)) || folders=(src tests bench examples)

status=0
for folder in include "${folders[@]}"; do
    [[ -d $folder ]] || continue
    find "$folder" -regex '.*\.\(cpp\|hpp\|h\|glsl\)' -exec clang-format --dry-run --Werror {} + || status=1
done
shellcheck --external-sources dev .ci/run tools/*.sh || status=1

# clang-tidy spends most of its time in library headers, so each target is checked as a single unity file.
cmake --preset release -B $BUILD --log-level=WARNING -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 >/dev/null
ninja -C $BUILD -t targets all | sed -n 's/^\([^/].*\.inc\): .*/\1/p' | xargs -r ninja -C $BUILD --quiet >/dev/null

wanted=$(IFS='|' && echo "${folders[*]}")
sed -n 's/^ *"file": "\(.*\)",\?$/\1/p' $BUILD/compile_commands.json | sort -u |
    while read -r file; do
        relative=${file#"$PWD/"}
        if [[ ${relative#"$BUILD/"} =~ ^($wanted)/ ]]; then printf '%s\0' "$file"; fi
    done |
    xargs -0 -r -n 1 -P "${JOBS:-1}" clang-tidy -p $BUILD --quiet --config-file=.clang-tidy \
        --extra-arg=-Wno-unknown-warning-option --extra-arg=-Wno-ignored-optimization-argument 2>&1 |
    sed '/^[0-9]* warnings\? generated\.$/d' || status=1

((status != 0)) || echo "lint: no findings" >&2
exit $status
