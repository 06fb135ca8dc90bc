#include "sim/dynamics/physics_binding.hpp"

#include <algorithm>

#include "core/error_context.hpp"
#include "core/whole_number.hpp"
#include "scene/scene_limits.hpp"
#include "sim/dynamics/colliders.hpp"

namespace dewdrop {
namespace {

using physics::BodyId;
using physics::Motion;

class PhysicsBinder {
public:
    PhysicsBinder(const Scene& scene, const ActorSet& actor_set)
        : scene_(scene), actors_(actor_set.actors()), binding_{with_context("physics", [&] {
              return physics::World(scene.physics);
          })} {}

    PhysicsBinding run(uint32_t first_cloth_id) && {
        for (size_t index = 0; index < scene_.objects.size(); ++index) {
            with_context(described("object", scene_.objects[index].name, index), [&] { add_object(index); });
        }
        for (size_t index = 0; index < scene_.joints.size(); ++index) {
            with_context(described("joint", scene_.joints[index].name, index),
                         [&] { add_joint(scene_.joints[index]); });
        }
        for (size_t index = 0; index < scene_.cloths.size(); ++index) {
            const SceneCloth& cloth = scene_.cloths[index];
            with_context(described("cloth", cloth.name, index), [&] { add_cloth(cloth, first_cloth_id + index); });
        }
        if (scene_.terrain && (body_count_ > 0 || !binding_.cloths.empty())) add_terrain(*scene_.terrain);
        return std::move(binding_);
    }

private:
    struct Role {
        bool is_dynamic = false;
        bool rides_a_dynamic = false;  ///< Then where it will be is not known before a step.
    };

    using Copy = PhysicsBinding::Copy;

    void add_terrain(const Terrain& terrain) {
        binding_.world.add({.shape = physics::Shape::height_field(
                                {terrain.samples.x, terrain.samples.y, terrain.size, terrain.heights}),
                            .motion = Motion::fixed,
                            .friction = scene_.terrain_friction});
    }

    void add_object(size_t index) {
        const Object& object = scene_.objects[index];
        Role role{is_dynamic(object)};
        binding_.objects.push_back({actors_[index].placements().size()});
        if (object.attachment) {
            const Role& carrier = roles_[binding_.object_names.at(object.attachment->object)];
            role.rides_a_dynamic = carrier.is_dynamic || carrier.rides_a_dynamic;
        }
        if (object.body) add_bodies(index, *object.body, role);
        binding_.object_names.emplace(object.name, index);
        roles_.push_back(role);
    }

    void add_bodies(size_t index, const RigidBody& body, const Role& role) {
        const Object& object = scene_.objects[index];
        const Actor& actor = actors_[index];
        const bool has_velocity = body.velocity != glm::vec3(0) || body.angular_velocity != glm::vec3(0);
        if (object.attachment && (role.is_dynamic || has_velocity || role.rides_a_dynamic)) {
            fail(
                "an attached body cannot have a mass or a velocity, or be attached to a dynamic body; use a joint "
                "instead");
        }
        if (!object.path.empty() && (role.is_dynamic || has_velocity))
            fail("a body on a path cannot have a mass or a velocity");
        count_bodies(actor.placements().size());
        physics::BodySettings settings{.velocity = body.velocity,
                                       .angular_velocity = body.angular_velocity,
                                       .mass = body.mass,
                                       .density = body.density,
                                       .friction = body.friction,
                                       .restitution = body.restitution,
                                       .linear_damping = body.linear_damping,
                                       .angular_damping = body.angular_damping,
                                       .inertia = body.inertia,
                                       .locked = body.locked,
                                       .trigger = body.trigger};
        std::vector<BodyId>& bodies = binding_.objects[index].bodies;
        std::vector<glm::dmat3> stretches;
        for (size_t copy = 0; copy < actor.placements().size(); ++copy) {
            const std::vector<Limb>& limbs = colliders_.limbs_of(object, actor, copy, role.is_dynamic);
            if (body.center_of_mass)
                settings.center_of_mass = glm::mat3(stretch_of(actor, copy)) * *body.center_of_mass;
            if (limbs.size() > 1) count_bodies(limbs.size() - 1);
            for (const Limb& limb : limbs) {
                const bool moves = has_velocity || object.attachment || !object.path.empty() ||
                                   (limb.node && actor.timeline().moves(*limb.node));
                settings.shape = limb.shape;
                settings.motion = role.is_dynamic ? Motion::dynamic : moves ? Motion::kinematic : Motion::fixed;
                const BodyId id = add_at({index, copy}, limb.node, settings);
                if (!limb.node) bodies.push_back(id);
            }
            if (role.is_dynamic) stretches.push_back(stretch_of(actor, copy));
        }
        if (role.is_dynamic) {
            binding_.dynamics.push_back({index, bodies, std::move(stretches)});
        } else if (has_velocity) {
            binding_.gliders.push_back({index, body.velocity, body.angular_velocity, actor.placements(),
                                        object.follows_terrain ? scene_.terrain : nullptr});
        }
    }

