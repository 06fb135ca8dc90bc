#pragma once

#include <memory>
#include <string>
#include <vector>

#include <dewdrop/crowd.hpp>

namespace dewdrop {

/// Makes models ready for crowds, and bakes only once what several crowds have in common.
class CrowdBaker {
public:
    CrowdBaker();
    ~CrowdBaker();

    /// Samples the named clips of a valid model, in that order, with `to_character` applied to the whole of it. Parts
    /// that share a material become one. An empty name is the first clip, or the rest pose if there is none. The model
    /// must outlive this.
    std::shared_ptr<const BakedModel> bake(const Model& model, const std::vector<std::string>& clips,
                                           const glm::dmat4& to_character);

private:
    struct Rig;
    std::vector<std::unique_ptr<Rig>> rigs_;
};

/// As the public one, with what `baker` has baked before.
Crowd assemble_crowd(const Model& model, const CrowdOptions& options, CrowdBaker& baker);

}  // namespace dewdrop
