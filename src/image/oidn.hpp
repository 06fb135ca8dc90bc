#pragma once

#include <cstddef>
#include <memory>

#include <dewdrop/image.hpp>

namespace dewdrop::image {

/// Open Image Denoise 2 on the CPU, through its C interface. Its header is not needed to build.
class Oidn {
public:
    /// Throws if the library is missing or fails to start.
    Oidn();

    /// Three channels from the start of each pixel, or one if `channel` is given.
    struct Pixels {
        const char* role;  ///< "color", "albedo", "normal" or "output".
        const Image* image;
        int channel = -1;
    };

    /// Runs the filter for ray-traced pictures. It writes to the image whose role is "output". `flags` name the
    /// settings to turn on, such as "hdr".
    void filter(const std::vector<Pixels>& images, std::initializer_list<const char*> flags = {});

private:
    using Handle = std::unique_ptr<void, void (*)(void*)>;

    template <typename Signature>
    Signature* function(const char* name) const;
    void check(void* device) const;

    void* library_;  ///< Never closed: it may have left work with the threads that it shares with us.
    Handle device_;
};

}  // namespace dewdrop::image
