#include "sim/dynamics/staging.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include "core/error_context.hpp"
#include "sim/dynamics/colliders.hpp"

namespace dewdrop {
namespace {

using physics::BodyId;
using physics::Motion;

constexpr size_t kMaxSceneBodies = 1'000'000;

class Stager {
public:
    Stager(const Scene& scene, const Cast& cast)
        : scene_(scene), actors_(cast.actors()), staging_{with_context("physics", [&] {
              return physics::World(scene.physics);
          })} {}

    Staging run(uint32_t first_cloth_id) && {
        for (size_t index = 0; index < scene_.objects.size(); ++index) {
            with_context(described("object", scene_.objects[index].name, index), [&] { add_object(index); });
        }
        for (size_t index = 0; index < scene_.joints.size(); ++index) {
            with_context(described("joint", "", index), [&] { add_joint(scene_.joints[index]); });
        }
        for (size_t index = 0; index < scene_.cloths.size(); ++index) {
            const SceneCloth& cloth = scene_.cloths[index];
            with_context(described("cloth", cloth.name, index), [&] { add_cloth(cloth, first_cloth_id + index); });
        }
        if (scene_.terrain && !(staging_.dynamics.empty() && staging_.cloths.empty())) add_terrain(*scene_.terrain);
        return std::move(staging_);
    }

private:
    struct Role {
        bool is_dynamic = false;
        bool rides_a_dynamic = false;  ///< Then where it will be is not known before a step.
        std::vector<BodyId> bodies;    ///< Of a dynamic object's copies.
    };

    struct Copy {
        size_t object;
        size_t copy;
    };

    void add_terrain(const Terrain& terrain) {
        staging_.world.add({.shape = physics::Shape::height_field(
                                {terrain.samples.x, terrain.samples.y, terrain.size, terrain.heights}),
                            .motion = Motion::fixed,
                            .friction = scene_.terrain_friction});
    }

    void add_object(size_t index) {
        const Object& object = scene_.objects[index];
        Role role;
        if (object.attachment) {
            const Role& carrier = roles_[names_.at(object.attachment->object)];
            role.rides_a_dynamic = carrier.is_dynamic || carrier.rides_a_dynamic;
        }
        if (object.body) {
            const bool is_plane = !object.model && object.shape && object.shape->type == PrimitiveType::plane;
            role.is_dynamic = object.body->mass ? *object.body->mass != 0 : !is_plane && !object.attachment;
            add_bodies(index, *object.body, role);
        }
        names_.emplace(object.name, index);
        roles_.push_back(std::move(role));
    }

    void add_bodies(size_t index, const RigidBody& body, Role& role) {
        const Object& object = scene_.objects[index];
        const Actor& actor = actors_[index];
        const bool has_velocity = body.velocity != glm::vec3(0) || body.angular_velocity != glm::vec3(0);
        if (object.attachment && (role.is_dynamic || has_velocity || role.rides_a_dynamic)) {
            fail(
                "an attached body cannot have a mass or a velocity, or be attached to a dynamic body; use a joint "
                "instead");
        }
        count_bodies(actor.placements().size());
        physics::BodySettings settings{.velocity = body.velocity,
                                       .angular_velocity = body.angular_velocity,
                                       .mass = body.mass,
                                       .density = body.density,
                                       .friction = body.friction,
                                       .restitution = body.restitution,
                                       .linear_damping = body.linear_damping,
                                       .angular_damping = body.angular_damping};
        std::vector<glm::dmat3> stretches;
        for (size_t copy = 0; copy < actor.placements().size(); ++copy) {
            const std::vector<Limb>& limbs = colliders_.limbs_of(object, actor, copy, body.collider, role.is_dynamic);
            if (limbs.size() > 1) count_bodies(limbs.size() - 1);
            for (const Limb& limb : limbs) {
                const bool moves =
                    has_velocity || object.attachment || (limb.node && actor.animator().moves(*limb.node));
                settings.shape = limb.shape;
                settings.motion = role.is_dynamic ? Motion::dynamic : moves ? Motion::kinematic : Motion::fixed;
                const BodyId id = add_at({index, copy}, limb.node, settings);
                if (!limb.node) role.bodies.push_back(id);
            }
            if (role.is_dynamic) stretches.push_back(stretch_of(actor, copy));
        }
        if (role.is_dynamic) {
            staging_.dynamics.push_back({index, role.bodies, std::move(stretches)});
        } else if (has_velocity) {
            staging_.gliders.push_back({index, body.velocity, body.angular_velocity, actor.placements()});
        }
    }

    void count_bodies(size_t more) {
        if ((body_count_ += more) > kMaxSceneBodies)
            fail("it takes the scene over the limit of {} bodies", kMaxSceneBodies);
    }

    BodyId add_at(Copy owner, std::optional<size_t> node, physics::BodySettings settings) {
        const Transform frame = actors_[owner.object].frame_of(node, owner.copy);
        settings.placement = {frame.position, glm::quat(frame.rotation)};
        const BodyId id = staging_.world.add(settings);
        if (settings.motion == Motion::kinematic) staging_.followers.push_back({id, owner.object, owner.copy, node});
        return id;
    }

