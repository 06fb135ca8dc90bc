#include "image/oidn.hpp"

#include <algorithm>
#include <cstdlib>

#include <dlfcn.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include "core/fail.hpp"
#include "core/worker.hpp"

namespace dewdrop::image {
namespace {

constexpr int kOidnCpuDevice = 1;
constexpr int kOidnOneFloat = 1;
constexpr int kOidnThreeFloats = 3;

void* open_library() {
    const std::string name = "libOpenImageDenoise.so.2";
    const std::filesystem::path own = private_path("denoiser") / name;
    const char* chosen = std::getenv("DEWDROP_DENOISER");  // NOLINT(concurrency-mt-unsafe): nothing here sets it.
    std::error_code unreadable;
    const std::string file = chosen && *chosen                          ? chosen
                             : std::filesystem::exists(own, unreadable) ? own.string()
                                                                        : name;
    void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library) return library;
    fail(
        "denoising needs Open Image Denoise 2 ({}). Dewdrop's packages carry it, and in a checkout ./dev denoiser gets "
        "it. Or run `micromamba create -p DIR -c conda-forge --no-deps openimagedenoise`, and set "
        "DEWDROP_DENOISER=DIR/lib/{}",
        dlerror(), name);  // NOLINT(concurrency-mt-unsafe): glibc keeps it for each thread.
}

}  // namespace

template <typename Signature>
Signature* Oidn::function(const char* name) const {
    void* address = dlsym(library_, name);
    if (!address) fail("the denoiser has no function {}; it must be Open Image Denoise 2", name);
    return reinterpret_cast<Signature*>(address);
}

void Oidn::check(void* device) const {
    const char* message = nullptr;
    if (function<int(void*, const char**)>("oidnGetDeviceError")(device, &message) != 0)
        fail("Open Image Denoise failed: {}", message ? message : "it gave no reason");
}

Oidn::Oidn()
    : library_(open_library()),
      device_(function<void*(int)>("oidnNewDevice")(kOidnCpuDevice), function<void(void*)>("oidnReleaseDevice")) {
    check(device_.get());
    const size_t allowed = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
    const int threads = static_cast<int>(std::min<size_t>(allowed, tbb::this_task_arena::max_concurrency()));
    function<void(void*, const char*, int)>("oidnSetDeviceInt")(device_.get(), "numThreads", threads);
    // The threads are the whole program's, so they must not be pinned to cores.
    function<void(void*, const char*, bool)>("oidnSetDeviceBool")(device_.get(), "setAffinity", false);
    function<void(void*)>("oidnCommitDevice")(device_.get());
    check(device_.get());
}

void Oidn::filter(const std::vector<Pixels>& images, std::initializer_list<const char*> flags) {
    const Handle filter(function<void*(void*, const char*)>("oidnNewFilter")(device_.get(), "RT"),
                        function<void(void*)>("oidnReleaseFilter"));
    check(device_.get());
    const auto set_image = function<void(void*, const char*, const void*, int, size_t, size_t, size_t, size_t, size_t)>(
        "oidnSetSharedFilterImage");
    for (const auto& [role, image, channel] : images) {
        set_image(filter.get(), role, image->values.data(), channel < 0 ? kOidnThreeFloats : kOidnOneFloat,
                  image->width, image->height, sizeof(float) * std::max(channel, 0), sizeof(float) * image->channels,
                  0);
    }
    for (const char* flag : flags)
        function<void(void*, const char*, bool)>("oidnSetFilterBool")(filter.get(), flag, true);
    function<void(void*)>("oidnCommitFilter")(filter.get());
    function<void(void*)>("oidnExecuteFilter")(filter.get());
    check(device_.get());
}

}  // namespace dewdrop::image
