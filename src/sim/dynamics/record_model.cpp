#include <algorithm>

#include <dewdrop/simulation.hpp>

#include "core/fail.hpp"
#include "scene/animation/deform.hpp"
#include "scene/mesh/mesh_editing.hpp"
#include "sim/dynamics/colliders.hpp"
#include "sim/dynamics/recorder.hpp"

namespace dewdrop {
namespace {

constexpr size_t kMaxBakedNodes = 2'000'000;
constexpr size_t kMaxBakedValues = 500'000'000;  ///< Floats, which must fit a .glb file's 4 GiB.
constexpr size_t kMaxClothKeys = 256;
constexpr size_t kMaxClothKeyVertices = 4'000'000;
constexpr double kClothKeysPerSecond = 30;

/// The keys of one node. Of a run of equal keys it keeps the first and the last.
class NodeKeys {
public:
    explicit NodeKeys(uint32_t node)
        : tracks_{{{node, Property::position},
                   {node, Property::rotation},
                   {node, Property::scale},
                   {node, Property::morph_weights}}} {}

    /// Returns the number of values added.
    size_t add(float time, const NodePose& pose) {
        const glm::vec3 position(pose.transform.position), scale(pose.transform.scale);
        const glm::quat turn(pose.transform.rotation);
        rotation_ = glm::dot(turn, rotation_) < 0 ? -turn : turn;
        return add_key(tracks_[0], time, std::array{position.x, position.y, position.z}) +
               add_key(tracks_[1], time, std::array{rotation_.x, rotation_.y, rotation_.z, rotation_.w}) +
               add_key(tracks_[2], time, std::array{scale.x, scale.y, scale.z}) +
               add_key(tracks_[3], time, pose.morph_weights);
    }

    /// Leaves out the tracks that never change.
    void move_into(Clip& clip) {
        for (Track& track : tracks_) {
            const size_t size = track.values.size() / track.times.size();
            if (!std::ranges::equal(std::span(track.values).subspan(size),
                                    std::span(track.values).first(track.values.size() - size))) {
                clip.tracks.push_back(std::move(track));
            }
        }
    }

private:
    static size_t add_key(Track& track, float time, std::span<const float> value) {
        const auto repeats = [&](size_t keys_back) {
            return std::ranges::equal(std::span(track.values).last(keys_back * value.size()).first(value.size()),
                                      value);
        };
        if (track.times.size() >= 2 && repeats(1) && repeats(2)) {
            track.times.back() = time;
            return 0;
        }
        track.times.push_back(time);
        track.values.insert(track.values.end(), value.begin(), value.end());
        return value.size() + 1;
    }

    std::array<Track, 4> tracks_;
    glm::quat rotation_{1, 0, 0, 0};
};

/// One copy of an object, as a node that holds the nodes of its model.
class BakedCopy {
public:
    BakedCopy(const Actor& actor, size_t copy, Model& model) : actor_(&actor), copy_(copy), root_(model.nodes.size()) {
        const auto root = static_cast<uint32_t>(model.nodes.size());
        model.nodes.push_back({.name = name_of_copy(actor, copy), .transform = placement()});

        const Model& source = actor.model();
        const ModelPose start = actor.timeline().pose_at(0);
        if (is_bare_mesh(source)) {
            model.nodes.back().parts = source.nodes[0].parts;
            return;
        }
        for (size_t index = 0; index < source.nodes.size(); ++index) {
            Node& node = model.nodes.emplace_back(source.nodes[index]);
            node.parent = node.parent ? root + 1 + *node.parent : root;
            node.transform = start[index].transform;
            node.morph_weights = start[index].morph_weights;
            node.visible = start[index].visible;
            if (node.link && node.link->mimic) node.link->mimic->leader += root + 1;
            if (node.skin) *node.skin += model.skins.size();
            const bool is_loose = only_holds_skin(source, index);
            if (is_loose) {
                node.parent.reset();
                node.transform = {};
            }
            if ((actor.timeline().moves(index) && !is_loose) || actor.timeline().morphs(index))
                animated_.emplace_back(index, root + 1 + index);
        }
        for (Skin skin : source.skins) {
            for (uint32_t& joint : skin.joints) joint += root + 1;
            model.skins.push_back(std::move(skin));
        }
    }

