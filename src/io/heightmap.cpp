#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include <glm/trigonometric.hpp>

#include "core/error_context.hpp"
#include "core/files.hpp"
#include "io/image/codecs.hpp"
#include "scene/terrain/terrain.hpp"

namespace dewdrop {
namespace {

static_assert(std::endian::native == std::endian::little);

/// Samples from 0 to 1, or in metres.
struct Heightmap {
    Terrain terrain;
    bool is_in_metres = false;
};

Terrain grey_samples_of(const Image& image) {
    Terrain terrain{{image.width, image.height}};
    check_sample_counts(terrain.samples);
    terrain.heights.reserve(size_t{image.width} * image.height);
    for (size_t first = 0; first < image.values.size(); first += image.channels) {
        const float* pixel = &image.values[first];
        if (image.channels >= 3 && std::isfinite(pixel[0]) && (pixel[1] != pixel[0] || pixel[2] != pixel[0])) {
            fail(
                "it is a colour image: see column {} of row {}. A heightmap must be grey; save it so, with 16 bits if "
                "you can",
                terrain.heights.size() % image.width, terrain.heights.size() / image.width);
        }
        terrain.heights.push_back(pixel[0]);
    }
    return terrain;
}

/// The samples each way and the bytes in each, from among `widths`.
std::pair<glm::uvec2, size_t> raw_layout(size_t bytes, std::initializer_list<size_t> widths,
                                         const std::optional<glm::uvec2>& given) {
    for (const size_t width : widths) {
        const glm::uvec2 samples = given.value_or(glm::uvec2(std::lround(std::sqrt(double(bytes) / width))));
        if (size_t{samples.x} * samples.y * width == bytes) return {samples, width};
    }
    if (given)
        fail("its {} bytes are not {}x{} samples; check `samples`, and that the file is whole", bytes, given->x,
             given->y);
    fail("its {} bytes are not a square of samples, so its size is ambiguous; give `samples = [columns, rows]`", bytes);
}

template <typename Sample, typename Convert>
Terrain raw_samples(std::string_view bytes, const glm::uvec2& samples, const Convert& convert) {
    check_sample_counts(samples);
    Terrain terrain{samples, std::vector<float>(bytes.size() / sizeof(Sample))};
    for (size_t index = 0; index < terrain.heights.size(); ++index) {
        Sample sample;
        std::memcpy(&sample, &bytes[index * sizeof(Sample)], sizeof(Sample));
        terrain.heights[index] = convert(sample);
    }
    return terrain;
}

/// Big-endian and signed.
float srtm_height(uint16_t stored) {
    const auto metres = int16_t(stored << 8 | stored >> 8);
    return metres == INT16_MIN ? NAN : metres;
}

/// A tile spans one degree each way, and is named after its south-west corner, as in N44W072.
glm::dvec2 srtm_size(const std::string& name) {
    constexpr double metres_per_degree = 111'195;
    const bool has_latitude = name.size() >= 3 && std::strchr("NnSs", name[0]) && std::isdigit(uint8_t(name[1])) &&
                              std::isdigit(uint8_t(name[2]));
    const double latitude =
        has_latitude ? std::stoi(name.substr(1, 2)) + (std::toupper(name[0]) == 'N' ? 0.5 : -0.5) : 0;
    return {metres_per_degree * std::cos(glm::radians(std::min(latitude, 89.5))), metres_per_degree};
}

Heightmap decode_heightmap(std::string_view bytes, const std::string& extension,
                           const std::optional<glm::uvec2>& given) {
    if (extension == ".png") return {grey_samples_of(decode_png_samples(bytes))};
    if (extension == ".exr") return {grey_samples_of(decode_exr(bytes)), true};
    if (extension == ".hgt")
        return {raw_samples<uint16_t>(bytes, raw_layout(bytes.size(), {2}, given).first, srtm_height), true};
    if (extension == ".r32")
        return {raw_samples<float>(bytes, raw_layout(bytes.size(), {4}, given).first, std::identity()), true};
    if (extension != ".raw" && extension != ".r16") fail("a heightmap must be .png, .exr, .raw, .r16, .r32 or .hgt");
    const auto [samples, width] =
        extension == ".raw" ? raw_layout(bytes.size(), {2, 1}, given) : raw_layout(bytes.size(), {2}, given);
    if (width == 1) return {raw_samples<uint8_t>(bytes, samples, [](float sample) { return sample / UINT8_MAX; })};
    return {raw_samples<uint16_t>(bytes, samples, [](float sample) { return sample / UINT16_MAX; })};
}

}  // namespace

Terrain load_terrain(const std::filesystem::path& path, const HeightmapOptions& options) {
    const std::string bytes = read_file(path);
    return with_context(path, [&] {
        const bool is_srtm = lowercase_extension(path) == ".hgt";
        Heightmap map = decode_heightmap(bytes, lowercase_extension(path), options.samples);
        Terrain& terrain = map.terrain;
        std::ranges::replace_if(
            terrain.heights, [](float height) { return std::isinf(height); }, NAN);
        fill_voids(terrain);
        terrain.size = options.size.value_or(is_srtm ? srtm_size(path.stem()) : glm::dvec2(terrain.samples - 1u));

        const glm::dvec2 to = options.height.value_or(glm::dvec2(0, map.is_in_metres ? 1 : terrain.size.x / 8));
        glm::dvec2 from(0, 1);
        if (is_srtm && options.height) {
            const Bounds own = bounds_of(terrain);
            from = {own.min.y, std::max(own.max.y, own.min.y + 1)};
        }
        for (float& height : terrain.heights) height = glm::mix(to.x, to.y, (height - from.x) / (from.y - from.x));
        validate(terrain);
        return std::move(terrain);
    });
}

}  // namespace dewdrop
