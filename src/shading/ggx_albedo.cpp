#include "shading/ggx_albedo.hpp"

#include <cmath>
#include <numbers>

#include <tbb/parallel_for.h>

namespace dewdrop::shading {
namespace {

constexpr uint32_t kTableSize = 32;
constexpr uint32_t kAlbedoSamples = 512;

/// A point of a Fibonacci lattice on half of the circle, the other half being its mirror image.
struct LatticePoint {
    float height;
    glm::vec2 around;
};

std::vector<LatticePoint> make_lattice() {
    std::vector<LatticePoint> lattice;
    for (uint32_t index = 0; index < kAlbedoSamples; ++index) {
        const double angle = std::numbers::pi * std::fmod((index + 0.5) * std::numbers::phi, 1.0);
        lattice.push_back({(index + 0.5f) / kAlbedoSamples, glm::vec2(std::cos(angle), std::sin(angle))});
    }
    return lattice;
}

/// Samples visible normals as points of a spherical cap (Dupuy and Benyoub, 2023).
glm::vec2 integrate(float cos_view, float alpha, const std::vector<LatticePoint>& lattice) {
    const glm::vec3 view(std::sqrt(1 - cos_view * cos_view), 0, cos_view);
    const glm::vec3 stretch(alpha, alpha, 1);
    const glm::vec3 stretched_view = glm::normalize(view * stretch);
    const auto smith_root = [&](float cosine) { return std::sqrt(glm::mix(cosine * cosine, 1.0f, alpha * alpha)); };

    glm::vec2 sum(0);
    for (const LatticePoint& point : lattice) {
        const float z = point.height * (1 + stretched_view.z) - stretched_view.z;
        const glm::vec3 on_cap(point.around * std::sqrt(1 - z * z), z);
        const glm::vec3 halfway = glm::normalize((on_cap + stretched_view) * stretch);
        const float cos_light = glm::reflect(-view, halfway).z;
        if (cos_light <= 0) continue;
        const float unshadowed = cos_light * (cos_view + smith_root(cos_view)) /
                                 (cos_light * smith_root(cos_view) + cos_view * smith_root(cos_light));
        const float grazing = 1 - glm::dot(view, halfway);
        const float fresnel = grazing * grazing * grazing * grazing * grazing;
        sum += unshadowed * glm::vec2(1 - fresnel, fresnel);
    }
    return sum / float(lattice.size());
}

}  // namespace

GgxAlbedo::GgxAlbedo() : table_(kTableSize * kTableSize) {
    const std::vector<LatticePoint> lattice = make_lattice();
    tbb::parallel_for(size_t{0}, table_.size(), [&](size_t index) {
        const glm::vec2 cell = glm::vec2(glm::uvec2(index % kTableSize, index / kTableSize)) / (kTableSize - 1.0f);
        const glm::vec2 squared = glm::max(cell * cell, 1e-4f);
        table_[index] = glm::vec4(integrate(squared.x, squared.y, lattice), 0, 0);
    });
}

glm::vec2 GgxAlbedo::at(float cos_view, float roughness) const {
    const glm::vec2 place =
        glm::clamp(glm::vec2(std::sqrt(std::abs(cos_view)), roughness), 0.0f, 1.0f) * (kTableSize - 1.0f);
    const glm::uvec2 cell = glm::min(glm::uvec2(place), kTableSize - 2);
    const glm::vec2 within = place - glm::vec2(cell);
    const auto row = [&](uint32_t y) {
        return glm::mix(glm::vec2(table_[y * kTableSize + cell.x]), glm::vec2(table_[y * kTableSize + cell.x + 1]),
                        within.x);
    };
    return glm::mix(row(cell.y), row(cell.y + 1), within.y);
}

gpu::TextureSlot GgxAlbedo::upload(gpu::Device& device) const {
    const gpu::Texture texture =
        device.upload_texture({kTableSize, kTableSize, 1, gpu::Format::rgba32f}, std::as_bytes(std::span(table_)));
    return device.bind(texture, {gpu::Addressing::clamp, gpu::Addressing::clamp});
}

}  // namespace dewdrop::shading
