# The packages that ./dev needs, and how it installs them. Those that are not Debian's go under build/.
# shellcheck shell=bash disable=SC2034

BUILD_PACKAGES=(
    g++ cmake ninja-build ccache pkgconf glslang-dev glslang-tools spirv-tools
    libassimp-dev libcli11-dev libdraco-dev libfmt-dev libglm-dev libmeshoptimizer-dev libopenexr-dev libspng-dev
    libpugixml-dev libstb-dev libtbb-dev libtomlplusplus-dev libturbojpeg0-dev libvulkan-dev libwebp-dev
    libffmpeg-nvenc-dev libxxhash-dev nlohmann-json3-dev zlib1g-dev
)
# Oracles for the tests and peers for the benchmarks; never linked into the product.
PEER_PACKAGES=(libbullet-dev libembree-dev)
TEST_PACKAGES=(assimp-testmodels blender ffmpeg libgmock-dev libgtest-dev python3-numpy vulkan-validationlayers)
PYTHON_PACKAGES=(python3-dev python3-venv)
PEER_PACKAGES+=(libosmesa6) # For MuJoCo's renderer.
LINT_PACKAGES=(clang-format clang-tidy-22 shellcheck "${PYTHON_PACKAGES[@]}")
FUZZ_PACKAGES=(clang libclang-rt-dev)
# NVIDIA's Vulkan driver needs these even where there is no display.
DRIVER_PACKAGES=(libegl1 libx11-6 libxext6)
LIBRARY_PACKAGES=("${BUILD_PACKAGES[@]}")
# For the viewer alone, and to drive it in tests.
BUILD_PACKAGES+=(libglfw3-dev libimgui-dev)
TEST_PACKAGES+=(xdotool xvfb)
BUNDLE_PACKAGES=(dpkg-dev patchelf libvulkan1 "${DRIVER_PACKAGES[@]}")
# Their code ends up inside our own files, so their licences go wherever those do.
COMPILED_IN_PACKAGES=(
    glslang-dev libcli11-dev libglm-dev libimgui-dev libvulkan-dev libxxhash-dev nlohmann-json3-dev spirv-tools
)

say() {
    echo "dev: $*" >&2
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        say "This needs root, and there is no sudo. As root, run: $*"
        return 1
    fi
}

update_package_lists() {
    as_root apt-get update -qq || say "Some package lists could not be updated; going on with the others."
}

apt_install() {
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

missing_packages() {
    local package
    for package; do
        [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            echo "$package"
    done
}

install_packages() {
    if ! command -v apt-get >/dev/null; then
        say "There is no apt here, so nothing is installed. Debian's names for what is needed: $*"
        return
    fi
    local missing
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]} > 0)) || return 0
    say "Installing ${missing[*]}"
    update_package_lists
    apt_install "${missing[@]}"
}

# What the tests need to be compiled. The rest can come while they are.
install_test_libraries() {
    install_packages "${BUILD_PACKAGES[@]}" "${PEER_PACKAGES[@]}" libgmock-dev libgtest-dev
}

# install_test_tools [PACKAGE...]
install_test_tools() {
    install_packages "${TEST_PACKAGES[@]}" "$@"
    install_gltf_validator
}

install_gltf_validator() {
    local version=2.0.0-dev.3.10
    grep -qsF "\"version\": \"$version\"" build/node/node_modules/gltf-validator/package.json && return
    command -v npm >/dev/null || install_packages npm
    say "Installing the Khronos glTF validator in build/node"
    npm install --silent --no-audit --no-fund --ignore-scripts --prefix build/node "gltf-validator@$version"
}

readonly VENV=build/venv

# install_requirements NAME: those of python/requirements/NAME.txt, unless they are there already.
install_requirements() {
    local list=python/requirements/$1.txt
    cmp --silent "$list" "$VENV/$1.txt" && return
    say "Installing $list in $VENV"
    [[ -x $VENV/bin/pip ]] || python3 -m venv $VENV
    $VENV/bin/pip install --quiet --disable-pip-version-check --no-compile --requirement "$list"
    cp "$list" "$VENV/$1.txt"
}

readonly DENOISER=build/denoiser

has_denoiser() {
    [[ -e $DENOISER/lib/libOpenImageDenoise.so.2 ]]
}

# Debian 12 lacks Open Image Denoise. Of its dependencies it needs only TBB and libstdc++, which it shares with us.
install_denoiser() {
    has_denoiser && return
    local client
    if ! client=$(type -P micromamba mamba conda | sed -n 1p) && [[ -z $client ]]; then
        say "--denoise needs Open Image Denoise, from conda-forge. Install micromamba or conda, then run ./dev denoiser."
        return 1
    fi
    say "Installing Open Image Denoise in $DENOISER"
    rm -rf $DENOISER
    "$client" create --yes --quiet --prefix "$PWD/$DENOISER" --override-channels --channel conda-forge --no-deps \
        'openimagedenoise>=2,<3' >/dev/null
}

# link_denoiser BUILD: the library looks for it in its own folder.
link_denoiser() {
    has_denoiser || return 0
    local folder
    for folder in "$1"/lib/dewdrop-*/; do ln -sfnr $DENOISER/lib "${folder}denoiser"; done
}

# copy_denoiser PREFIX LICENCES
copy_denoiser() {
    has_denoiser || { say "This package will lack the denoiser." && return; }
    local folder=("$1"/lib/dewdrop-*/)
    mkdir "${folder[0]}denoiser"
    cp -P $DENOISER/lib/libOpenImageDenoise*.so.2* "${folder[0]}denoiser"
    cat $DENOISER/share/doc/OpenImageDenoise/{LICENSE,third-party-programs}.txt >"$2/openimagedenoise.txt"
}

# copy_licences FOLDER PACKAGE...
copy_licences() {
    local package
    for package in "${@:2}"; do install -D -m 644 "/usr/share/doc/$package/copyright" "$1/$package.txt"; done
}

install_vulkan_loader() {
    install_packages libvulkan1
    if [[ -e /dev/nvidiactl ]]; then install_packages "${DRIVER_PACKAGES[@]}"; fi
}

# The address from which apt already gets a release of Debian, if it does.
mirror_of() {
    # shellcheck disable=SC2016  # apt expands the field.
    apt-get indextargets --format '$(REPO_URI)' "Codename: $1" | sed -n 1p
}

# Debian 12's own Mesa lacks descriptor indexing, so there it comes from the backports.
install_mesa() {
    if ! grep -qsx VERSION_CODENAME=bookworm /etc/os-release; then
        install_packages mesa-vulkan-drivers
        return
    fi
    update_package_lists
    if [[ -z $(mirror_of bookworm-backports) ]]; then
        local mirror list=/etc/apt/sources.list.d/dewdrop-backports.list
        mirror=$(mirror_of bookworm)
        if [[ -z $mirror ]]; then
            say "apt has no source for bookworm, so add one for bookworm-backports by hand."
            return 1
        fi
        say "Adding bookworm-backports in $list"
        echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror bookworm-backports main" |
            as_root tee $list >/dev/null
        update_package_lists
    fi
    say "Installing mesa-vulkan-drivers from bookworm-backports"
    apt_install --target-release bookworm-backports mesa-vulkan-drivers
}
