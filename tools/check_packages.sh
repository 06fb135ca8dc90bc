#!/usr/bin/env bash
# check_packages.sh TARBALL DEB WHEEL: outside the checkout, draws a model with each package, with a program built against
# each, and with this repository's last commit as CMake and pip fetch it. It installs nothing on the system. Run it
# through ./dev package --check.
set -euo pipefail
source tools/packages.sh

readonly SOURCE=$PWD TARBALL=$PWD/$1 DEB=$PWD/$2 WHEEL=$PWD/$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$SOURCE/tests/io/data/rig.glb" model.glb
export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$work

# check_command NAME PREFIX
check_command() {
    "$2/bin/dewdrop" render model.glb --size 640x360 --spp 4 -o "$1.png"
    if (cd "$SOURCE" && has_denoiser); then
        "$2/bin/dewdrop" render model.glb --size 64x64 --mode path --spp 4 --denoise -o "$1.exr"
    fi
    [[ $1 == wheel ]] || "$2/bin/dewdrop-view" --help >/dev/null
    say "The command in the $1 draws"
}

# check_module VENV
check_module() {
    "$1/bin/python" - "$1_module.png" <<'END'
import sys, dewdrop
dewdrop.render(dewdrop.load_scene("model.glb"), size=(640, 360), samples=4).save(sys.argv[1])
END
    say "The module from the $1 draws"
}

# check_consumer NAME CMAKE_OPTION
check_consumer() {
    cmake -S deb/usr/share/doc/dewdrop/examples/library -B "$1" -G Ninja "$2" >/dev/null
    cmake --build "$1" --parallel "${JOBS:-1}" --target render_model -- --quiet
    "$1/render_model" model.glb "$1.png" >/dev/null
    say "A program built with $2 draws"
}

mkdir tarball
tar -xzf "$TARBALL" -C tarball --strip-components=1
check_command tarball tarball
apt-get install --simulate --quiet=2 "$DEB" >/dev/null
dpkg-deb --extract "$DEB" deb
check_command deb deb/usr
python3 -m venv wheel
wheel/bin/pip install --quiet --disable-pip-version-check "$WHEEL"
check_command wheel wheel
check_module wheel
python3 -m venv git_url
git_url/bin/pip install --quiet --disable-pip-version-check "git+file://$SOURCE"
check_module git_url

check_consumer against_tarball "-DCMAKE_PREFIX_PATH=$work/tarball"
check_consumer against_deb "-DCMAKE_PREFIX_PATH=$work/deb/usr"
check_consumer fetched "-DDEWDROP_GIT=file://$SOURCE"

"$SOURCE/build/release/bin/dewdrop" render model.glb --size 640x360 --spp 4 -o expected.png
for picture in *.png; do cmp expected.png "$picture"; done
say "All of the pictures are the same"
