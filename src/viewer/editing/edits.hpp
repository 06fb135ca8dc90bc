#pragma once

#include <map>
#include <memory>

#include <dewdrop/snapshot.hpp>
#include <dewdrop/transform.hpp>

namespace dewdrop::viewer {

struct LightEdit {
    Light before;
    Light after;

    /// A model's light keeps following its clip, unless the edit moved or turned it.
    Light applied_to(const Light& light) const;
};

struct ObjectEdit {
    Transform before;
    Transform after;

    /// Where a copy that the scene has at `placement` then is.
    glm::dmat4 applied_to(const glm::dmat4x3& placement) const {
        return glm::dmat4(placement) * inverse(before.matrix()) * after.matrix();
    }
    bool operator==(const ObjectEdit& other) const { return after.matrix() == other.after.matrix(); }
};

/// In the terms of a scene file's [environment].
struct Surroundings {
    float intensity = 1;
    float rotation = 0;
    float haze = 0;
};

struct EnvironmentEdit {
    Surroundings before;
    Surroundings after;
};

/// What the user has changed in a scene, shown at once. The scene is loaded again with it when they let go.
struct Edits {
    using Materials = std::map<const Material*, std::shared_ptr<const Material>>;

    std::map<size_t, LightEdit> lights;      ///< By their place in the snapshot.
    Materials materials;                     ///< By the scene's own.
    std::map<uint32_t, ObjectEdit> objects;  ///< By their place in the scene.
    std::optional<EnvironmentEdit> environment;
};

/// Applies edits to one snapshot after another. What is as it was last time keeps its pointer, so that a renderer does
/// no work for it.
class Editor {
public:
    /// `sky` is as in Scene.
    void apply(const Edits& edits, float sky, Snapshot& snapshot);

private:
    template <typename T>
    using Copies = std::map<std::shared_ptr<const T>, std::shared_ptr<const T>>;

    void edit_lights(const Edits& edits, float sky, Snapshot& snapshot);
    void edit_drawables(Snapshot& snapshot);
    void move(Drawable& drawable, const Snapshot& snapshot) const;
    void edit_crowds(Snapshot& snapshot);
    const std::shared_ptr<const Material>& edited(const std::shared_ptr<const Material>& material) const;

    Edits::Materials materials_;
    std::map<uint32_t, ObjectEdit> objects_;
    std::shared_ptr<const DrawableList> plain_list_;
    std::shared_ptr<const DrawableList> edited_list_;
    Copies<Drawable> drawables_;
    Copies<Crowd> crowds_;
    Light sun_;
    std::shared_ptr<const Image> sky_;  ///< Around `sun_`.
};

}  // namespace dewdrop::viewer
