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
        for (const Variant& variant : model.variants) {
            for (const Variant::Change& change : variant.changes) {
                if (materials.add(change.material)) add_images_of(*change.material);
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
    Sections sections{encode(inventory, kMaterialSection, *material)};
    const auto add_unless_default = [&](const SectionType& type, const auto& fields, const auto& defaults) {
        if (fields != defaults)
            std::apply([&](const auto&... values) { sections.push_back(encode(inventory, type, values...)); }, fields);
    };
    const Material plain;
    add_unless_default(kMinFilterSection, min_filter_fields_of(*material), min_filter_fields_of(plain));
    add_unless_default(kSizeSection, size_fields_of(*material), size_fields_of(plain));
    const auto finish_of = [&](const Material& source) {
        return std::apply([&](const auto&... values) { return encode(inventory, kFinishSection, values...); },
                          finish_fields_of(source));
    };
    if (Section finish = finish_of(*material); finish.bytes != finish_of(plain).bytes)
        sections.push_back(std::move(finish));
    return sections;
}

Sections sections_for(const Inventory& inventory, const std::shared_ptr<const Mesh>& mesh) {
    check(*mesh);
    Sections sections;
    sections.push_back(encode(inventory, kMeshSection, *mesh));
    if (mesh->topology == Topology::triangles) {
        const std::shared_ptr<const MeshletMesh> meshlets = meshlets_of(mesh);
        with_context("a mesh's coordinates are too large", [&] { validate(*meshlets, *mesh); });
        sections.push_back(encode(inventory, kMeshletSection, *meshlets));
    } else {
        sections.push_back(encode(inventory, kTopologySection, mesh->topology));
    }
    if (!mesh->name.empty()) sections.push_back(encode(inventory, kMeshNameSection, mesh->name));
    return sections;
}

ModelLooks looks_of(const Model& model) {
    ModelLooks looks{.variants = model.variants};
    for (uint32_t node = 0; node < model.nodes.size(); ++node) {
        if (!model.nodes[node].visible) looks.hidden_nodes.push_back(node);
    }
    for (uint32_t clip = 0; clip < model.clips.size(); ++clip) {
        const std::vector<Track>& tracks = model.clips[clip].tracks;
        for (uint32_t track = 0; track < tracks.size(); ++track) {
            if (tracks[track].property > Property::morph_weights)
                looks.track_fields.push_back({clip, track, tracks[track].field, tracks[track].material});
        }
    }
    return looks;
}

void append_model(Sections& sections, const Inventory& inventory, const Model& model) {
    sections.push_back(encode(inventory, kModelSection, model));
    std::vector<CameraFrame> frames;
    for (uint32_t node = 0; node < model.nodes.size(); ++node) {
        const std::optional<Camera>& camera = model.nodes[node].camera;
        if (camera && (camera->far != 0 || camera->aspect != 0)) frames.push_back({node, camera->far, camera->aspect});
    }
    if (!frames.empty()) sections.push_back(encode(inventory, kFrameSection, frames));
    std::vector<LinkedNode> links;
    for (uint32_t node = 0; node < model.nodes.size(); ++node) {
        if (const std::optional<RobotLink>& link = model.nodes[node].link) links.push_back({node, *link});
    }
    if (!links.empty()) sections.push_back(encode(inventory, kLinksSection, links));
    const ModelLooks looks = looks_of(model);
    if (looks.hidden_nodes.size() + looks.variants.size() + looks.track_fields.size() > 0)
        sections.push_back(encode(inventory, kLooksSection, looks));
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
    append_model(sections, inventory, model);
    const auto is_of_version_2 = [](const pack::Section& section) {
        return section.type == pack::kFinishSection || section.type == pack::kLooksSection;
    };
    const uint32_t version = std::ranges::any_of(sections, is_of_version_2) ? 2 : 1;
    return [sections = std::move(sections), version](std::ostream& out) { write_sections(out, sections, version); };
}

}  // namespace dewdrop
