#include "bullet.hpp"

#include <BulletCollision/NarrowPhaseCollision/btGjkEpa2.h>
#include <BulletSoftBody/btSoftBodyHelpers.h>
#include <BulletSoftBody/btSoftBodyRigidBodyCollisionConfiguration.h>
#include <BulletSoftBody/btSoftRigidDynamicsWorld.h>
#include <btBulletDynamicsCommon.h>

#include "physics/shapes/shape_data.hpp"

namespace dewdrop::physics::scenes {

namespace {

btVector3 to_bullet(const vec3& vector) {
    return {vector.x, vector.y, vector.z};
}

vec3 from_bullet(const btVector3& vector) {
    return {vector.x(), vector.y(), vector.z()};
}

btTransform to_bullet(const quat& rotation, const vec3& position) {
    return btTransform({rotation.x, rotation.y, rotation.z, rotation.w}, to_bullet(position));
}

std::unique_ptr<btConvexShape> to_bullet(const Convex& convex) {
    if (convex.kind == ConvexKind::sphere) return std::make_unique<btSphereShape>(convex.radius);
    if (convex.kind == ConvexKind::capsule)
        return std::make_unique<btCapsuleShape>(convex.radius, 2 * convex.half_size.y);
    if (convex.kind == ConvexKind::box) return std::make_unique<btBoxShape>(to_bullet(convex.half_size));
    if (convex.kind == ConvexKind::cylinder) return std::make_unique<btCylinderShape>(to_bullet(convex.half_size));
    const std::vector<vec3>& corners = convex.hull->corners;
    return std::make_unique<btConvexHullShape>(&corners[0].x, corners.size(), sizeof(vec3));
}

}  // namespace

std::optional<Separation> bullet_separation(const Convex& a, const Convex& b) {
    const auto first = to_bullet(a), second = to_bullet(b);
    // Bullet rounds polyhedra off by a margin, and measures a gap without the margins, which are the radii.
    if (!a.is_round()) first->setMargin(0);
    if (!b.is_round()) second->setMargin(0);
    const btTransform first_place = to_bullet(quat_cast(a.place.axes), a.place.origin);
    const btTransform second_place = to_bullet(quat_cast(b.place.axes), b.place.origin);
    const btVector3 guess = second_place.getOrigin() - first_place.getOrigin();
    btGjkEpaSolver2::sResults result;
    if (btGjkEpaSolver2::Distance(first.get(), first_place, second.get(), second_place, guess, result) ||
        btGjkEpaSolver2::Penetration(first.get(), first_place, second.get(), second_place, guess, result, false)) {
        // Its normal is in the frame of the first shape, and points toward it.
        return Separation{a.place.axes * -from_bullet(result.normal), result.distance - a.radius - b.radius};
    }
    return std::nullopt;
}

struct BulletWorld::Parts {
    btSoftBodyRigidBodyCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broad_phase;
    btSequentialImpulseConstraintSolver solver;
    btTriangleMesh mesh;
    std::vector<Placement> origins;  ///< Of each shape, in its body's frame.
    std::vector<std::unique_ptr<btCollisionShape>> shapes;
    std::vector<std::unique_ptr<btRigidBody>> bodies;
    std::unique_ptr<btSoftBody> cloth;
    std::unique_ptr<btDiscreteDynamicsWorld> world;

    btCollisionShape* add_convex(const Convex& convex, float margin) {
        btCollisionShape* shape = shapes.emplace_back(to_bullet(convex)).get();
        if (convex.hull) shape->setMargin(margin);
        return shape;
    }

    /// `turn` leads from the shape's axes to the body's.
    btCollisionShape* add_compound(const ShapeData& shape, const quat& turn, float margin) {
        auto compound = std::make_unique<btCompoundShape>();
        for (const Convex& part : shape.parts)
            compound->addChildShape(to_bullet(turn * quat_cast(part.place.axes), turn * part.place.origin),
                                    add_convex(part, margin));
        return shapes.emplace_back(std::move(compound)).get();
    }

