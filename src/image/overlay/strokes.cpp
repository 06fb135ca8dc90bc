// An overlay's lines and text, whose edges are smoothed by their distance from each pixel.
#include <algorithm>

#include <dewdrop/overlay.hpp>

#include "image/overlay/font.hpp"

namespace dewdrop {
namespace {

/// In the font's units.
constexpr float kPenRadius = 0.42f;
/// A line in the world is drawn in this many pieces.
constexpr int kLinePieces = 16;

/// The ends may be one point, as in the font's dots.
double distance_to_segment(const glm::dvec2& from, const glm::dvec2& to, const glm::dvec2& point) {
    const glm::dvec2 way = to - from;
    return distance(point, from + way * std::clamp(dot(point - from, way) / std::max(dot(way, way), 1e-20), 0.0, 1.0));
}

glm::vec4 covering(const glm::vec4& color, double radius, double away) {
    return {glm::vec3(color), color.a * std::clamp(radius + 0.5 - away, 0.0, std::min(2 * radius, 1.0))};
}

/// The pixels of a row or a column that lie between two places, as a first and one past the last.
glm::ivec2 pixels_between(double one, double other, double margin, uint32_t count) {
    return glm::clamp(glm::dvec2(std::floor(std::min(one, other) - margin), std::ceil(std::max(one, other) + margin)),
                      0.0, double(count));
}

/// With one byte for each character.
std::vector<std::string> lines_of(std::string_view text) {
    std::vector<std::string> lines(1);
    for (const char byte : text) {
        const bool continues = (byte & 0xc0) == 0x80;
        if (byte == '\n') {
            lines.emplace_back();
        } else if (!continues && byte != '\r') {
            lines.back() += byte == '\t' ? ' ' : byte;
        }
    }
    return lines;
}

}  // namespace

void Overlay::line(const glm::vec2& from, const glm::vec2& to, const glm::vec4& color, float width) {
    const glm::dvec2 start(from), way = glm::dvec2(to) - start;
    if (!std::isfinite(length(start) + length(way) + width) || width <= 0) return;
    const double margin = width / 2 + 0.5;
    const glm::ivec2 rows = pixels_between(from.y, to.y, margin, size_.y);
    for (int y = rows.x; y < rows.y; ++y) {
        const auto x_at = [&](double height, double if_level) {
            return start.x + way.x * (way.y == 0 ? if_level : std::clamp((height - start.y) / way.y, 0.0, 1.0));
        };
        const glm::ivec2 columns =
            pixels_between(x_at(y + 0.5 - margin, 0), x_at(y + 0.5 + margin, 1), margin, size_.x);
        for (int x = columns.x; x < columns.y; ++x)
            blend(x, y, covering(color, width / 2, distance_to_segment(from, to, glm::dvec2(x, y) + 0.5)));
    }
}

void Overlay::text(const glm::vec2& place, std::string_view text, const TextStyle& style) {
    const std::vector<std::string> lines = lines_of(text);
    const double unit = style.size / image::kGlyphCell.y, pen = kPenRadius * unit, halo = pen + std::max(unit / 2, 1.0);
    const glm::dvec2 cell = glm::dvec2(image::kGlyphCell) * unit;
    const glm::dvec2 whole = cell * glm::dvec2(std::ranges::max(lines, {}, &std::string::size).size(), lines.size());
    const glm::dvec2 origin = glm::dvec2(place) - whole * glm::dvec2(style.anchor);
    if (!std::isfinite(length(origin)) || !(unit > 0)) return;

    const auto draw = [&](unsigned char letter, const glm::dvec2& corner, const glm::vec4& color, double radius) {
        const glm::ivec2 rows = pixels_between(corner.y, corner.y + cell.y, radius, size_.y);
        const glm::ivec2 columns = pixels_between(corner.x, corner.x + cell.x, radius, size_.x);
        const std::vector<image::Stroke> strokes = image::strokes_of(letter);
        for (int y = rows.x; y < rows.y; ++y) {
            for (int x = columns.x; x < columns.y; ++x) {
                double away = INFINITY;
                for (const auto& [from, to] : strokes)
                    away = std::min(away, distance_to_segment(from, to, (glm::dvec2(x, y) + 0.5 - corner) / unit));
                blend(x, y, covering(color, radius, away * unit));
            }
        }
    };
    for (const auto& [color, radius] : {std::pair(style.outline, halo), std::pair(style.color, pen)}) {
        for (size_t row = 0; row < lines.size() && color.a > 0; ++row) {
            for (size_t column = 0; column < lines[row].size(); ++column)
                draw(lines[row][column], origin + cell * glm::dvec2(column, row), color, radius);
        }
    }
}

void Overlay::line(const Projector& view, const glm::dvec3& from, const glm::dvec3& to, const glm::vec4& color,
                   float width) {
    const auto seen = [&](double share) { return view.project(mix(from, to, share)); };
    // The place farthest toward `outside` that the lens still takes in.
    const auto last_seen = [&](double inside, double outside) {
        for (int halvings = 0; halvings < 20; ++halvings) {
            const double middle = (inside + outside) / 2;
            (seen(middle) ? inside : outside) = middle;
        }
        return seen(inside);
    };
    std::optional<std::array<glm::dvec2, 2>> straight;
    const auto draw_straight = [&] {
        // Projector has the centres of pixels at whole numbers.
        if (straight) line((*straight)[0] + 0.5, (*straight)[1] + 0.5, color, width);
    };
    for (int piece = 0; piece < kLinePieces; ++piece) {
        const double start = double(piece) / kLinePieces, end = double(piece + 1) / kLinePieces;
        std::optional<glm::dvec2> first = seen(start), last = seen(end);
        if (first && !last) last = last_seen(start, end);
        if (last && !first) first = last_seen(end, start);
        if (!first || !last) continue;
        // One that leaves by a panorama's side does not cross the picture to come back in.
        const std::optional<glm::dvec2> middle = seen((start + end) / 2);
        if (middle && distance(*first, *last) > size_.x / 2.0 && distance_to_segment(*first, *last, *middle) > 0.5)
            continue;
        if (straight && (*straight)[1] == *first && distance_to_segment((*straight)[0], *last, *first) < 0.02) {
            (*straight)[1] = *last;
        } else {
            draw_straight();
            straight = {*first, *last};
        }
    }
    draw_straight();
}

void Overlay::box(const Projector& view, const Bounds& box, const Transform& place, const glm::vec4& color,
                  float width) {
    if (box.empty()) return;
    const auto corner = [&](int bits) {
        return glm::dvec3(place.matrix() *
                          glm::dvec4(mix(box.min, box.max, glm::bvec3(bits & 1, bits & 2, bits & 4)), 1));
    };
    for (int bits = 0; bits < 8; ++bits) {
        for (const int axis : {1, 2, 4}) {
            if ((bits & axis) == 0) line(view, corner(bits), corner(bits | axis), color, width);
        }
    }
}

}  // namespace dewdrop
