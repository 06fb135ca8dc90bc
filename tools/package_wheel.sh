#!/usr/bin/env bash
# package_wheel.sh DEWDROP: makes the wheel, with every library that it needs. It takes the fallbacks and the licences
# from the tar.gz of the build that DEWDROP is in, so that comes first. Run it through ./dev package.
set -euo pipefail
source tools/packages.sh

version=$("$1" --version | cut -d' ' -f2)
TARBALL=build/package/dewdrop-$version-linux-$(uname -m)
readonly WORK=build/package/wheel STAGE=build/package/wheel/dewdrop-$version

# repack FOLDER COMMAND: runs the command on the wheel in that folder, unpacked in $STAGE.
repack() {
    $VENV/bin/wheel unpack --dest $WORK "$1"/*.whl
    "$2"
    rm "$1"/*.whl
    $VENV/bin/wheel pack --dest-dir "$1" "$STAGE"
    rm -r "$STAGE"
}

# Before the repair, which gives the TBB that it shares with us a name of its own.
add_denoiser() {
    cp -r "$TARBALL/licences" "$STAGE/dewdrop/"
    copy_denoiser "$STAGE/dewdrop" "$STAGE/dewdrop/licences"
    local link
    for link in "$STAGE"/dewdrop/lib/dewdrop-*/denoiser/*; do
        if [[ -L $link ]]; then mv "$(readlink -f "$link")" "$link"; fi
    done
}

# After the repair, since a driver asks for these by their usual names.
add_fallbacks() {
    local fallback=$STAGE/dewdrop/lib/fallback
    cp -r "$TARBALL/lib/fallback" "$fallback"
    install -D -m 644 "$TARBALL/lib/libvulkan.so.1" "$fallback/libvulkan.so.1/libvulkan.so.1"
    # The wheel's platform tag promises these, or the repair has brought them.
    rm -rf "$fallback"/lib{stdc++,gcc_s,z,zstd,expat}.so*
}

rm -rf $WORK
{
    CXX=${CXX:-c++} CMAKE_BUILD_PARALLEL_LEVEL=${JOBS:-1} $VENV/bin/pip wheel . --quiet --disable-pip-version-check \
        --no-deps --no-build-isolation --wheel-dir $WORK/built --config-settings build-dir=build/wheel \
        --config-settings cmake.define.CMAKE_CXX_COMPILER_LAUNCHER=ccache \
        --config-settings cmake.define.DEWDROP_WERROR="${DEWDROP_WERROR:-OFF}"
    repack $WORK/built add_denoiser
    $VENV/bin/auditwheel repair --wheel-dir $WORK/repaired $WORK/built/*.whl
    repack $WORK/repaired add_fallbacks
} >&2
wheel=("$WORK"/repaired/*.whl)
mv "${wheel[0]}" build/
echo "build/${wheel[0]##*/}"
