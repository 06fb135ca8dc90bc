#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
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
    /// The same through one of the scene's cameras, with its shutter. Throws if none has the name.
    Snapshot snapshot(double time, double aspect, std::string_view camera);

    /// One of the scene's cameras at the time of the last snapshot, to put in place of that one's own. An empty name
    /// is Scene::camera. Throws if none has the name.
    Camera camera(std::string_view name, double aspect = 16.0 / 9.0);

    /// Throws at once if `snapshot` would refuse this time.
    void check_time(double time) const;

    /// Seconds until every clip and each camera's path or orbit have played once, and at least 5 if there are dynamic
    /// bodies or cloths; 0 if there is none of these.
    double duration() const;

    /// Where bodies touch in the last snapshot. The ids only tell one body from another.
    std::vector<physics::Contact> contacts() const;

    /// The physics, at the step that the last snapshot reached.
    const physics::World& world() const;
    /// That of an object, or of a copy such as "crate.3". Throws if there is none, or if the object's collider follows
    /// the nodes of its model.
    physics::BodyId body(const std::string& name) const;
    /// Throws if no joint has the name.
    physics::JointId joint(const std::string& name) const;

    /// Is given the world, and the time in seconds, before each step.
    using Controller = std::function<void(physics::World& world, double time)>;
    /// Lets a function push bodies, drive motors and steer characters. Physics starts again from time 0. A step is
    /// taken anew when an earlier time is asked for, so it should do the same each time that it is given the same
    /// world. It must not remove the scene's bodies or cloths, or step the world; what it adds is not drawn.
    void set_controller(Controller controller);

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
