#!/usr/bin/env bash
# lint.sh [LAYER...]: clang-format, clang-tidy, shellcheck, ruff and mypy. Run it through ./dev lint.
set -euo pipefail

readonly BUILD=build/lint
folders=()
for layer; do
    if [[ $layer == python ]]; then folders+=(python) && continue; fi
    [[ -d src/$layer || -d tests/$layer ]] || { echo "lint: there is no layer src/$layer" >&2 && exit 2; }
    folders+=({src,tests,bench}/"$layer")
done
(($# > 0)) || folders=(src tests bench examples python)

status=0
for folder in include "${folders[@]}"; do
    [[ -d $folder ]] || continue
    find "$folder" -regex '.*\.\(cpp\|hpp\|h\|glsl\)' -exec clang-format --dry-run --Werror {} + || status=1
done
shellcheck --external-sources dev .ci/run tools/*.sh tests/*/*.sh || status=1

# Unlike older ones, this version does not run its checks over the system's headers, which is most of the work.
tidy() {
    xargs -0 -r -I FILE -P "${JOBS:-1}" clang-tidy-22 FILE --quiet --config-file=.clang-tidy \
        --extra-arg=-Wno-unknown-warning-option --extra-arg=-Wno-ignored-optimization-argument "$@" 2>&1 |
        sed '/^[0-9]* warnings\? generated\.$/d'
}

# Most of the time goes into parsing those headers, so each target is checked as a single unity file.
cmake --preset release -B $BUILD --log-level=WARNING -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 -DDEWDROP_PYTHON=ON \
    -DPython_EXECUTABLE="$PWD/build/venv/bin/python" >/dev/null
generated=$(ninja -C $BUILD -t targets all | sed -n 's/^\([^/].*\.inc\): .*/\1/p')
# Only their own commands are run, since Ninja would first compile the layers below each.
grep -v /spirv/ <<<"$generated" | xargs -r ninja -C $BUILD -t commands -s | (cd $BUILD && sh -e)
# Every check would visit each of SPIR-V's million numbers, so one stands for a kernel.
grep /spirv/ <<<"$generated" | while read -r kernel; do echo 0 >"$BUILD/$kernel"; done

if [[ ${folders[*]} == *python* ]]; then
    build/venv/bin/ruff check --quiet . || status=1
    build/venv/bin/ruff format --quiet --diff . || status=1
    # The package is checked where it is put together, with the parts that are generated.
    build/venv/bin/mypy --no-error-summary $BUILD/python/dewdrop . || status=1
fi

wanted=$(IFS='|' && echo "${folders[*]}")
sed -n 's/^ *"file": "\(.*\)",\?$/\1/p' $BUILD/compile_commands.json | sort -u |
    while read -r file; do
        relative=${file#"$PWD/"}
        if [[ ${relative#"$BUILD/"} =~ ^($wanted)/ ]]; then printf '%s\0' "$file"; fi
    done | tidy -p $BUILD || status=1
if (($# == 0)); then printf '%s\0' examples/library/*.cpp | tidy -- -std=c++20 -Iinclude || status=1; fi

((status != 0)) || echo "lint: no findings" >&2
exit $status
