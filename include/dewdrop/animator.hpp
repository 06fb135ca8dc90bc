#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <dewdrop/model.hpp>
#include <dewdrop/snapshot.hpp>

namespace dewdrop {

struct PlayOptions {
    double fade = 0.2;  ///< Seconds that it takes to blend in. A one-shot blends out as quickly.
    double speed = 1;   ///< Below 0 plays it backward.
    bool loop = true;   ///< Otherwise it holds its last pose.
    uint32_t layer = 0;
};

/// A clip, and the value of its layer's parameter at which it plays alone.
struct BlendPoint {
    std::string clip;
    double at = 0;
};

/// Plays a model's clips as a program tells it to. Clips are named as in Playback, and a joint is any node with a name.
/// A call throws Error, and changes nothing, for a name that the model lacks or a number that is not finite.
class Animator {
public:
    /// It starts at rest. Throws if the model is not valid.
    explicit Animator(std::shared_ptr<const Model> model);
    ~Animator();
    Animator(Animator&&) noexcept;
    Animator& operator=(Animator&&) noexcept;

    /// Fades to a clip. If that is what the layer has already, only the speed changes, so call it in every frame.
    void play(const std::string& clip, const PlayOptions& options = {});
    /// The same for a blend of the two clips nearest to the layer's parameter. They keep in step, whatever their
    /// lengths.
    void play_blend(std::vector<BlendPoint> points, const PlayOptions& options = {});
    /// Plays a clip once over what the layer has, which goes on beneath it.
    void play_once(const std::string& clip, const PlayOptions& options = {});
    /// Fades the layer out, to those below it or to the rest pose.
    void stop(double fade = 0.2, uint32_t layer = 0);
    void set_parameter(double value, uint32_t layer = 0);
    /// Whether a one-shot is still playing.
    bool is_busy(uint32_t layer = 0) const;

    /// A layer over all those so far, for these joints and what is below them. Layer 0 is for the whole model.
    uint32_t add_layer(const std::vector<std::string>& joints);
    /// From 0 to 1; at first 1.
    void set_weight(uint32_t layer, double weight);

    /// From now on a joint, such as the hips, stays over the spot where each clip starts it, and advance() gives the
    /// way that it would have gone. With `turns`, the same for its turn about Y.
    void extract_root_motion(std::string_view joint, bool turns = false);

    /// Plays on. Returns the root's motion in that time: the model's new frame, in its old one.
    Transform advance(double seconds);

    /// From a joint to the model.
    Transform joint(std::string_view name) const;
    /// Relative to its parent, as the clips have it.
    Transform local_joint(std::string_view name) const;
    /// Blends that toward a transform of the program's, until it is given none.
    void override_joint(std::string_view name, const std::optional<Transform>& local, double weight = 1);

    /// The model as it is posed, in its own space. It is the same list until the pose changes.
    std::shared_ptr<const DrawableList> drawables() const;

private:
    class Implementation;
    std::unique_ptr<Implementation> implementation_;
};

}  // namespace dewdrop
