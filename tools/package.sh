#!/usr/bin/env bash
# package.sh DEWDROP [PROGRAM...]: makes the tar.gz of the build that DEWDROP is in, and of any other programs such as
# benchmarks, with every library that they need. Run it through ./dev package.
set -euo pipefail
source tools/packages.sh

name=dewdrop-$("$1" --version | cut -d' ' -f2)-linux-$(uname -m)
readonly STAGE=build/package/$name
SYSTEM=/usr/lib/$(g++ -print-multiarch)
readonly GLIBC='^(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|mvec)\.so.*)$'
readonly DRIVER_LIBRARIES=("$SYSTEM"/{libEGL.so.1,libX11.so.6,libXext.so.6})
# Ours, but also a GPU driver's, which may need newer ones.
readonly SHARED_WITH_DRIVERS='^lib(stdc\+\+|gcc_s|z|zstd|expat)\.so'

# The paths of the libraries that these files load, other than ours.
needed_by() {
    ldd "$@" | awk '$2 == "=>" && $1 !~ /^libdewdrop/ { print $3 }' | sort -u
}

package_of() {
    dpkg-query --search "*${SYSTEM#/usr}/$(basename "$(readlink -f "$1")")" | sed -n '1s/:.*//p'
}

# bundle LIBRARY IS_FALLBACK
bundle() {
    local file=${1##*/}
    if [[ $file =~ $GLIBC ]]; then return; fi
    if [[ $2 == yes || $file =~ $SHARED_WITH_DRIVERS ]]; then
        install -D -m 644 "$1" "$STAGE/lib/fallback/$file/$file"
    elif [[ ! -d $STAGE/lib/fallback/$file ]]; then
        install -D -m 644 "$1" "$STAGE/lib/$file"
        patchelf --set-rpath "\$ORIGIN" "$STAGE/lib/$file"
    fi
    copy_licences "$STAGE/licences" "$(package_of "$1")"
}

rm -rf "$STAGE"
cmake --install "${1%/bin/*}" --prefix "$STAGE" --strip >/dev/null
mv "$STAGE"/share/doc/dewdrop/* "$STAGE"
rm -r "${STAGE:?}/share"
mv "$STAGE"/{bin,libexec}
mkdir "$STAGE"/{bin,licences}
for program in "${@:2}"; do install --strip "$program" "$STAGE/libexec"; done
for program in "$STAGE"/libexec/*; do
    patchelf --set-rpath "\$ORIGIN/../lib" "$program"
    install tools/launcher.sh "$STAGE/bin/${program##*/}"
done
patchelf --set-rpath "\$ORIGIN" "$(readlink -f "$STAGE/lib/libdewdrop.so")"
workers=("$STAGE"/lib/dewdrop-*/*)
patchelf --set-rpath "\$ORIGIN/.." "${workers[@]}"

for library in "${DRIVER_LIBRARIES[@]}" $(needed_by "${DRIVER_LIBRARIES[@]}"); do bundle "$library" yes; done
for library in "$SYSTEM/libvulkan.so.1" $(needed_by "$STAGE"/libexec/* "${workers[@]}"); do bundle "$library" no; done
copy_licences "$STAGE/licences" "${COMPILED_IN_PACKAGES[@]}"
copy_denoiser "$STAGE" "$STAGE/licences"
cp -rL /usr/share/common-licenses "$STAGE/licences/"  # Debian's copyright files refer to these.

tar -C build/package --owner=0 --group=0 --sort=name -czf "build/$name.tar.gz.part" "$name"
mv "build/$name.tar.gz.part" "build/$name.tar.gz"
echo "build/$name.tar.gz"