    Copy find(const std::string& name) const {
        if (const auto found = names_.find(name); found != names_.end() && !name.empty()) {
            const size_t copies = actors_[found->second].placements().size();
            if (copies > 1) fail("\"{0}\" has copies; name one, from \"{0}.0\" to \"{0}.{1}\"", name, copies - 1);
            return {found->second, 0};
        }
        const size_t dot = name.rfind('.');
        const auto found = dot == std::string::npos ? names_.end() : names_.find(name.substr(0, dot));
        size_t copy = 0;
        const char* end = name.data() + name.size();
        if (found == names_.end() || std::from_chars(&name[dot + 1], end, copy) != std::from_chars_result{end, {}} ||
            copy >= actors_[found->second].placements().size()) {
            fail("no object is named \"{}\"", name);
        }
        return {found->second, copy};
    }

    /// A body that moves with an object or one of its joints. If the object has none, it is one that touches nothing.
    BodyId body_to_hold(const std::string& name, const std::string& joint = "") {
        const Copy owner = find(name);
        const Role& role = roles_[owner.object];
        if (role.rides_a_dynamic) fail("\"{}\" is attached to a dynamic body; name that body instead", name);
        if (role.is_dynamic && !joint.empty())
            fail("\"{}\" is a dynamic body, which moves as one; leave out the joint", name);
        if (joint.empty() && !role.bodies.empty()) return role.bodies[owner.copy];
        const std::optional<size_t> node =
            joint.empty() ? std::nullopt : std::optional(find_joint(actors_[owner.object].model(), {name, joint}));
        return add_at(owner, node, {.motion = Motion::kinematic, .layers = 0});
    }

    void add_joint(const SceneJoint& joint) {
        const BodyId body = body_to_hold(joint.object);
        const BodyId other = joint.other.empty() ? BodyId() : body_to_hold(joint.other);
        const auto position_of = [&](BodyId id) {
            return id ? staging_.world.state(id).placement.position : glm::dvec3(0);
        };
        staging_.world.add({joint.type, body, other, joint.anchor.value_or(position_of(body)),
                            joint.other_anchor.value_or(position_of(other)), joint.axis, joint.limits, joint.collide});
    }

    void add_pins(const ScenePin& pin, physics::ClothSettings& cloth) {
        const BodyId body = pin.object.empty() ? BodyId() : body_to_hold(pin.object, pin.joint);
        for (const uint32_t vertex : pin.vertices) cloth.pins.push_back({vertex, body});
        if (pin.within.empty()) return;
        const size_t before = cloth.pins.size();
        Bounds whole;
        for (uint32_t vertex = 0; vertex < cloth.mesh.positions.size(); ++vertex) {
            constexpr double kRounding = 1e-5;
            const glm::dvec3 position = cloth.placement.position + glm::dvec3(cloth.mesh.positions[vertex]);
            whole.include(position);
            if (glm::distance(glm::clamp(position, pin.within.min, pin.within.max), position) < kRounding)
                cloth.pins.push_back({vertex, body});
        }
        if (cloth.pins.size() > before) return;
        fail(
            "no vertex is within a pin's box; the cloth lies between [{:.4g}, {:.4g}, {:.4g}] and [{:.4g}, {:.4g}, "
            "{:.4g}]",
            whole.min.x, whole.min.y, whole.min.z, whole.max.x, whole.max.y, whole.max.z);
    }

    void add_cloth(const SceneCloth& cloth, uint32_t id) {
        ClothSkin skin(cloth, id);
        physics::ClothSettings settings{skin.rest_shape(), {cloth.transform.position}, cloth.fabric};
        for (const ScenePin& pin : cloth.pins) add_pins(pin, settings);
        staging_.cloths.push_back({staging_.world.add(settings), std::move(skin)});
        include_reach(settings);
    }

    void include_reach(const physics::ClothSettings& cloth) {
        const glm::dvec3& origin = cloth.placement.position;
        Bounds pins;
        for (const physics::ClothPin& pin : cloth.pins)
            pins.include(origin + glm::dvec3(cloth.mesh.positions[pin.vertex]));
        const glm::dvec3 gravity = scene_.physics.gravity;
        for (const glm::vec3& offset : cloth.mesh.positions) {
            const glm::dvec3 position = origin + glm::dvec3(offset);
            staging_.cloth_reach.include(position);
            if (pins.empty() || gravity == glm::dvec3(0)) continue;
            const glm::dvec3 hook = glm::clamp(position, pins.min, pins.max);
            staging_.cloth_reach.include(hook + glm::normalize(gravity) * glm::distance(hook, position));
        }
    }

    const Scene& scene_;
    const std::vector<Actor>& actors_;
    Staging staging_;
    ColliderMaker colliders_;
    std::vector<Role> roles_;
    std::map<std::string, size_t> names_;  ///< The first object of each.
    size_t body_count_ = 0;
};

}  // namespace

Staging stage(const Scene& scene, const Cast& cast, uint32_t first_cloth_id) {
    return Stager(scene, cast).run(first_cloth_id);
}

std::string name_of_copy(const Actor& actor, size_t copy) {
    return actor.placements().size() == 1 || actor.name().empty() ? actor.name()
                                                                  : fmt::format("{}.{}", actor.name(), copy);
}

}  // namespace dewdrop