    void count_bodies(size_t more) {
        if ((body_count_ += more) > kMaxSceneBodies)
            fail("it takes the scene over the limit of {} bodies", kMaxSceneBodies);
    }

    BodyId add_at(Copy owner, std::optional<size_t> node, physics::BodySettings settings) {
        const Transform frame = actors_[owner.object].frame_of(node, owner.copy);
        settings.placement = {frame.position, glm::quat(frame.rotation)};
        const BodyId id = binding_.world.add(settings);
        if (settings.motion == Motion::kinematic) binding_.followers.push_back({id, owner.object, owner.copy, node});
        return id;
    }

    /// A body that moves with an object or one of its joints. If the object has none, it is one that touches nothing.
    BodyId body_to_hold(const std::string& name, const std::string& joint = "") {
        const Copy owner = binding_.find(name);
        const Role& role = roles_[owner.object];
        if (role.rides_a_dynamic) fail("\"{}\" is attached to a dynamic body; name that body instead", name);
        if (role.is_dynamic && !joint.empty())
            fail("\"{}\" is a dynamic body, which moves as one; leave out the joint", name);
        const std::vector<BodyId>& bodies = binding_.objects[owner.object].bodies;
        if (joint.empty() && !bodies.empty()) return bodies[owner.copy];
        const std::optional<size_t> node =
            joint.empty() ? std::nullopt : std::optional(find_joint(actors_[owner.object].model(), {name, joint}));
        return add_at(owner, node, {.motion = Motion::kinematic, .layers = 0});
    }

    void add_joint(const SceneJoint& joint) {
        const BodyId body = body_to_hold(joint.object);
        const BodyId other = joint.other.empty() ? BodyId() : body_to_hold(joint.other);
        const auto position_of = [&](BodyId id) {
            return id ? binding_.world.state(id).placement.position : glm::dvec3(0);
        };
        const physics::JointId id = binding_.world.add(
            {joint.type, body, other, joint.anchor.value_or(position_of(body)),
             joint.other_anchor.value_or(position_of(other)), joint.axis, joint.limits, joint.collide, joint.cone,
             joint.twist, joint.motor, joint.spring, joint.break_force, joint.break_torque});
        if (!joint.name.empty()) binding_.joint_names.emplace(joint.name, id);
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
        binding_.cloths.push_back({binding_.world.add(settings), std::move(skin)});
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
            binding_.cloth_reach.include(position);
            if (pins.empty() || gravity == glm::dvec3(0)) continue;
            const glm::dvec3 hook = glm::clamp(position, pins.min, pins.max);
            binding_.cloth_reach.include(hook + glm::normalize(gravity) * glm::distance(hook, position));
        }
    }

    const Scene& scene_;
    const std::vector<Actor>& actors_;
    PhysicsBinding binding_;
    ColliderMaker colliders_;
    std::vector<Role> roles_;
    size_t body_count_ = 0;
};

}  // namespace

PhysicsBinding::Copy PhysicsBinding::find(const std::string& name) const {
    if (const auto found = object_names.find(name); found != object_names.end() && !name.empty()) {
        const size_t copies = objects[found->second].copies;
        if (copies > 1) fail("\"{0}\" has copies; name one, from \"{0}.0\" to \"{0}.{1}\"", name, copies - 1);
        return {found->second, 0};
    }
    const size_t dot = name.rfind('.');
    const auto found = dot == std::string::npos ? object_names.end() : object_names.find(name.substr(0, dot));
    const std::optional<size_t> copy = whole_number_in(std::string_view(name).substr(dot + 1));
    if (found == object_names.end() || !copy || *copy >= objects[found->second].copies)
        fail("no object is named \"{}\"", name);
    return {found->second, *copy};
}

BodyId PhysicsBinding::body_named(const std::string& name) const {
    const auto [object, copy] = find(name);
    if (objects[object].bodies.empty())
        fail("\"{}\" has no body that moves as one; give it a body with a solid collider", name);
    return objects[object].bodies[copy];
}

physics::JointId PhysicsBinding::joint_named(const std::string& name) const {
    const auto found = joint_names.find(name);
    if (found == joint_names.end()) fail("no joint is named \"{}\"", name);
    return found->second;
}

PhysicsBinding bind_physics(const Scene& scene, const ActorSet& actor_set, uint32_t first_cloth_id) {
    return PhysicsBinder(scene, actor_set).run(first_cloth_id);
}

std::string name_of_copy(const Actor& actor, size_t copy) {
    return actor.placements().size() == 1 || actor.name().empty() ? actor.name()
                                                                  : fmt::format("{}.{}", actor.name(), copy);
}

}  // namespace dewdrop
