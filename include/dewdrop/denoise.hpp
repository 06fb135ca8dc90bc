#pragma once

#include <memory>

#include <dewdrop/image.hpp>

namespace dewdrop {

/// Removes the noise from traced radiance with Open Image Denoise 2, which is opened at run time. Use it from one
/// thread at a time.
class Denoiser {
public:
    /// Throws if that library is not found, and says how to get it.
    Denoiser();
    ~Denoiser();
    Denoiser(Denoiser&&) noexcept;
    Denoiser& operator=(Denoiser&&) noexcept;

    /// `radiance` is RGB or RGBA. The guides are a Tracer's passes of the same size; either may be empty, but the
    /// normal is used only with the albedo. Throws for any other shapes.
    Image denoise(const Image& radiance, const Image& albedo = {}, const Image& normal = {});

private:
    class Implementation;
    std::unique_ptr<Implementation> implementation_;
};

}  // namespace dewdrop
