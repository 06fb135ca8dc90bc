#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <dewdrop/crowd.hpp>
#include <dewdrop/model.hpp>
#include <dewdrop/primitive.hpp>
#include <dewdrop/renderer.hpp>
#include <dewdrop/scene_physics.hpp>
#include <dewdrop/terrain.hpp>

namespace dewdrop {

/// One of a model's clips, placed on the scene's time line.
struct Playback {
    std::string clip;   ///< A name or an index. Empty is the model's first clip; "*" is all of them at once.
    double start = 0;   ///< The scene time in seconds at which it takes over from the playback before it.
    double fade = 0;    ///< Seconds after `start` that it takes to blend in.
    double speed = 1;   ///< Below 0 plays it backward.
    double offset = 0;  ///< Seconds into the clip at `start`.
    bool loop = true;   ///< Otherwise it holds its first and last pose.
};

/// Carries an object along with another, without taking on its scale.
struct Attachment {
    std::string object;  ///< The name of an earlier object.
    std::string joint;   ///< The name of a node of its model; empty is the object itself.
};

/// Part of an object's transform at one time. Each part runs smoothly through the keys that have it.
struct ObjectKey {
    double time = 0;  ///< Seconds.
    std::optional<glm::dvec3> position;
    std::optional<glm::dquat> rotation;
    std::optional<glm::dvec3> scale;
};

/// A model or a shape in a scene. Its id in the id pass is its place in Scene::objects, from 1.
struct Object {
    std::string name;
    std::shared_ptr<const Model> model;
    std::optional<Primitive> shape;            ///< Drawn when there is no model.
    std::shared_ptr<const Material> material;  ///< If set, it replaces every material of the model.

    Transform transform;
    std::vector<Transform> copies;  ///< If any, the object appears once for each, applied after `transform`.
    std::optional<Attachment> attachment;

    std::vector<Playback> playbacks{{}};  ///< In order of `start`. With none, the model stays at rest.

    std::optional<RigidBody> body;  ///< Without one, nothing collides with it.
    bool visible = true;            ///< A hidden object still collides, and carries what is attached to it.
    std::string class_name;         ///< For the class pass; see Scene::classes.

    std::vector<ObjectKey> path;  ///< In rising time. What they give takes the place of that in `transform`.
    bool loop_path = false;       ///< It starts again after its last key.
    bool face_ahead = false;      ///< It is also turned about Y, so that +Z is the way that its path goes.
    /// As its path or its velocity takes it from where `transform` puts it, it rises and falls with the terrain.
    bool follows_terrain = false;
    std::vector<std::string> variants;  ///< The names of those that its model's file has.
};

/// As ObjectKey. Units are as in Light.
struct LightKey {
    double time = 0;
    std::optional<glm::dvec3> position;
    std::optional<glm::dvec3> direction;
    std::optional<glm::dvec3> target;  ///< In place of a direction.
    std::optional<glm::vec3> color;
    std::optional<float> intensity;
};

/// A light of a scene with its copies, which are in a row in Scene::lights.
struct LightGroup {
    std::string name;
    uint32_t first = 0;
    uint32_t count = 1;
    std::vector<LightKey> path;  ///< For a light with no copies.
    bool loop_path = false;
};

struct SceneEmitter {
    Emitter emitter;
    glm::dvec3 position{0};  ///< Metres, from what it is attached to or else from the origin.
    glm::dquat rotation{1, 0, 0, 0};
    std::optional<Attachment> attachment;
};

struct CameraKey {
    double time = 0;  ///< Seconds.
    glm::dvec3 position{0};
    std::optional<glm::dvec3> target;  ///< Unset is the camera's own.
    std::optional<double> fov;         ///< Degrees.
    /// In place of a target. If any key has one, the camera turns smoothly from each key's rotation to the next.
    std::optional<glm::dquat> rotation;
};

/// What a scene says about its Camera. What is unset comes from the first camera in a model, or else is chosen so that
/// the picture holds the whole scene. Units are as in Camera.
struct SceneCamera {
    std::string node;  ///< The name of the node whose camera to take in place of the first.
    std::optional<glm::dvec3> position;
    std::optional<glm::dvec3> target;
    std::optional<glm::dquat> rotation;  ///< Used when there is no target.
    glm::dvec3 up{0, 1, 0};

    std::optional<double> fov;
    std::optional<double> ortho_height;
    std::optional<double> near;
    std::optional<double> eye_distance;
    std::optional<double> convergence;  ///< Unset is the distance to the target.

    bool on_terrain = false;      ///< The heights of the position and the target are then above the ground.
    double orbit = 0;             ///< Degrees per second around the target, anticlockwise about `up`.
    std::vector<CameraKey> path;  ///< A smooth curve through keys of rising time, used in place of `position`.

    std::string name;  ///< For Simulation::camera().
    /// If set, the position, target, rotation, `up` and path are relative to what carries it, and by default it sits at
    /// that one's origin, looking along its -Z.
    std::optional<Attachment> attachment;
    std::optional<double> far;
    std::optional<Projection> projection;  ///< A fisheye's fov is 180 unless it is set.
    std::optional<Intrinsics> intrinsics;
    Distortion distortion;

    /// The names of the objects or crowds that a chosen view holds. With none, it holds all but a floor.
    std::vector<std::string> subject;
    double f_number = 0;
    std::optional<double> focus_distance;  ///< Unset is that of `focus`, or else of the target.
    std::optional<Attachment> focus;       ///< The middle of this object, or this joint of it, is kept sharp.
    std::optional<double> sensor_height;
    double shutter = 0;  ///< Seconds for which it is open, up to a snapshot's time. Above 0, what moves is blurred.
};

/// A world as plain data. A Simulation gives its Snapshot at any time.
struct Scene {
    SceneCamera camera;
    Environment environment;
    float sky = 0;  ///< Above 0, the environment is a sky of this brightness around the first directional light.
    bool studio_lighting = true;  ///< Lights a scene that has no light, emissive surface or environment.
    std::vector<Light> lights;
    std::vector<Object> objects;
    std::vector<Crowd> crowds;
    std::shared_ptr<const Terrain> terrain;  ///< It is also a fixed body,
    float terrain_friction = 0.6f;           ///< with this friction.
    std::vector<SceneEmitter> emitters;
    std::vector<SceneJoint> joints;
    std::vector<SceneCloth> cloths;
    physics::WorldSettings physics;
    RenderOptions render;                    ///< What the scene asks for; pass it to Renderer::render.
    std::vector<SceneCamera> other_cameras;  ///< Each needs a name of its own.
    bool has_size =
        false;  ///< Whether its file gave the size in `render`. If not, a camera may give the picture its shape.
    bool sun_disc = true;  ///< Whether the sky shows its sun.

    /// The names of the classes whose ids are 1, 2 and so on. Any others follow, in the order in which they are used.
    std::vector<std::string> classes;
    std::string terrain_class;

    std::vector<LightGroup> light_groups;  ///< A light need not be in any.
};

struct SceneLoadOptions {
    std::vector<std::string> overrides;  ///< Such as "camera.fov=30" or "object.crate.position=[1,2,3]".
    WarningHandler on_warning;
    /// Told of each file that the scene names, before it is read, and then of those that a model brought with it, such
    /// as its textures: those to watch for changes, also if loading fails.
    std::function<void(const std::filesystem::path&)> on_file;
};

/// Reads a .toml scene file and the files that it names, or any model file as a scene of one object. Throws an
/// Error that names the file, the line and the key.
Scene load_scene(const std::filesystem::path& path, const SceneLoadOptions& options = {});

}  // namespace dewdrop