    btCollisionShape* add_shape(const ShapeData& shape, float margin) {
        if (!shape.surface) return add_convex(shape.parts[0], margin);
        shape.surface->query(shape.bounds, [&](uint32_t index) {
            const Triangle corners = shape.surface->triangle(index);
            mesh.addTriangle(to_bullet(corners[0]), to_bullet(corners[1]), to_bullet(corners[2]));
        });
        return shapes.emplace_back(std::make_unique<btBvhTriangleMeshShape>(&mesh, true)).get();
    }
};

BulletWorld::BulletWorld(const BodyList& bodies, float margin) : parts_(std::make_unique<Parts>()) {
    Parts& parts = *parts_;
    parts.world = std::make_unique<btDiscreteDynamicsWorld>(&parts.dispatcher, &parts.broad_phase, &parts.solver,
                                                            &parts.configuration);
    parts.world->setGravity(to_bullet(WorldSettings().gravity));
    for (const BodySettings& settings : bodies) {
        const ShapeData& data = ShapeData::of(settings.shape);
        const float mass = settings.mass.value_or(0);
        // Bullet's own inertia for a compound is that of its box.
        const bool is_compound = data.parts.size() > 1;
        const quat axes = is_compound ? data.principal.rotation : quat(1, 0, 0, 0);
        btRigidBody::btRigidBodyConstructionInfo info(
            mass, nullptr,
            is_compound ? parts.add_compound(data, conjugate(axes), margin) : parts.add_shape(data, margin),
            to_bullet(data.principal.moments * mass));
        if (mass > 0 && !is_compound) info.m_collisionShape->calculateLocalInertia(mass, info.m_localInertia);
        const Placement& placement = settings.placement;
        info.m_startWorldTransform =
            to_bullet(placement.rotation * axes, vec3(placement.position) + placement.rotation * data.center);
        parts.origins.push_back({conjugate(axes) * -data.center, conjugate(axes)});
        info.m_friction = std::sqrt(settings.friction);  // Bullet multiplies the two.
        btRigidBody& body = *parts.bodies.emplace_back(std::make_unique<btRigidBody>(info));
        if (mass > 0) body.setActivationState(DISABLE_DEACTIVATION);
        parts.world->addRigidBody(&body);
    }
}

BulletWorld::BulletWorld(const ClothSettings& cloth, uint32_t resolution, int iterations)
    : parts_(std::make_unique<Parts>()) {
    Parts& parts = *parts_;
    auto world = std::make_unique<btSoftRigidDynamicsWorld>(&parts.dispatcher, &parts.broad_phase, &parts.solver,
                                                            &parts.configuration);
    world->getWorldInfo().m_gravity = to_bullet(WorldSettings().gravity);
    const std::vector<vec3>& points = cloth.mesh.positions;
    const auto side = static_cast<int>(resolution);
    parts.cloth.reset(btSoftBodyHelpers::CreatePatch(
        world->getWorldInfo(), to_bullet(points.front()), to_bullet(points[side - 1]),
        to_bullet(points[points.size() - side]), to_bullet(points.back()), side, side, 0, true));
    parts.cloth->setTotalMass(cloth.fabric.density);
    for (const ClothPin& pin : cloth.pins) parts.cloth->setMass(static_cast<int>(pin.vertex), 0);
    parts.cloth->m_cfg.piterations = iterations;
    parts.cloth->m_cfg.kDP = 0.03f;  // Settles it about as soon as the air settles ours.
    // In the order made, each link waits for the one before it; this is Bullet's remedy.
    btSoftBodyHelpers::ReoptimizeLinkOrder(parts.cloth.get());
    world->addSoftBody(parts.cloth.get());
    parts.world = std::move(world);
}

BulletWorld::~BulletWorld() = default;

void BulletWorld::step() {
    parts_->world->stepSimulation(1.0f / 60, 0);
}

glm::dvec3 BulletWorld::position(size_t body) const {
    return from_bullet(parts_->bodies[body]->getCenterOfMassPosition());
}

Placement BulletWorld::placement(size_t body) const {
    const btQuaternion turn = parts_->bodies[body]->getOrientation();
    const quat rotation(turn.w(), turn.x(), turn.y(), turn.z());
    const Placement& origin = parts_->origins[body];
    return {position(body) + dvec3(rotation * vec3(origin.position)), rotation * origin.rotation};
}

std::vector<glm::vec3> BulletWorld::cloth_positions() const {
    std::vector<vec3> positions(parts_->cloth->m_nodes.size());
    for (size_t index = 0; index < positions.size(); ++index)
        positions[index] = from_bullet(parts_->cloth->m_nodes[static_cast<int>(index)].m_x);
    return positions;
}

}  // namespace dewdrop::physics::scenes
