#!/usr/bin/env bash
# package_deb.sh BUILD: makes the .deb of that build, which takes its libraries from Debian. Run it through
# ./dev package.
set -euo pipefail
source tools/packages.sh
umask 022

version=$("$1/bin/dewdrop" --version | cut -d' ' -f2)
architecture=$(dpkg --print-architecture)
readonly DEB=build/dewdrop_${version}_$architecture.deb
# Laid out as dpkg-shlibdeps expects a source package to be.
readonly WORK=$PWD/build/package/deb
readonly ROOT=$WORK/debian/dewdrop

rm -rf "$WORK"
cmake --install "$1" --prefix "$ROOT/usr" --strip >/dev/null
cp LICENSE "$ROOT/usr/share/doc/dewdrop/copyright"
copy_licences "$ROOT/usr/share/doc/dewdrop/licences" "${COMPILED_IN_PACKAGES[@]}"

mkdir "$ROOT/DEBIAN"
echo "activate-noawait ldconfig" >"$ROOT/DEBIAN/triggers"
echo "libdewdrop ${version%.*} dewdrop (>= $version)" >"$ROOT/DEBIAN/shlibs"
printf 'Source: dewdrop\n\nPackage: dewdrop\nArchitecture: any\n' >"$WORK/debian/control"
libraries=$(env -C "$WORK" dpkg-shlibdeps --warnings=0 -O -xdewdrop "$ROOT"/usr/bin/* \
    "$ROOT/usr/lib/libdewdrop.so.$version" "$ROOT/usr/lib/dewdrop-$version"/*)
copy_denoiser "$ROOT/usr" "$ROOT/usr/share/doc/dewdrop/licences"
(cd "$ROOT" && find usr -type f -exec md5sum {} + | sort -k2 >DEBIAN/md5sums)

# The Vulkan loader is opened at run time, so dpkg-shlibdeps does not see it. The headers include glm's.
cat >"$ROOT/DEBIAN/control" <<END
Package: dewdrop
Version: $version
Architecture: $architecture
Maintainer: The Dewdrop project
Section: graphics
Priority: optional
Installed-Size: $(du -sk "$ROOT/usr" | cut -f1)
Depends: ${libraries#*=}, libvulkan1, libglm-dev
Recommends: vulkan-icd
Suggests: ffmpeg
Description: compute-first 3D engine
 Simulates a scene, draws it in real time and path traces it, with or without
 a GPU or a display. This package holds the command, the viewer, the library
 with its headers and CMake package, and the manual.
END

dpkg-deb --root-owner-group --build "$ROOT" "$DEB.part" >/dev/null
mv "$DEB.part" "$DEB"
echo "$DEB"
