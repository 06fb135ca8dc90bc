#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <dewdrop/scene.hpp>
#include <dewdrop/snapshot.hpp>

namespace dewdrop {

/// A scene through time. Use it from one thread at a time.
class Simulation {
public:
    /// Throws if the scene is not valid, such as for a clip or a joint that a model lacks.
    explicit Simulation(const Scene& scene);
    ~Simulation();
    Simulation(Simulation&&) noexcept;
    Simulation& operator=(Simulation&&) noexcept;

    /// The scene at `time` seconds, for a picture whose width is `aspect` times its height. The result does not depend
    /// on earlier calls, but shares with the last one whatever has not moved. Physics is stepped from 0 up to
    /// `time`, so rising times cost least. Throws for a time that is not finite or takes over 10 million steps.
    Snapshot snapshot(double time = 0, double aspect = 16.0 / 9.0);

    /// Seconds until every clip and the camera's path or orbit have played once, and at least 5 if there are dynamic
    /// bodies or cloths; 0 if there is none of these.
    double duration() const;

    /// Where bodies touch in the last snapshot. The ids only tell one body from another.
    std::vector<physics::Contact> contacts() const;

    // Moving a body by hand is the one way in which earlier calls change a snapshot. A drag becomes part of the scene
    // from the last snapshot's time on, until a snapshot is taken of a time before it.

    /// Takes hold of the first body along a ray in the last snapshot, if that is dynamic, and returns the point held.
    /// It lets go of any other.
    std::optional<glm::dvec3> grab(const glm::dvec3& origin, const glm::dvec3& direction);
    /// Leads the point that is held toward `target`, at up to 30 m/s. Contacts and joints still hold the body back.
    void drag(const glm::dvec3& target);
    /// Lets go. The body keeps its velocity.
    void release();

private:
    class Implementation;
    std::unique_ptr<Implementation> implementation_;
};

}  // namespace dewdrop
