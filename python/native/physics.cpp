// Shapes and worlds.

#include "binder.hpp"

namespace dewdrop::python {
namespace {

using physics::Shape;
using physics::World;

void bind_shapes(Binder& bind) {
    bind("shape_sphere", Shape::sphere);
    bind("shape_box", Shape::box);
    bind("shape_capsule", Shape::capsule);
    bind("shape_cylinder", Shape::cylinder);
    bind("shape_convex_hull", Shape::convex_hull);
    bind("shape_compound", Shape::compound);
    bind("shape_mesh", Shape::mesh);
    bind("shape_height_field", Shape::height_field);
    bind("shape_plane", Shape::plane);
    bind("shape_volume", &Shape::volume);
    bind("shape_center_of_mass", &Shape::center_of_mass);
    bind("shape_inertia", &Shape::inertia);
    bind("cloth_grid", physics::ClothMesh::grid);
}

template <typename Settings>
auto add(World& world, const Settings& settings) {
    return world.add(settings);
}

template <typename Id>
void remove(World& world, Id id) {
    world.remove(id);
}

template <typename Id>
auto state(const World& world, Id id, float blend) {
    return world.state(id, blend);
}

void bind_members(Binder& bind) {
    bind("add_body", add<physics::BodySettings>);
    bind("add_joint", add<physics::JointSettings>);
    bind("add_cloth", add<physics::ClothSettings>);
    bind("add_character", &World::add_character);
    bind("remove_body", remove<physics::BodyId>);
    bind("remove_joint", remove<physics::JointId>);
    bind("remove_cloth", remove<physics::ClothId>);
    bind("remove_character", remove<physics::CharacterId>);
    bind("contains_body", [](const World& world, physics::BodyId body) { return world.contains(body); });
    bind("contains_joint", [](const World& world, physics::JointId joint) { return world.contains(joint); });
    bind("body_state", state<physics::BodyId>);
    bind("cloth_state", state<physics::ClothId>);
    bind("character_state", state<physics::CharacterId>);
    bind("joint_state", [](const World& world, physics::JointId joint) { return world.state(joint); });
}

}  // namespace

void bind_physics(Binder& bind) {
    bind_shapes(bind);
    bind_members(bind);
    bind("make_world", [](const physics::WorldSettings& settings) { return World(settings); });
    bind("world_step", &World::step);
    bind("world_advance", &World::advance);
    bind("world_step_count", &World::step_count);
    bind("world_teleport", &World::teleport);
    bind("world_set_velocity", &World::set_velocity);
    bind("world_move_to", &World::move_to);
    bind("world_add_force", &World::add_force);
    bind("world_add_torque", &World::add_torque);
    bind("world_add_impulse", &World::add_impulse);
    bind("world_set_motor", &World::set_motor);
    bind("world_walk", &World::walk);
    bind("world_jump", &World::jump);
    bind("world_set_gravity", &World::set_gravity);
    bind("world_set_wind", &World::set_wind);
    bind("world_cast", &World::cast);
    bind("world_sweep", &World::sweep);
    bind("world_overlaps", &World::overlaps);
    bind("world_contacts", &World::contacts);
    bind("world_events", [](const World& world) { return std::vector(world.events().begin(), world.events().end()); });
    bind("world_broken_joints",
         [](const World& world) { return std::vector(world.broken_joints().begin(), world.broken_joints().end()); });
    bind("world_save", &World::save);
    bind("world_restore", &World::restore);
    bind("world_hash", &World::hash);
}

}  // namespace dewdrop::python
