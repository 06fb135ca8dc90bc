#include "render/environment/environment_light.hpp"

#include <algorithm>
#include <bit>

#include <glm/gtc/constants.hpp>

#include "render/environment/prefilter.hpp"
#include "scene/validation/validate_snapshot.hpp"

namespace dewdrop::render {
namespace {

constexpr uint32_t kWidestReflections = 2048;
constexpr uint32_t kWidestBackground = 4096;
constexpr uint32_t kHarmonicsWidth = 128;

uint32_t background_width(const Image& image) {
    return std::clamp(std::bit_ceil(image.width), 2 * kFirstRoughWidth, kWidestBackground);
}

}  // namespace

void EnvironmentLight::update(const Environment& environment) {
    validate(environment);
    const std::shared_ptr<const Image>& image = environment.image;
    filtered_ = image ? *filtered_images_.get(image.get(), {image}, [&] { return filter(image); }) : Filtered();
    const bool shows_image = image && !environment.backdrop && !environment.transparent;
    const uint32_t width = shows_image ? background_width(*image) : 0;
    const auto upload_background = [&] { return upload(mip_chain(resample(*image, width), 2)); };
    background_ = shows_image ? *backgrounds_.get(image.get(), {image}, upload_background) : gpu::TextureSlot();
    filtered_images_.sweep(false);
    backgrounds_.sweep(false);

    const float angle = glm::radians(environment.rotation);
    record_ = {.reflections = environment.image ? filtered_.reflections.index() : kNoTexture,
               .color = max(environment.color, 0.0f),
               .first_rough_level = float(filtered_.first_rough_level),
               .background_color =
                   environment.transparent ? vec3(0) : max(environment.backdrop.value_or(environment.color), 0.0f),
               .background = shows_image ? background_.index() : kNoTexture,
               .turn = {std::cos(angle), std::sin(angle)},
               .background_alpha = environment.transparent ? 0.0f : 1.0f,
               .background_texels_per_radian = width / glm::two_pi<float>(),
               .haze_per_metre = environment.haze > 0 ? 1 / environment.haze : 0,
               .sun = shading::visible_sun(environment)};
    std::ranges::copy(filtered_.harmonics, record_.harmonics);
}

std::optional<Sun> EnvironmentLight::sun() const {
    if (!filtered_.sun || is_dark()) return std::nullopt;
    const auto& [toward, irradiance, radius] = *filtered_.sun;
    const vec2 turn = record_.turn;
    return Sun{{turn.x * toward.x + turn.y * toward.z, toward.y, turn.x * toward.z - turn.y * toward.x},
               irradiance * record_.color,
               radius};
}

EnvironmentLight::Filtered EnvironmentLight::filter(const std::shared_ptr<const Image>& image) {
    Panorama radiance = resample(*image, std::min(background_width(*image), kWidestReflections));
    Filtered filtered{.sun = extract_sun(radiance)};
    filtered.harmonics = irradiance_harmonics(mip_chain(radiance.halved(), kHarmonicsWidth).back());
    const std::vector<Panorama> levels = reflection_levels(std::move(radiance));
    filtered.reflections = upload(levels);
    filtered.first_rough_level = levels.size() - kRoughLevels;
    return filtered;
}

gpu::TextureSlot EnvironmentLight::upload(const std::vector<Panorama>& levels) {
    std::vector<vec4> texels;
    texels.reserve(levels[0].texels.size() * 4 / 3);
    for (const Panorama& level : levels) texels.insert(texels.end(), level.texels.begin(), level.texels.end());
    const gpu::TextureShape shape{levels[0].width, levels[0].height(), uint32_t(levels.size()), gpu::Format::rgba32f};
    return device_.bind(device_.upload_texture(shape, std::as_bytes(std::span(texels))), {.v = gpu::Addressing::clamp});
}

}  // namespace dewdrop::render
