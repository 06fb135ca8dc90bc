#!/usr/bin/env bash
# package.sh DEWDROP [PROGRAM...]: bundles the command, and any other programs such as benchmarks, with their
# libraries. Run it through ./dev package.
set -euo pipefail

name=dewdrop-$("$1" --version | cut -d' ' -f2)-linux-$(uname -m)
readonly STAGE=build/package/$name
SYSTEM=/usr/lib/$(g++ -print-multiarch)
readonly GLIBC='^(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|mvec)\.so.*)$'
readonly DRIVER_LIBRARIES=("$SYSTEM"/{libEGL.so.1,libX11.so.6,libXext.so.6})
# Ours, but also a GPU driver's, which may need newer ones.
readonly SHARED_WITH_DRIVERS='^lib(stdc\+\+|gcc_s|z|zstd|expat)\.so'

# The paths of the libraries that these files load.
needed_by() {
    ldd "$@" | awk '$2 == "=>" { print $3 }' | sort -u
}

copy_licence() {
    local package
    package=$(dpkg-query --search "*${SYSTEM#/usr}/$(basename "$(readlink -f "$1")")" | sed -n '1s/:.*//p')
    cp "/usr/share/doc/$package/copyright" "$STAGE/licences/$package.txt"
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
    copy_licence "$1"
}

rm -rf "$STAGE"
mkdir -p "$STAGE"/{bin,libexec,licences}
for program; do
    install --strip "$program" "$STAGE/libexec"
    patchelf --set-rpath "\$ORIGIN/../lib" "$STAGE/libexec/${program##*/}"
    install tools/launcher.sh "$STAGE/bin/${program##*/}"
done
for library in "${DRIVER_LIBRARIES[@]}" $(needed_by "${DRIVER_LIBRARIES[@]}"); do bundle "$library" yes; done
for library in "$SYSTEM/libvulkan.so.1" $(needed_by "$@"); do bundle "$library" no; done

# Libraries that are compiled in, and the texts that Debian's copyright files refer to.
for package in libcli11-dev libglm-dev libvulkan-dev libxsimd-dev nlohmann-json3-dev; do
    cp "/usr/share/doc/$package/copyright" "$STAGE/licences/$package.txt"
done
cp -rL /usr/share/common-licenses "$STAGE/licences/"
for extra in LICENSE README.md docs examples; do
    if [[ -e $extra ]]; then cp -r "$extra" "$STAGE"; fi
done

tar -C build/package --owner=0 --group=0 --sort=name -czf "build/$name.tar.gz.part" "$name"
mv "build/$name.tar.gz.part" "build/$name.tar.gz"
echo "build/$name.tar.gz"
