#pragma once

#include <memory>

#include "physics/collision/separation.hpp"
#include "scenes.hpp"

// Bullet, as an oracle and as a peer.
namespace dewdrop::physics::scenes {

/// By Bullet's GJK and EPA.
std::optional<Separation> bullet_separation(const Convex& a, const Convex& b);

/// Bullet with its default solver and ten iterations, at 60 Hz with sleeping off.
class BulletWorld {
public:
    /// Its `margin`, in metres around hulls and triangles, is by default too wide for small things.
    explicit BulletWorld(const BodyList& bodies, float margin = 0.04f);
    /// Only a grid from hanging_cloth().
    BulletWorld(const ClothSettings& cloth, uint32_t resolution, int iterations);
    ~BulletWorld();

    void step();
    /// Of the centre of mass.
    glm::dvec3 position(size_t body) const;
    /// Of the shape's origin.
    Placement placement(size_t body) const;
    std::vector<glm::vec3> cloth_positions() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace dewdrop::physics::scenes
