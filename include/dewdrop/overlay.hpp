#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <dewdrop/bounds.hpp>
#include <dewdrop/image.hpp>
#include <dewdrop/projector.hpp>
#include <dewdrop/transform.hpp>

namespace dewdrop {

namespace image {
struct OverlayAccess;
}

/// Part of a picture or a window, in pixels from its top left corner.
struct Rectangle {
    glm::vec2 corner{0};
    glm::vec2 size{0};
};

struct TextStyle {
    float size = 20;  ///< Pixels from one line to the next. Each character is 0.6 times as wide.
    glm::vec4 color{1};
    glm::vec4 outline{0, 0, 0, 0.6f};  ///< Keeps it legible on any picture.
    glm::vec2 anchor{0};               ///< The point of the text that is placed, from 0 at its top left to 1.
};

struct OverlayVertex {
    glm::vec2 position{0};
    glm::vec2 uv{0};
    glm::vec4 color{1};
};

/// Text, lines and triangles to lay over a picture from any renderer, or to give to a Presenter. Each is drawn over
/// those before it, on the CPU, and only the parts that they touch take time and memory.
///
/// Colours are sRGB from 0 to 1, with alpha. What is not finite is left out.
class Overlay {
public:
    /// Throws past 16,384 pixels either way.
    Overlay(uint32_t width, uint32_t height);

    glm::uvec2 size() const { return size_; }
    void clear();

    /// UTF-8, in lines. A character that is not ASCII shows as a box.
    void text(const glm::vec2& place, std::string_view text, const TextStyle& style = {});
    void line(const glm::vec2& from, const glm::vec2& to, const glm::vec4& color, float width = 1.5f);
    void fill(const Rectangle& area, const glm::vec4& color);
    /// Three indices each, as Dear ImGui gives them. The texture multiplies the colours, and may be null. Throws for an
    /// index that is out of range.
    void triangles(std::span<const OverlayVertex> vertices, std::span<const uint32_t> indices, const Bitmap* texture,
                   const Rectangle& clip);

    // These are in the world, and nothing there hides them. They bend as the lens does.
    void line(const Projector& view, const glm::dvec3& from, const glm::dvec3& to, const glm::vec4& color,
              float width = 1.5f);
    void box(const Projector& view, const Bounds& box, const Transform& place, const glm::vec4& color,
             float width = 1.5f);

    /// Throws if the picture has another size.
    void draw_on(Bitmap& picture) const;

private:
    friend struct image::OverlayAccess;

    void blend(int x, int y, const glm::vec4& color);
    void blend(int x, int y, uint32_t color);  ///< As `texels_` has them.
    void fill_triangle(std::array<OverlayVertex, 3> corners, const Bitmap* texture, const glm::ivec4& clip);

    glm::uvec2 size_;
    std::vector<uint32_t> tiles_;   ///< Row by row: 0, or one more than its place among those in `texels_`.
    std::vector<uint32_t> texels_;  ///< Multiplied by alpha.
};

}  // namespace dewdrop
