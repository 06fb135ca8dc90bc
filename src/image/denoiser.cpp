#include <algorithm>

#include <dewdrop/denoise.hpp>

#include "core/fail.hpp"
#include "image/oidn.hpp"

namespace dewdrop {
namespace {

constexpr int kAlphaChannel = 3;

void check_shape(std::string_view role, const Image& image, const Image& radiance) {
    if (image.channels < 3 || image.channels > 4 || image.values.empty() ||
        image.values.size() != size_t{image.width} * image.height * image.channels)
        fail("the {} to denoise must be RGB or RGBA, with as many values as its size says", role);
    if (image.width != radiance.width || image.height != radiance.height) {
        fail("the {} is {}x{} pixels, and the radiance is {}x{}; trace them together", role, image.width, image.height,
             radiance.width, radiance.height);
    }
}

bool has_varying_alpha(const Image& image) {
    for (size_t index = kAlphaChannel; image.channels == 4 && index < image.values.size(); index += 4) {
        if (image.values[index] != image.values[kAlphaChannel]) return true;
    }
    return false;
}

/// The filter ripples, which must not make solid things see-through or leave a veil over an empty background.
void keep_even_alpha(const Image& noisy, Image& clean) {
    constexpr uint32_t kReach = 2;
    for (uint32_t y = 0; y < noisy.height; ++y) {
        for (uint32_t x = 0; x < noisy.width; ++x) {
            const float* own = noisy.at(x, y);
            bool is_even = true;
            for (uint32_t row = y - std::min(y, kReach); row <= std::min(y + kReach, noisy.height - 1); ++row) {
                for (uint32_t column = x - std::min(x, kReach); column <= std::min(x + kReach, noisy.width - 1);
                     ++column)
                    is_even &= noisy.at(column, row)[kAlphaChannel] == own[kAlphaChannel];
            }
            float* pixel = clean.at(x, y);
            pixel[kAlphaChannel] = is_even ? own[kAlphaChannel] : std::clamp(pixel[kAlphaChannel], 0.0f, 1.0f);
            if (is_even && own[kAlphaChannel] == 0) std::copy_n(own, 3, pixel);
        }
    }
}

}  // namespace

class Denoiser::Implementation : public image::Oidn {};

Denoiser::Denoiser() : implementation_(std::make_unique<Implementation>()) {}
Denoiser::~Denoiser() = default;
Denoiser::Denoiser(Denoiser&&) noexcept = default;
Denoiser& Denoiser::operator=(Denoiser&&) noexcept = default;

Image Denoiser::denoise(const Image& radiance, const Image& albedo, const Image& normal) {
    const bool has_albedo = !albedo.values.empty(), has_both_guides = has_albedo && !normal.values.empty();
    check_shape("radiance", radiance, radiance);
    if (has_albedo) check_shape("albedo", albedo, radiance);
    if (has_both_guides) check_shape("normal", normal, radiance);

    Image clean = radiance;
    if (has_both_guides) {
        // The best of the networks trusts its guides, which have noise of their own in glass and where they are
        // blurred.
        const auto cleaned = [&](const char* role, const Image& guide) {
            Image result = guide;
            implementation_->filter({{role, &guide}, {"output", &result}});
            return result;
        };
        const Image clean_albedo = cleaned("albedo", albedo), clean_normal = cleaned("normal", normal);
        implementation_->filter(
            {{"color", &radiance}, {"albedo", &clean_albedo}, {"normal", &clean_normal}, {"output", &clean}},
            {"hdr", "cleanAux"});
    } else {
        std::vector<image::Oidn::Pixels> images{{"color", &radiance}, {"output", &clean}};
        if (has_albedo) images.push_back({"albedo", &albedo});
        implementation_->filter(images, {"hdr"});
    }
    if (has_varying_alpha(radiance)) {
        implementation_->filter({{"color", &radiance, kAlphaChannel}, {"output", &clean, kAlphaChannel}});
        keep_even_alpha(radiance, clean);
    }
    return clean;
}

}  // namespace dewdrop
