#include "trace/picture/sample_sums.hpp"

#include <tbb/parallel_for.h>

#include "image/develop.hpp"

namespace dewdrop::trace {

SampleSums::SampleSums(uint32_t width, uint32_t height)
    : size_(width, height), places_(size_t{width} * height), sums_(places_.size()) {
    const PathSettings picture{.width = width, .height = height};
    for (uint32_t number = 0; number < places_.size(); ++number) {
        const uvec2 pixel = pixel_at(picture, number);
        places_[number] = pixel.y * width + pixel.x;
    }
}

void SampleSums::add(const SampledImage& part, PixelList pixels, uint32_t half) {
    const uint32_t count = part.image.width * part.image.height;
    tbb::parallel_for(0U, count, [&](uint32_t index) {
        const uint32_t place = places_[pixels.empty() ? index : pixels[index]];
        const float* mean = &part.image.values[size_t{4} * (pixels.empty() ? place : index)];
        const auto samples = float(part.done.sample + (index < part.done.pixel ? 1 : 0));
        sums_[place][half].value += vec4(mean[0], mean[1], mean[2], mean[3]) * samples;
        sums_[place][half].samples += samples;
    });
    paths_ += uint64_t{count} * part.done.sample + part.done.pixel;
}

Image SampleSums::mean_of(uint32_t first_half, uint32_t last_half) const {
    Image image{size_.x, size_.y, 4, std::vector<float>(4 * sums_.size())};
    tbb::parallel_for(size_t{0}, sums_.size(), [&](size_t place) {
        Sum whole;
        for (uint32_t half = first_half; half <= last_half; ++half)
            whole = {whole.value + sums_[place][half].value, whole.samples + sums_[place][half].samples};
        for (int channel = 0; channel < 4; ++channel)
            image.values[4 * place + channel] = whole.value[channel] / max(whole.samples, 1.0f);
    });
    return image;
}

std::vector<uint32_t> SampleSums::noisy_among(PixelList pixels, const DisplayOptions& display, float threshold) const {
    const Bitmap one = image::develop(mean_of(0, 0), display), other = image::develop(mean_of(1, 1), display);
    // Half of the halves' difference is as large as the error of their mean.
    std::vector<float> variances(sums_.size());
    tbb::parallel_for(size_t{0}, sums_.size(), [&](size_t place) {
        const auto shown = [&](const Bitmap& picture) {
            const uint8_t* bytes = &picture.rgba[4 * place];
            return vec4(bytes[0], bytes[1], bytes[2], UINT8_MAX) * (float(bytes[3]) / square(UINT8_MAX));
        };
        const vec4 error = (shown(one) - shown(other)) / 2.0f;
        variances[place] = max(dot(vec3(error), vec3(error)) / 3, square(error.a));
    });

    // One pixel's halves may agree by chance, so its neighbours have a say.
    constexpr int kReach = 2;
    std::vector<uint32_t> noisy(pixels.empty() ? places_.size() : pixels.size());
    tbb::parallel_for(size_t{0}, noisy.size(), [&](size_t index) {
        const uint32_t number = pixels.empty() ? index : pixels[index];
        const ivec2 pixel(places_[number] % size_.x, places_[number] / size_.x);
        const ivec2 low = max(pixel - kReach, 0), high = min(pixel + kReach, ivec2(size_) - 1);
        float excess = 0;
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) excess += variances[size_t(y) * size_.x + x] - square(threshold);
        }
        noisy[index] = excess > 0 ? number : kNone;
    });
    std::erase(noisy, kNone);
    return noisy;
}

}  // namespace dewdrop::trace
