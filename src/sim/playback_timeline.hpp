#pragma once

#include <span>
#include <vector>

#include <dewdrop/scene.hpp>

#include "scene/animation/clips.hpp"

namespace dewdrop {

/// Plays a model's clips along a time line. The model must outlive it.
class PlaybackTimeline {
public:
    PlaybackTimeline(const Model& model, const std::vector<Playback>& playbacks);

    ModelPose pose_at(double time) const;
    /// Every field that any of the playbacks changes.
    FieldPose fields_at(double time) const;

    bool is_still() const { return is_still_; }
    bool moves(size_t node) const { return moves_[node]; }  ///< By a track of its own or of an ancestor.
    bool morphs(size_t node) const { return morphs_[node]; }
    bool hides(size_t node) const { return hides_[node]; }  ///< Or shows. Also by an ancestor's track.
    bool changes(const Material& material) const { return rest_fields_.contains({.material = material.name}); }

    /// Seconds until every playback has played once.
    double duration() const;

private:
    struct Entry {
        Playback playback;
        std::span<const Clip> clips;
    };

    void add_field(const Track& track);
    /// `Values` is a ModelPose or a FieldPose.
    template <typename Values>
    Values play(const Values& at_rest, double time) const;

    const Model* model_;
    std::vector<Entry> entries_;
    std::vector<bool> moves_;
    std::vector<bool> morphs_;
    std::vector<bool> hides_;
    FieldPose rest_fields_;
    bool is_still_ = true;
};

}  // namespace dewdrop
