#pragma once

#include <cstdint>
#include <unordered_map>
#include <utility>

#include "opaque.hpp"

namespace dewdrop::python {

/// Keeps one C++ value for each Python mesh, image, material or model, for as long as that lives unchanged. Renderers
/// then see an equal pointer, and upload nothing. It lasts for one conversion, in which nothing can change.
class Sharing {
public:
    /// The module dewdrop._convert.
    const nb::module_& helpers() const { return helpers_; }

    /// Null if the object is new, or has changed.
    template <typename T>
    std::shared_ptr<const T> recall(nb::handle object) {
        const nb::object kept = helpers_.attr("recall")(object, fingerprint(object));
        return kept.is_none() ? nullptr : nb::cast<Opaque&>(kept).as<const T>();
    }

    template <typename T>
    void remember(nb::handle object, const std::shared_ptr<const T>& value) {
        helpers_.attr("remember")(object, fingerprint(object), Opaque(value));
    }

private:
    /// A hash of all that can be reached from the object.
    uint64_t fingerprint(nb::handle object);
    uint64_t fingerprint_items(nb::handle iterable);

    nb::module_ helpers_ = nb::module_::import_("dewdrop._convert");
    std::unordered_map<PyObject*, std::pair<nb::object, uint64_t>> fingerprints_;
    int depth_ = 0;
};

}  // namespace dewdrop::python
