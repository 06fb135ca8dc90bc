#include <algorithm>
#include <map>

#include <dewdrop/animator.hpp>

#include "core/fail.hpp"
#include "scene/animation/layer.hpp"
#include "scene/name_list.hpp"
#include "scene/nearest_transform.hpp"
#include "scene/stage/rest_drawables.hpp"
#include "scene/validation/validate.hpp"

namespace dewdrop {
namespace {

void check_share(std::string_view name, double share) {
    if (!(share >= 0 && share <= 1)) fail("{} must be from 0 to 1, not {}", name, share);
}

void check_seconds(std::string_view name, double seconds) {
    if (!(seconds >= 0 && std::isfinite(seconds))) fail("{} must be 0 or more seconds, not {}", name, seconds);
}

}  // namespace

class Animator::Implementation {
public:
    explicit Implementation(std::shared_ptr<const Model> given) : model(std::move(given)) {
        if (!model) fail("an animator needs a model");
        validate(*model);
        rest_ = rest_pose(*model);
        layers.emplace_back(std::vector(model->nodes.size(), true));
    }

    size_t node_named(std::string_view name) const {
        const auto found = std::ranges::find(model->nodes, name, &Node::name);
        if (found != model->nodes.end() && !name.empty()) return found - model->nodes.begin();
        NameList known;
        for (const Node& node : model->nodes) known.add(node.name);
        fail("the model has no joint \"{}\"; it has {}", name, known.text());
    }

    const AnimationLayer& layer(uint32_t number) const {
        if (number >= layers.size()) fail("there is no layer {}; the animator has {}, from 0", number, layers.size());
        return layers[number];
    }

    AnimationLayer& layer_to_change(uint32_t number) {
        layer(number);
        forget_pose();
        return layers[number];
    }

    AnimationLayer& layer_for(const PlayOptions& options) {
        check_seconds("a fade", options.fade);
        if (!std::isfinite(options.speed)) fail("a clip's speed is {}", options.speed);
        return layer_to_change(options.layer);
    }

    void forget_pose() { is_posed_ = false; }

    /// Before the overrides.
    const ModelPose& played() const {
        update();
        return played_;
    }
    const std::vector<glm::dmat4>& matrices() const {
        update();
        return matrices_;
    }
    const std::shared_ptr<const DrawableList>& drawables() const {
        update();
        if (!drawables_) drawables_ = std::make_shared<const DrawableList>(drawables_in_pose(*model, pose_, matrices_));
        return drawables_;
    }

    std::shared_ptr<const Model> model;
    std::vector<AnimationLayer> layers;
    std::optional<RootMotion> root;
    std::map<size_t, std::pair<Transform, double>> overrides;  ///< With their weights.

private:
    void update() const {
        if (is_posed_) return;
        played_ = rest_;
        for (const AnimationLayer& own : layers) own.apply(rest_, root ? &*root : nullptr, played_);
        ModelPose pose = played_;
        for (const auto& [node, wanted] : overrides)
            pose[node].transform = blended(pose[node].transform, wanted.first, wanted.second);
        std::vector<glm::dmat4> now = node_matrices(*model, pose);
        const auto looks_the_same = [](const NodePose& one, const NodePose& other) {
            return one.visible == other.visible && one.morph_weights == other.morph_weights;
        };
        if (now != matrices_ || !std::ranges::equal(pose, pose_, looks_the_same)) drawables_.reset();
        matrices_ = std::move(now);
        pose_ = std::move(pose);
        is_posed_ = true;
    }

    ModelPose rest_;
    // These are found when they are asked for.
    mutable bool is_posed_ = false;
    mutable ModelPose played_;
    mutable ModelPose pose_;
    mutable std::vector<glm::dmat4> matrices_;
    mutable std::shared_ptr<const DrawableList> drawables_;
};

Animator::Animator(std::shared_ptr<const Model> model)
    : implementation_(std::make_unique<Implementation>(std::move(model))) {}
Animator::~Animator() = default;
Animator::Animator(Animator&&) noexcept = default;
Animator& Animator::operator=(Animator&&) noexcept = default;

void Animator::play(const std::string& clip, const PlayOptions& options) {
    play_blend({{clip}}, options);
}

void Animator::play_blend(std::vector<BlendPoint> points, const PlayOptions& options) {
    if (points.empty()) fail("a blend needs at least one clip");
    for (const BlendPoint& point : points) {
        if (!std::isfinite(point.at)) fail("the clip \"{}\" is at {} in its blend", point.clip, point.at);
    }
    std::ranges::stable_sort(points, {}, &BlendPoint::at);
    std::vector<AnimationLayer::Point> found;
    found.reserve(points.size());
    for (const BlendPoint& point : points) found.push_back({find_clips(*implementation_->model, point.clip), point.at});
    implementation_->layer_for(options).play(std::move(found), options);
}

void Animator::play_once(const std::string& clip, const PlayOptions& options) {
    implementation_->layer_for(options).play_once({find_clips(*implementation_->model, clip)}, options);
}

void Animator::stop(double fade, uint32_t layer) {
    const PlayOptions options{.fade = fade, .layer = layer};
    implementation_->layer_for(options).play({}, options);
}

void Animator::set_parameter(double value, uint32_t layer) {
    if (!std::isfinite(value)) fail("a layer's parameter is {}", value);
    implementation_->layer_to_change(layer).parameter = value;
}

bool Animator::is_busy(uint32_t layer) const {
    return implementation_->layer(layer).is_busy();
}

uint32_t Animator::add_layer(const std::vector<std::string>& joints) {
    const std::vector<Node>& nodes = implementation_->model->nodes;
    std::vector<bool> has_node(nodes.size());
    for (const std::string& name : joints) has_node[implementation_->node_named(name)] = true;
    for (size_t node = 0; node < nodes.size(); ++node) {
        if (const auto parent = nodes[node].parent; parent && has_node[*parent]) has_node[node] = true;
    }
    implementation_->layers.emplace_back(std::move(has_node));
    return implementation_->layers.size() - 1;
}

void Animator::set_weight(uint32_t layer, double weight) {
    check_share("a layer's weight", weight);
    implementation_->layer_to_change(layer).weight = weight;
}

void Animator::extract_root_motion(std::string_view joint, bool turns) {
    implementation_->root = RootMotion(*implementation_->model, implementation_->node_named(joint), turns);
    implementation_->forget_pose();
}

Transform Animator::advance(double seconds) {
    check_seconds("an animator's step", seconds);
    Implementation& own = *implementation_;
    RootStep step;
    for (AnimationLayer& layer : own.layers) layer.advance(seconds, own.root ? &*own.root : nullptr, step);
    own.forget_pose();
    return step.transform();
}

Transform Animator::joint(std::string_view name) const {
    return nearest_transform(implementation_->matrices()[implementation_->node_named(name)]);
}

Transform Animator::local_joint(std::string_view name) const {
    return implementation_->played()[implementation_->node_named(name)].transform;
}

void Animator::override_joint(std::string_view name, const std::optional<Transform>& local, double weight) {
    const size_t node = implementation_->node_named(name);
    check_share("an override's weight", weight);
    if (local && !std::isfinite(length(local->position) + length(local->rotation) + length(local->scale)))
        fail("the override of \"{}\" is NaN or infinite", name);
    implementation_->overrides.erase(node);
    if (local) implementation_->overrides[node] = {*local, weight};
    implementation_->forget_pose();
}

std::shared_ptr<const DrawableList> Animator::drawables() const {
    return implementation_->drawables();
}

}  // namespace dewdrop
