#include "io/scene_file/sections.hpp"

namespace dewdrop::scene_file {
namespace {

constexpr std::string_view kColliderNames[] = {"auto", "box", "hull", "hulls", "cylinder"};
constexpr Range kStepRates{1, 100'000};

/// A name has no dot, and a file has one.
void read_collider(const Value& value, Assets& assets, RigidBody& body) {
    if (value.is_text() && value.text().find('.') != std::string::npos) {
        body.collider_model = assets.model(value);
    } else {
        value.read_choice(body.collider, kColliderNames);
    }
}

/// From xx, yy and zz, and perhaps xy, xz and yz.
glm::mat3 read_inertia(const Value& value) {
    const size_t count = value.is_list() ? value.items().size() : 0;
    if (count != 3 && count != 6) value.fail("expected [xx, yy, zz] or [xx, yy, zz, xy, xz, yz], in kg m^2");
    std::vector<double> entries = value.numbers(count);
    entries.resize(6);
    return glm::dmat3(entries[0], entries[3], entries[4], entries[3], entries[1], entries[5], entries[4], entries[5],
                      entries[2]);
}

/// From letters such as "xz", or a flag for all three.
glm::bvec3 read_axes(const Value& value) {
    if (!value || value.is_flag()) return glm::bvec3(value && value.flag());
    glm::bvec3 axes(false);
    for (const char letter : value.text()) {
        if (letter < 'x' || letter > 'z') value.fail("expected the letters of axes, such as \"xz\", or true for all");
        axes[letter - 'x'] = true;
    }
    return axes;
}

}  // namespace

std::optional<RigidBody> read_body(const Value& table, Assets& assets) {
    if (!table || (table.is_flag() && !table.flag())) return std::nullopt;
    RigidBody body;
    if (table.is_flag()) return body;
    table["mass"].read(body.mass, kNotNegative);
    table["density"].read(body.density, kPositive);
    table["friction"].read(body.friction, kNotNegative);
    table["restitution"].read(body.restitution, kFraction);
    table["velocity"].read(body.velocity);
    table["angular_velocity"].read(body.angular_velocity);
    body.angular_velocity = glm::radians(body.angular_velocity);
    table["linear_damping"].read(body.linear_damping, kNotNegative);
    table["angular_damping"].read(body.angular_damping, kNotNegative);
    read_collider(table["collider"], assets, body);
    table["center_of_mass"].read(body.center_of_mass);
    if (const Value inertia = table["inertia"]) body.inertia = read_inertia(inertia);
    body.locked = {read_axes(table["lock_position"]), read_axes(table["lock_rotation"])};
    table["trigger"].read(body.trigger);
    if (body.mass && table["density"]) table["density"].fail("give a mass or a density, not both");
    return body;
}

void read_physics(const Value& table, Assets& /*assets*/, Scene& scene) {
    physics::WorldSettings& settings = scene.physics;
    table["gravity"].read(settings.gravity);
    table["wind"].read(settings.wind);
    table["gusts"].read(settings.gusts, kFraction);
    table["rate"].read(settings.rate, kStepRates);
    table["substep_rate"].read(settings.substep_rate, kStepRates);
    table["sleep"].read(settings.sleep);
}

}  // namespace dewdrop::scene_file
