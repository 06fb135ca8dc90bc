#include "shading/ggx_albedo.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include <tbb/parallel_for.h>

#include "gpu/device.hpp"
#include "shading/brdf.h"

namespace dewdrop::shading {
namespace {

constexpr uint32_t kTableSize = kGgxAlbedoSize;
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

    glm::vec2 sum(0);
    for (const LatticePoint& point : lattice) {
        const float z = point.height * (1 + stretched_view.z) - stretched_view.z;
        const glm::vec3 on_cap(point.around * std::sqrt(1 - z * z), z);
        const glm::vec3 halfway = glm::normalize((on_cap + stretched_view) * stretch);
        const float cos_light = glm::reflect(-view, halfway).z;
        if (cos_light <= 0) continue;
        const float unshadowed =
            2 * cos_light * (cos_view + smith_root(cos_view, alpha)) * ggx_visibility(cos_view, cos_light, alpha);
        sum += unshadowed * glm::vec2(schlick_fresnel({1, 0, 0}, {0, 1, 0}, glm::dot(view, halfway)));
    }
    return sum / float(lattice.size());
}

float cosine_of(uint32_t column) {
    const float root = column / (kTableSize - 1.0f);
    return std::max(root * root, 1e-4f);
}

/// A sum over rings of lights, which crowd toward the horizon as the lobe does.
void integrate_sheen(float roughness, std::span<float> row) {
    constexpr uint32_t kRings = 16, kSectors = 8;
    const float alpha = sheen_alpha(roughness);
    std::array<float, kSectors> turns{};
    for (uint32_t sector = 0; sector < kSectors; ++sector) turns[sector] = std::cos(kPi * (sector + 0.5f) / kSectors);
    std::array<float, kTableSize> view_masking{};
    for (uint32_t column = 0; column < kTableSize; ++column)
        view_masking[column] = sheen_masking(cosine_of(column), alpha);
    for (uint32_t ring = 0; ring < kRings; ++ring) {
        const float root = (ring + 0.5f) / kRings, cos_light = root * root;
        const float solid_angle = 4 * kPi * root / (kRings * kSectors), masking = sheen_masking(cos_light, alpha);
        for (uint32_t column = 0; column < kTableSize; ++column) {
            const float cos_view = cosine_of(column), rise = cos_view + cos_light;
            const float sines = std::sqrt((1 - cos_view * cos_view) * (1 - cos_light * cos_light));
            float fibres = 0;
            for (const float turn : turns)
                fibres += sheen_distribution(1 - rise * rise / (2 + 2 * (cos_view * cos_light + sines * turn)), alpha);
            row[column] += solid_angle * sheen_reflection(fibres, view_masking[column] + masking, cos_view);
        }
    }
}

template <typename Entry>
Entry look_up(const std::vector<Entry>& table, float cos_view, float roughness) {
    const glm::vec2 place =
        glm::clamp(glm::vec2(std::sqrt(std::abs(cos_view)), roughness), 0.0f, 1.0f) * (kTableSize - 1.0f);
    const glm::uvec2 cell = glm::min(glm::uvec2(place), kTableSize - 2);
    const glm::vec2 within = place - glm::vec2(cell);
    const auto row = [&](uint32_t y) {
        return glm::mix(table[y * kTableSize + cell.x], table[y * kTableSize + cell.x + 1], within.x);
    };
    return glm::mix(row(cell.y), row(cell.y + 1), within.y);
}

}  // namespace

GgxAlbedo::GgxAlbedo() : table_(kTableSize * kTableSize), sheen_table_(table_.size()) {
    const std::vector<LatticePoint> lattice = make_lattice();
    tbb::parallel_for(size_t{0}, table_.size(), [&](size_t index) {
        const glm::vec2 cell = glm::vec2(glm::uvec2(index % kTableSize, index / kTableSize)) / (kTableSize - 1.0f);
        const glm::vec2 squared = glm::max(cell * cell, 1e-4f);
        table_[index] = integrate(squared.x, squared.y, lattice);
        if (cell.x == 0) integrate_sheen(cell.y, std::span(sheen_table_).subspan(index, kTableSize));
    });
}

glm::vec2 GgxAlbedo::at(float cos_view, float roughness) const {
    return look_up(table_, cos_view, roughness);
}

float GgxAlbedo::sheen_at(float cos_view, float roughness) const {
    return look_up(sheen_table_, cos_view, roughness);
}

gpu::TextureSlot GgxAlbedo::upload(gpu::Device& device) const {
    std::vector<glm::vec4> texels(table_.size());
    for (size_t index = 0; index < texels.size(); ++index) texels[index] = {table_[index], sheen_table_[index], 0};
    const gpu::Texture texture =
        device.upload_texture({kTableSize, kTableSize, 1, gpu::Format::rgba32f}, std::as_bytes(std::span(texels)));
    return device.bind(texture, {gpu::Addressing::clamp, gpu::Addressing::clamp});
}

}  // namespace dewdrop::shading
