#include <algorithm>

#include <dewdrop/model.hpp>

#include "core/fail.hpp"
#include "scene/mesh/mesh_editing.hpp"
#include "scene/name_list.hpp"
#include "scene/validation/validate.hpp"

namespace dewdrop {

Model with_variant(Model model, std::string_view name) {
    validate(model);
    const auto variant = std::ranges::find(model.variants, name, &Variant::name);
    if (variant == model.variants.end()) {
        NameList known;
        for (const Variant& other : model.variants) known.add(other.name);
        fail("there is no variant \"{}\"; the model has {}", name, known.text());
    }
    for (const Variant::Change& change : variant->changes) {
        Part& part = model.nodes[change.node].parts[change.part];
        part = {with_tangents_for(*change.material, part.mesh), change.material};
    }
    model.variants.clear();
    return model;
}

}  // namespace dewdrop
