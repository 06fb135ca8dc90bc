#pragma once

#include <span>
#include <vector>

#include <dewdrop/scene.hpp>

#include "scene/clips.hpp"

namespace dewdrop {

/// Plays a model's clips along a time line. The model must outlive it.
class Animator {
public:
    Animator(const Model& model, const std::vector<Playback>& playbacks);

    ModelPose pose_at(double time) const;

    bool is_still() const { return is_still_; }
    bool moves(size_t node) const { return moves_[node]; }  ///< By a track of its own or of an ancestor.
    bool morphs(size_t node) const { return morphs_[node]; }

    /// Seconds until every playback has played once.
    double duration() const;

private:
    struct Entry {
        Playback playback;
        std::span<const Clip> clips;
    };

    ModelPose play(const Entry& entry, double time) const;

    const Model* model_;
    std::vector<Entry> entries_;
    std::vector<bool> moves_;
    std::vector<bool> morphs_;
    bool is_still_ = true;
};

}  // namespace dewdrop