    size_t add_keys(float time, const ModelPose& pose) {
        size_t values = root_.add(time, {placement()});
        for (auto& [node, keys] : animated_) values += keys.add(time, pose[node]);
        return values;
    }

    void move_into(Clip& clip) {
        root_.move_into(clip);
        for (auto& [node, keys] : animated_) keys.move_into(clip);
    }

private:
    static bool is_bare_mesh(const Model& model) {
        if (model.nodes.size() != 1 || !model.clips.empty()) return false;
        const Node& node = model.nodes[0];
        return node.transform.matrix() == glm::dmat4(1) && node.instances.empty() && node.morph_weights.empty() &&
               !node.skin && !node.light && !node.camera && node.visible;
    }

    /// Only its joints place such a node, and glTF wants it at the root.
    static bool only_holds_skin(const Model& model, size_t index) {
        const Node& node = model.nodes[index];
        const auto is_rigid = [](const Part& part) { return part.mesh->influences_per_vertex == 0; };
        const auto is_child = [&](const Node& other) { return other.parent == index; };
        const auto has_as_joint = [&](const Skin& skin) { return std::ranges::count(skin.joints, index) > 0; };
        return node.skin && !node.light && !node.camera && std::ranges::none_of(node.parts, is_rigid) &&
               std::ranges::none_of(model.nodes, is_child) && std::ranges::none_of(model.skins, has_as_joint);
    }

    Transform placement() {
        // As an object turns, rounding stirs its scale, which must not give it keys.
        constexpr double kRounding = 1e-6;
        const glm::dmat3 stretch = stretch_of(*actor_, copy_);
        const glm::dvec3 scale(stretch[0].x, stretch[1].y, stretch[2].z);
        if (glm::any(glm::greaterThan(glm::abs(scale - scale_), kRounding * glm::abs(scale))))
            scale_ = glm::vec3(scale);
        Transform frame = actor_->frame_of(std::nullopt, copy_);
        frame.scale = scale_;
        return frame;
    }

    const Actor* actor_;
    size_t copy_;
    glm::dvec3 scale_{0};
    NodeKeys root_;
    std::vector<std::pair<size_t, NodeKeys>> animated_;
};

/// A cloth as a node whose morph targets are its shapes at evenly spaced steps, played one after another.
class BakedCloth {
public:
    BakedCloth(const PhysicsBinding::Cloth& cloth, const Recorder& recorder, double rate)
        : cloth_(&cloth), world_(&recorder.dynamics.binding().world), last_step_(recorder.steps) {
        const size_t keys =
            std::clamp<size_t>(kMaxClothKeyVertices / cloth.skin.rest_shape().positions.size(), 1, kMaxClothKeys);
        stride_ =
            std::max<uint64_t>({1, static_cast<uint64_t>(rate / kClothKeysPerSecond), (last_step_ + keys - 1) / keys});
        for (const Pose& pose : shape()) meshes_.push_back(deform(*cloth.skin.parts()[meshes_.size()].mesh, pose));
    }

    void after_step(uint64_t step, float time) {
        if (step % stride_ != 0 && step != last_step_) return;
        times_.push_back(time);
        const std::vector<Pose> now = shape();
        for (size_t part = 0; part < meshes_.size(); ++part) {
            Mesh& mesh = meshes_[part];
            MorphTarget& target = mesh.morph_targets.emplace_back(MorphTarget{now[part].positions, now[part].normals});
            std::ranges::transform(target.positions, mesh.positions, target.positions.begin(), std::minus());
            std::ranges::transform(target.normals, mesh.normals, target.normals.begin(), std::minus());
        }
    }

