// Objects and lights that move by keys.
#pragma once

#include <dewdrop/scene.hpp>

#include "sim/spline.hpp"

namespace dewdrop {

/// The seconds over which a path's keys run.
struct PathTimes {
    /// Throws unless the times rise.
    template <typename Key>
    PathTimes(const std::vector<Key>& keys, bool is_looped);

    /// A path that loops stays between its first key and its last.
    double on_path(double time) const;

    double start = 0;
    double end = 0;
    bool loops = false;
};

class ObjectPath {
public:
    /// The object has keys. Throws if they are not valid.
    ObjectPath(const Object& object, std::shared_ptr<const Terrain> terrain);

    /// From the model to the world, for each copy.
    std::vector<glm::dmat4x3> placements_at(double time) const;
    double duration() const { return times_.end; }

private:
    glm::dquat heading_at(double time) const;

    PathTimes times_;
    Transform transform_;
    std::vector<Transform> copies_;
    bool faces_ahead_;
    std::shared_ptr<const Terrain> ground_;  ///< Null unless it follows that.
    std::vector<Keyed<glm::dvec3>> positions_;
    RotationKeys rotations_;
    std::vector<Keyed<glm::dvec3>> scales_;
};

class LightPath {
public:
    /// The group has keys. Throws if they are not valid, or if it is not one of `lights`.
    LightPath(const LightGroup& group, size_t lights);

    void move(std::vector<Light>& lights, double time) const;
    size_t light() const { return light_; }
    double duration() const { return times_.end; }

private:
    PathTimes times_;
    size_t light_;
    std::vector<Keyed<glm::dvec3>> positions_;
    std::vector<Keyed<glm::dvec3>> directions_;
    std::vector<Keyed<glm::dvec3>> targets_;
    std::vector<Keyed<glm::dvec3>> colors_;
    std::vector<Keyed<double>> intensities_;
};

/// How much higher the ground is at one place than at another.
double rise_between(const Terrain& ground, const glm::dvec3& from, const glm::dvec3& to);

}  // namespace dewdrop
