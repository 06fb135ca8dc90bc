#include <map>
#include <set>

#include <tbb/parallel_for.h>

#include "core/error_context.hpp"
#include "io/formats.hpp"
#include "io/pack/checks.hpp"
#include "io/pack/layout.hpp"

namespace dewdrop {
namespace pack {
namespace {

/// Values of one type, each once, in the order of their sections.
template <typename T>
struct Numbered {
    std::vector<std::shared_ptr<const T>> values;
    std::map<const T*, uint32_t> numbers{{nullptr, kNoSection}};

    /// Returns whether it is new.
    bool add(const std::shared_ptr<const T>& value) {
        const bool is_new = numbers.emplace(value.get(), values.size()).second;
        if (is_new) values.push_back(value);
        return is_new;
    }
};

/// Everything that a model points to.
struct Inventory {
    Numbered<Bitmap> images;
    Numbered<Material> materials;
    Numbered<Mesh> meshes;
    std::map<const Bitmap*, std::set<TexelKind>> texel_kinds;

    explicit Inventory(const Model& model) {
        for (const Node& node : model.nodes) {
            for (const auto& [mesh, material] : node.parts) {
                meshes.add(mesh);
                if (materials.add(material)) add_images_of(*material);
            }
        }
    }

    void add_images_of(const Material& material) {
        if (material.shader) {
            fail(
                "material \"{}\" has a shader, which a pack cannot hold; save the model without it, and set the shader "
                "after loading or in a scene file",
                material.name);
        }
        for (const auto& [texture, kind] : maps_of(material)) {
            images.add(texture->image);
            texel_kinds[texture->image.get()].insert(kind);
        }
    }

    uint32_t number_of(const Bitmap* image) const { return images.numbers.at(image); }
    uint32_t number_of(const Material* material) const { return materials.numbers.at(material); }
    uint32_t number_of(const Mesh* mesh) const { return meshes.numbers.at(mesh); }
};

/// Passes the bytes of values to `Sink`, a function of a string_view.
template <typename Sink>
struct Encoder {
    const Inventory& inventory;
    Sink sink;

    template <typename T>
    void put(const T& value) {
        if constexpr (Plain<T>) {
            sink({reinterpret_cast<const char*>(&value), sizeof value});
        } else if constexpr (Choice<T>) {
            put(static_cast<uint8_t>(std::ranges::find(kChoices<T>, value) - kChoices<T>.begin()));
        } else if constexpr (List<T>) {
            put(uint64_t{value.size()});
            if constexpr (Plain<typename T::value_type>) {
                sink({reinterpret_cast<const char*>(value.data()), value.size() * sizeof value[0]});
            } else {
                for (const auto& entry : value) put(entry);
            }
        } else {
            std::apply([&](const auto&... fields) { (put(fields), ...); }, fields_of(value));
        }
    }

    template <typename T>
    void put(const std::optional<T>& value) {
        put(value.has_value());
        if (value) put(*value);
    }

    template <typename T>
    void put(const std::shared_ptr<const T>& value) {
        put(inventory.number_of(value.get()));
    }
};

/// A first pass finds the size, so that a large section is not copied as it grows.
template <typename... Values>
Section encode(const Inventory& inventory, const SectionType& type, const Values&... values) {
    const auto pass_to = [&]<typename Sink>(Sink sink) {
        Encoder<Sink> encoder{inventory, sink};
        (encoder.put(values), ...);
    };
    size_t size = 0;
    pass_to([&](std::string_view bytes) { size += bytes.size(); });
    Section section{type};
    section.bytes.reserve(size);
    pass_to([&](std::string_view bytes) { section.bytes += bytes; });
    return section;
}

using Sections = std::vector<Section>;

Sections sections_for(const Inventory& inventory, const std::shared_ptr<const Bitmap>& image) {
    check(*image);
    Sections sections;
    sections.push_back(encode(inventory, kImageSection, *image));
    for (const TexelKind kind : inventory.texel_kinds.at(image.get()))
        sections.push_back(encode(inventory, kMipmapSection, kind, *mip_levels_of(image, kind)));
    return sections;
}

Sections sections_for(const Inventory& inventory, const std::shared_ptr<const Material>& material) {
    check(*material);
    return {encode(inventory, kMaterialSection, *material)};
}

Sections sections_for(const Inventory& inventory, const std::shared_ptr<const Mesh>& mesh) {
    check(*mesh);
    const std::shared_ptr<const ClusterMesh> clusters = clusters_of(mesh);
    with_context("a mesh's coordinates are too large", [&] { validate(*clusters, *mesh); });
    Sections sections;
    sections.push_back(encode(inventory, kMeshSection, *mesh));
    sections.push_back(encode(inventory, kClusterSection, *clusters));
    return sections;
}

template <typename T>
void append_sections(Sections& sections, const Inventory& inventory, const Numbered<T>& numbered) {
    std::vector<Sections> groups(numbered.values.size());
    tbb::parallel_for(size_t{0}, groups.size(),
                      [&](size_t index) { groups[index] = sections_for(inventory, numbered.values[index]); });
    for (Sections& group : groups) std::ranges::move(group, std::back_inserter(sections));
}

}  // namespace
}  // namespace pack

std::function<void(std::ostream&)> prepare_pack(const Model& model) {
    pack::check(model);
    const pack::Inventory inventory(model);
    pack::Sections sections;
    append_sections(sections, inventory, inventory.images);
    append_sections(sections, inventory, inventory.materials);
    append_sections(sections, inventory, inventory.meshes);
    sections.push_back(encode(inventory, pack::kModelSection, model));
    return [sections = std::move(sections)](std::ostream& out) { write_sections(out, sections); };
}

}  // namespace dewdrop