    void move_into(Model& model, Clip& clip) {
        const size_t targets = times_.size() - 1;
        Track track{static_cast<uint32_t>(model.nodes.size()), Property::morph_weights, Interpolation::linear, times_,
                    std::vector<float>(times_.size() * targets)};
        for (size_t target = 0; target < targets; ++target) track.values[(target + 1) * targets + target] = 1;
        if (targets > 0) clip.tracks.push_back(std::move(track));

        Node& node = model.nodes.emplace_back(Node{.name = cloth_->skin.name(),
                                                   .transform = {world_->state(cloth_->id).origin},
                                                   .morph_weights = std::vector<float>(targets)});
        for (size_t part = 0; part < meshes_.size(); ++part) {
            const std::shared_ptr<const Material>& material = cloth_->skin.parts()[part].material;
            node.parts.push_back(
                {with_tangents_for(*material, std::make_shared<const Mesh>(std::move(meshes_[part]))), material});
        }
    }

private:
    std::vector<Pose> shape() const { return cloth_->skin.poses(world_->state(cloth_->id)); }

    const PhysicsBinding::Cloth* cloth_;
    const physics::World* world_;
    uint64_t last_step_;
    uint64_t stride_ = 1;

    std::vector<Mesh> meshes_;
    std::vector<float> times_{0};
};

/// The camera as it starts, if the scene places it. A viewer that frames everything would show a speck on a wide floor.
std::optional<Camera> placed_camera(const Scene& scene) {
    if (!scene.camera.position && scene.camera.path.empty()) return std::nullopt;
    return Simulation(scene).camera({}, static_cast<double>(scene.render.width) / scene.render.height);
}

}  // namespace

RecordedModel record_model(const Scene& scene, const RecordOptions& options) {
    const std::optional<Camera> camera = placed_camera(scene);
    Recorder recorder(scene, options);
    const std::vector<Actor>& actors = recorder.actor_set.actors();
    Model model;
    std::vector<std::vector<BakedCopy>> copies(actors.size());
    for (size_t index = 0; index < actors.size(); ++index) {
        for (size_t copy = 0; copy < actors[index].placements().size() && scene.objects[index].visible; ++copy) {
            copies[index].emplace_back(actors[index], copy, model);
            if (model.nodes.size() > kMaxBakedNodes)
                fail("the scene is over the limit of {} nodes for an animation; write CSV", kMaxBakedNodes);
        }
    }
    if (camera) model.nodes.push_back({.name = "camera", .camera = camera});
    std::vector<BakedCloth> cloths;
    for (const PhysicsBinding::Cloth& cloth : recorder.dynamics.binding().cloths)
        cloths.emplace_back(cloth, recorder, scene.physics.rate);

    size_t values = 0;
    const auto add_keys = [&] {
        const double time = recorder.dynamics.time();
        recorder.dynamics.seek(time);
        for (size_t index = 0; index < actors.size(); ++index) {
            const ModelPose pose =
                actors[index].timeline().is_still() ? ModelPose() : actors[index].timeline().pose_at(time);
            for (BakedCopy& copy : copies[index]) values += copy.add_keys(static_cast<float>(time), pose);
        }
        if (values > kMaxBakedValues)
            fail("after {:g} s the animation is too large for a model file; record less, or write CSV", time);
    };
    add_keys();
    const RecordStats stats = recorder.run([&](uint64_t step) {
        add_keys();
        for (BakedCloth& cloth : cloths) cloth.after_step(step, static_cast<float>(recorder.dynamics.time()));
    });

    Clip clip{"simulation", static_cast<float>(recorder.dynamics.time())};
    for (std::vector<BakedCopy>& object : copies) {
        for (BakedCopy& copy : object) copy.move_into(clip);
    }
    for (BakedCloth& cloth : cloths) cloth.move_into(model, clip);
    if (clip.tracks.empty()) {
        warn(options.on_warning, "nothing in the scene moves, so the model has no animation; give an object a body");
    } else {
        model.clips.push_back(std::move(clip));
    }
    return {std::move(model), stats};
}

}  // namespace dewdrop
