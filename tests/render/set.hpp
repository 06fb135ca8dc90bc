#pragma once

#include <functional>
#include <optional>

#include <gtest/gtest.h>

#include <dewdrop/primitive.hpp>
#include <dewdrop/renderer.hpp>
#include <dewdrop/transform.hpp>

#include "support/meshes.hpp"

namespace dewdrop::test {

/// Exactly Lambertian.
Material matte(const glm::vec3& color = glm::vec3(0.8f));
Material unlit(const glm::vec3& color, float alpha = 1);

Mesh box(const glm::dvec3& size);
Mesh ball(double radius);
/// Faces +Y.
Mesh floor_of(double side);
/// Faces +Z.
Mesh card(double width, double height);

/// A snapshot under construction, and a renderer that keeps its state from one frame to the next.
class Set : public testing::Test {
protected:
    Set();

    void add(Mesh mesh, Material material, const Transform& transform = {});
    void add(Drawable drawable);
    void clear() { snapshot.drawables = nullptr; }
    void look(const glm::dvec3& from, const glm::dvec3& at, double fov = 45);

    Frame frame() { return renderer.render(snapshot, options); }
    Image radiance() { return frame().radiance; }
    Image pass(Pass pass);

    /// Where the camera sees a point, in pixels from the top left corner.
    glm::dvec2 project(const glm::dvec3& point) const;
    /// Through a pixel's centre, advancing one metre along the view axis.
    glm::dvec3 ray_through(uint32_t x, uint32_t y) const;
    /// The first three channels of the pixel that shows a point.
    glm::vec3 seen_at(const Image& image, const glm::dvec3& point) const;

    // NOLINTBEGIN(readability-identifier-naming): a fixture's members read as a test's own variables.
    Snapshot snapshot;
    RenderOptions options{.width = 96,
                          .height = 64,
                          .samples = 1,
                          .shadow_size = 512,
                          .read_radiance = true,
                          .global_illumination = false};
    std::vector<std::string> warnings;
    Renderer renderer;
    // NOLINTEND(readability-identifier-naming)
};

glm::vec3 color_at(const Image& image, uint32_t x, uint32_t y);
void for_each_pixel(const Image& image, const std::function<void(uint32_t x, uint32_t y)>& visit);
/// The least and the greatest of one channel.
std::pair<float, float> range_of(const Image& image, uint32_t channel = 0);
/// The share of values that differ by more than `tolerance` times the larger.
double share_differing(const Image& one, const Image& other, float tolerance);
/// The mean position, weighted by one channel.
glm::dvec2 centroid(const Image& image, uint32_t channel = 0);
double sum_of(const Image& image, uint32_t channel = 0);

}  // namespace dewdrop::test
