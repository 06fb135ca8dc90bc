// An overlay's pixels, and the flat shapes that fill them.
#include <algorithm>

#include <dewdrop/overlay.hpp>

#include "core/fail.hpp"
#include "image/overlay/tiles.h"

namespace dewdrop {
namespace {

constexpr uint32_t kLongestOverlaySide = 16384;
/// Corners are rounded to this many steps a pixel, so triangles that share an edge cover each pixel along it once.
constexpr int64_t kSubpixels = 256;
/// Products of coordinates up to this, in those steps, fit in 64 bits.
constexpr float kFarthestCorner = 1e6f;

uint32_t premultiplied_bytes(const glm::vec4& color) {
    const glm::vec4 shares = glm::clamp(color, 0.0f, 1.0f);
    const glm::ivec4 bytes(glm::vec4(glm::vec3(shares), 1) * (shares.a * 255) + 0.5f);
    return bytes.r | bytes.g << 8 | bytes.b << 16 | uint32_t(bytes.a) << 24;
}

glm::vec4 texel_at(const Bitmap& texture, const glm::vec2& uv) {
    const glm::vec2 last(texture.width - 1, texture.height - 1);
    const glm::vec2 place = glm::clamp(uv * (last + 1.0f) - 0.5f, glm::vec2(0), last);
    const glm::uvec2 low(place), high(glm::min(glm::vec2(low) + 1.0f, last));
    const auto read = [&](size_t x, size_t y) {
        const uint8_t* rgba = &texture.rgba[4 * (y * texture.width + x)];
        return glm::vec4(rgba[0], rgba[1], rgba[2], rgba[3]);
    };
    const glm::vec2 share = place - glm::vec2(low);
    return mix(mix(read(low.x, low.y), read(high.x, low.y), share.x),
               mix(read(low.x, high.y), read(high.x, high.y), share.x), share.y) /
           255.0f;
}

int64_t divided_down(int64_t value, int64_t divisor) {
    return value / divisor - (value % divisor < 0 ? 1 : 0);
}

/// An edge's function is `start` + x `per_column` + y `per_row` at the centre of pixel (x, y), and positive inside.
struct Edge {
    Edge(const glm::i64vec2& from, const glm::i64vec2& to)
        : per_column((from.y - to.y) * kSubpixels),
          per_row((to.x - from.x) * kSubpixels),
          start((to.x - from.x) * (kSubpixels / 2 - from.y) - (to.y - from.y) * (kSubpixels / 2 - from.x)) {}

    int64_t at(int64_t x, int64_t y) const { return start + x * per_column + y * per_row; }

    /// Narrows a row's columns to those inside. Pixels right on it are inside only of a top or a left edge.
    void cut(int y, int64_t& first, int64_t& last) const {
        const int64_t room = at(0, y) - (per_column > 0 || (per_column == 0 && per_row > 0) ? 0 : 1);
        if (per_column > 0) first = std::max(first, -divided_down(room, per_column));
        if (per_column < 0) last = std::min(last, divided_down(room, -per_column));
        if (per_column == 0 && room < 0) last = first - 1;
    }

