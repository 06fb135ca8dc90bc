#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <dewdrop/scene.hpp>
#include <dewdrop/snapshot.hpp>

#include "sim/label_numbers.hpp"
#include "sim/playback_timeline.hpp"

namespace dewdrop {

/// One object of a scene as it plays: it turns a time and a place into drawables and lights.
class Actor {
public:
    /// `model` is valid, and stands for the object's model or shape and its material.
    Actor(const Object& object, std::shared_ptr<const Model> model, uint32_t id);

    /// Moves the object, with a matrix from the model to the world for each copy. It shows after the next `update`.
    void place(std::vector<glm::dmat4x3> placements);

    /// Takes ids for its copies, its parts and its class. Call it once, when it has been placed and before `update`.
    void take_labels(const std::string& class_name, LabelNumbers& numbers);

    /// Brings what is below up to `time`, and returns whether any of it changed. Drawables keep their order, and those
    /// that did not move keep their pointers. One that a clip has hidden has no transforms.
    bool update(double time);

    const DrawableList& drawables() const { return drawables_; }
    const std::shared_ptr<const PlacedObject>& placed() const { return placed_; }
    void add_lights_to(std::vector<Light>& lights) const;
    Camera camera_of(size_t node) const;

    /// From a node of the model, or from the model itself, to the world, without scale.
    Transform frame_of(std::optional<size_t> node, size_t copy = 0) const;

    const std::string& name() const { return name_; }
    const Model& model() const { return *model_; }
    const PlaybackTimeline& timeline() const { return timeline_; }
    const std::vector<glm::dmat4x3>& placements() const { return placements_; }

private:
    /// The nodes that one Drawable stands for.
    struct Batch {
        Part part;
        std::vector<size_t> nodes;
        bool is_posed = false;  ///< Then it has just one node.
        bool is_animated = false;
    };

    /// A node's Pose, and the matrix from the space that the pose leads to, to the model.
    struct PosedNode {
        std::shared_ptr<const Pose> pose;
        glm::dmat4 skin_space{1};
    };

    void make_batches();
    bool is_deforming(size_t node) const;
    PosedNode pose_node(size_t index, const ModelPose& pose) const;
    void update_fields(double time);
    std::shared_ptr<const Drawable> make_drawable(const Batch& batch) const;
    void find_joints();
    std::shared_ptr<const PlacedObject> make_placed() const;

    std::string name_;
    uint32_t id_;
    bool is_shape_;  ///< Then its nodes are pieces of one part.
    std::shared_ptr<const Model> model_;
    PlaybackTimeline timeline_;
    std::vector<Batch> batches_;
    std::vector<size_t> light_nodes_;
    uint32_t first_instance_ = 0;
    std::vector<Label> labels_;  ///< For each node.
    std::vector<size_t> joint_nodes_;
    std::shared_ptr<const std::vector<std::string>> joint_names_;

    std::vector<glm::dmat4x3> placements_;
    bool was_placed_ = true;  ///< Since the last update.
    std::optional<double> time_;
    std::vector<glm::dmat4> matrices_;
    std::vector<bool> shown_;
    FieldPose fields_;
    /// What stands in for each of the model's materials that a clip changes.
    std::map<const Material*, std::shared_ptr<const Material>> animated_materials_;
    std::map<size_t, PosedNode> posed_nodes_;
    DrawableList drawables_;  ///< One for each batch.
    std::shared_ptr<const PlacedObject> placed_;
};

/// Where an object's own transform and copies put it.
std::vector<glm::dmat4x3> placements_of(const Object& object);

/// Whether it has a body that physics moves.
bool is_dynamic(const Object& object);

}  // namespace dewdrop