    int64_t per_column;
    int64_t per_row;
    int64_t start;
};

}  // namespace

Overlay::Overlay(uint32_t width, uint32_t height) : size_(width, height) {
    if (std::max(width, height) > kLongestOverlaySide)
        fail("an overlay of {}x{} is over the limit of {} pixels each way", width, height, kLongestOverlaySide);
    const glm::uvec2 tiles = (size_ + (image::kOverlayTileSide - 1)) / image::kOverlayTileSide;
    tiles_.resize(size_t{tiles.x} * tiles.y);
}

void Overlay::clear() {
    std::ranges::fill(tiles_, 0);
    texels_.clear();
}

void Overlay::blend(int x, int y, uint32_t color) {
    if (color == 0) return;
    constexpr size_t kTileTexels = size_t{image::kOverlayTileSide} * image::kOverlayTileSide;
    uint32_t& entry = tiles_[image::overlay_tile_of({x, y}, size_.x)];
    if (entry == 0) {
        texels_.resize(texels_.size() + kTileTexels);
        entry = texels_.size() / kTileTexels;
    }
    uint32_t& texel = texels_[image::overlay_texel_of({x, y}, entry)];
    texel = image::bytes_over(color, texel);
}

void Overlay::blend(int x, int y, const glm::vec4& color) {
    if (color.a > 0 && std::isfinite(color.r + color.g + color.b)) blend(x, y, premultiplied_bytes(color));
}

void Overlay::fill_triangle(std::array<OverlayVertex, 3> corners, const Bitmap* texture, const glm::ivec4& clip) {
    const auto is_sound = [](const OverlayVertex& corner) {
        return length(corner.position) < kFarthestCorner && std::isfinite(length(corner.uv) + length(corner.color));
    };
    if (!std::ranges::all_of(corners, is_sound)) return;
    const auto rounded = [&](size_t corner) {
        return glm::i64vec2(round(glm::dvec2(corners.at(corner).position) * double(kSubpixels)));
    };
    const auto twice_area = [&] {
        const glm::i64vec2 first = rounded(1) - rounded(0), second = rounded(2) - rounded(0);
        return first.x * second.y - first.y * second.x;
    };
    if (twice_area() == 0) return;
    if (twice_area() < 0) std::swap(corners[1], corners[2]);
    const auto& [a, b, c] = corners;
    const std::array edges{Edge(rounded(1), rounded(2)), Edge(rounded(2), rounded(0)), Edge(rounded(0), rounded(1))};
    const float per_area = 1 / float(twice_area());
    const bool has_one_texel = !texture || (a.uv == b.uv && a.uv == c.uv);
    const glm::vec4 only_texel = texture ? texel_at(*texture, a.uv) : glm::vec4(1);
    const bool is_plain = has_one_texel && a.color == b.color && a.color == c.color;
    const uint32_t plain = premultiplied_bytes(a.color * only_texel);

    const auto [top, bottom] = std::minmax({a.position.y, b.position.y, c.position.y});
    for (int y = std::max(clip.y, int(top) - 1); y < std::min(clip.w, int(bottom) + 1); ++y) {
        int64_t first = clip.x, last = clip.z - 1;
        for (const Edge& edge : edges) edge.cut(y, first, last);
        for (int64_t x = first; x <= last; ++x) {
            if (is_plain) {
                blend(int(x), y, plain);
                continue;
            }
            const glm::vec3 weights = glm::vec3(edges[0].at(x, y), edges[1].at(x, y), edges[2].at(x, y)) * per_area;
            const glm::vec4 texel =
                has_one_texel ? only_texel : texel_at(*texture, glm::mat3x2(a.uv, b.uv, c.uv) * weights);
            blend(int(x), y, glm::mat3x4(a.color, b.color, c.color) * weights * texel);
        }
    }
}

void Overlay::triangles(std::span<const OverlayVertex> vertices, std::span<const uint32_t> indices,
                        const Bitmap* texture, const Rectangle& clip) {
    if (indices.size() % 3 != 0 || (!indices.empty() && std::ranges::max(indices) >= vertices.size()))
        fail("an overlay's triangles need three indices each, all below the {} of their vertices", vertices.size());
    if (texture && (texture->rgba.empty() || texture->rgba.size() != size_t{4} * texture->width * texture->height))
        fail("an overlay's texture is {}x{}, but has {} bytes", texture->width, texture->height, texture->rgba.size());
    const glm::vec4 sides(clip.corner, clip.corner + clip.size);
    if (any(isnan(sides))) return;
    const glm::ivec4 within(round(clamp(sides, glm::vec4(0), glm::vec4(size_, size_))));
    for (size_t first = 0; first < indices.size(); first += 3)
        fill_triangle({vertices[indices[first]], vertices[indices[first + 1]], vertices[indices[first + 2]]}, texture,
                      within);
}

void Overlay::fill(const Rectangle& area, const glm::vec4& color) {
    const float reach = 2.0f * kLongestOverlaySide;
    const std::array<OverlayVertex, 3> over_all{
        {{{0, 0}, {}, color}, {{reach, 0}, {}, color}, {{0, reach}, {}, color}}};
    triangles(over_all, std::array{0U, 1U, 2U}, nullptr, area);
}

void Overlay::draw_on(Bitmap& picture) const {
    if (glm::uvec2(picture.width, picture.height) != size_ || picture.rgba.size() != size_t{4} * size_.x * size_.y)
        fail("an overlay of {}x{} does not fit a picture of {}x{}", size_.x, size_.y, picture.width, picture.height);
    for (glm::uvec2 pixel(0); pixel.y < size_.y; ++pixel.y) {
        for (pixel.x = 0; pixel.x < size_.x; ++pixel.x) {
            const uint32_t entry = tiles_[image::overlay_tile_of(pixel, size_.x)];
            const uint32_t top = entry == 0 ? 0 : texels_[image::overlay_texel_of(pixel, entry)];
            if (top == 0) continue;
            uint8_t* rgba = &picture.rgba[4 * (size_t{pixel.y} * size_.x + pixel.x)];
            const uint32_t both =
                image::bytes_over(top, premultiplied_bytes(glm::vec4(rgba[0], rgba[1], rgba[2], rgba[3]) / 255.0f));
            const uint32_t alpha = both >> 24;
            for (int channel = 0; channel < 3; ++channel)
                rgba[channel] = ((both >> 8 * channel & 255) * 255 + alpha / 2) / alpha;
            rgba[3] = alpha;
        }
    }
}

}  // namespace dewdrop
