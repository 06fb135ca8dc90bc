#include <sys/mman.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include "core/fail.hpp"
#include "io/formats.hpp"
#include "io/pack/checks.hpp"
#include "io/pack/layout.hpp"
#include "scene/ready_made.hpp"

namespace dewdrop {
namespace pack {
namespace {

template <typename T>
using Pointers = std::vector<std::shared_ptr<const T>>;

/// What sections can refer to by number.
using Referents = std::tuple<Pointers<Bitmap>, Pointers<Material>, Pointers<Mesh>>;

/// Faulting in fresh memory a small page at a time would take a third of the time to load.
void prefer_huge_pages(void* start, size_t bytes) {
    constexpr size_t kHugePageBytes = size_t{2} << 20;
    if (std::align(kHugePageBytes, kHugePageBytes, start, bytes)) madvise(start, bytes, MADV_HUGEPAGE);
}

/// Nothing that it allocates is more than a few times the size of the bytes that it has for it.
struct Decoder {
    const Referents& referents;
    SectionReader& reader;

    template <typename T>
    T next() {
        T value{};
        get(value);
        return value;
    }

    template <typename T>
    void get(T& value) {
        if constexpr (Plain<T>) {
            reader.read({reinterpret_cast<char*>(&value), sizeof value});
        } else if constexpr (Choice<T>) {
            const auto place = next<uint8_t>();
            if (place >= kChoices<T>.size()) fail("{} is not one of the {} choices", place, kChoices<T>.size());
            value = kChoices<T>[place];
        } else if constexpr (List<T>) {
            get_list(value);
        } else {
            std::apply([&](auto&... fields) { (get(fields), ...); }, fields_of(value));
        }
    }

    template <typename T>
    void get_list(T& list) {
        using Entry = typename T::value_type;
        const auto count = next<uint64_t>();
        if constexpr (Plain<Entry>) {
            if (count > reader.remaining() / sizeof(Entry)) fail("it cannot hold a list of {}", count);
            list.reserve(count);
            prefer_huge_pages(list.data(), count * sizeof(Entry));
            list.resize(count);
            reader.read({reinterpret_cast<char*>(list.data()), count * sizeof(Entry)});
        } else {
            list.reserve(std::min(count, reader.remaining() / sizeof(Entry)));
            while (list.size() < count) get(list.emplace_back());
        }
    }

    template <typename T>
    void get(std::optional<T>& value) {
        if (next<bool>()) get(value.emplace());
    }

    template <typename T>
    void get(std::shared_ptr<const T>& value) {
        const auto& known = std::get<Pointers<T>>(referents);
        const auto number = next<uint32_t>();
        if (number == kNoSection) return;
        if (number >= known.size()) fail("it refers to number {} of only {}", number, known.size());
        value = known[number];
    }
};

/// A section, and those after it that are derived from it or add fields to it.
struct Family {
    size_t source = 0;
    std::vector<size_t> derived;
    std::vector<size_t> additions;
};

class PackReader {
public:
    explicit PackReader(const std::filesystem::path& path) : file_(path) { sort_sections(); }

    Model read() {
        tbb::parallel_invoke([&] { read_all<Mesh>(meshes_, &PackReader::read_mesh); },
                             [&] {
                                 read_all<Bitmap>(images_, &PackReader::read_image);
                                 read_all<Material>(materials_, &PackReader::read_material);
                             });
        return read_checked<Model>(models_[0]);
    }

private:
    void sort_sections() {
        const std::pair<SectionType, std::vector<Family>*> sources[] = {{kImageSection, &images_},
                                                                        {kMaterialSection, &materials_},
                                                                        {kMeshSection, &meshes_},
                                                                        {kModelSection, &models_}};
        const std::pair<SectionType, std::vector<Family>*> additions[] = {
            {kTopologySection, &meshes_}, {kMeshNameSection, &meshes_},  {kMinFilterSection, &materials_},
            {kSizeSection, &materials_},  {kFinishSection, &materials_}, {kFrameSection, &models_},
            {kLooksSection, &models_},    {kLinksSection, &models_}};
        std::vector<Family>* latest = nullptr;
        for (size_t section = 0; section < file_.section_count(); ++section) {
            const SectionType& type = file_.type_of(section);
            if (std::ranges::count(additions, std::pair(type, latest)) > 0) {
                latest->back().additions.push_back(section);
            } else if (type.is_required()) {
                const auto* known =
                    std::ranges::find_if(sources, [&](const auto& entry) { return entry.first == type; });
                if (known == std::end(sources)) {
                    fail(
                        "the pack is newer than this Dewdrop, which cannot read its section {} of version {}; upgrade "
                        "Dewdrop, or convert the model again",
                        type.name(), type.version);
                }
                latest = known->second;
                latest->push_back({section});
            } else if ((type == kMipmapSection && latest == &images_) ||
                       (type == kMeshletSection && latest == &meshes_)) {
                latest->back().derived.push_back(section);
            } else {
                file_.check_section(section);
            }
        }
        if (models_.size() != 1) fail_as_damaged(fmt::format("it has {} MODL sections, not 1", models_.size()));
    }

    template <typename... Values>
    void decode(size_t section, Values&... values) const {
        file_.read_section(section, [&](SectionReader& reader) {
            Decoder decoder{referents_, reader};
            (decoder.get(values), ...);
        });
    }

    template <typename Check>
    void check_values_of(size_t section, const Check& check_values) const {
        try {
            check_values();
        } catch (const Error& error) {
            file_.reject(section, error.what());
        }
    }

    void add_fields(size_t section, Mesh& mesh) const {
        file_.type_of(section) == kTopologySection ? decode(section, mesh.topology) : decode(section, mesh.name);
    }

    void add_fields(size_t section, Material& material) const {
        const auto decode_all = [&](auto&... fields) { decode(section, fields...); };
        if (file_.type_of(section) == kFinishSection) return std::apply(decode_all, finish_fields_of(material));
        file_.type_of(section) == kSizeSection ? std::apply(decode_all, size_fields_of(material))
                                               : std::apply(decode_all, min_filter_fields_of(material));
    }

    void add_looks(size_t section, Model& model) const {
        ModelLooks looks;
        decode(section, looks);
        model.variants = std::move(looks.variants);
        for (const uint32_t node : looks.hidden_nodes) {
            if (node >= model.nodes.size()) file_.reject(section, "a node is out of range");
            model.nodes[node].visible = false;
        }
        for (const auto& [clip, track, field, material] : looks.track_fields) {
            if (clip >= model.clips.size() || track >= model.clips[clip].tracks.size())
                file_.reject(section, "a track is out of range");
            model.clips[clip].tracks[track].field = field;
            model.clips[clip].tracks[track].material = material;
        }
    }

    void add_links(size_t section, Model& model) const {
        std::vector<LinkedNode> links;
        decode(section, links);
        for (const auto& [node, link] : links) {
            if (node >= model.nodes.size()) file_.reject(section, "a node is out of range");
            model.nodes[node].link = link;
        }
    }

    void add_fields(size_t section, Model& model) const {
        if (file_.type_of(section) == kLinksSection) return add_links(section, model);
        if (file_.type_of(section) == kLooksSection) return add_looks(section, model);
        std::vector<CameraFrame> frames;
        decode(section, frames);
        for (const auto& [node, far, aspect] : frames) {
            if (node >= model.nodes.size()) file_.reject(section, "a node is out of range");
            std::optional<Camera>& camera = model.nodes[node].camera;
            if (!camera) file_.reject(section, "a node has no camera");
            camera->far = far;
            camera->aspect = aspect;
        }
    }

    template <typename T>
    T read_checked(const Family& family) const {
        T value;
        decode(family.source, value);
        if constexpr (!std::same_as<T, Bitmap>) {
            for (const size_t section : family.additions) add_fields(section, value);
        }
        check_values_of(family.source, [&] { check(value); });
        return value;
    }

    template <typename T>
    void read_all(const std::vector<Family>& families,
                  std::shared_ptr<const T> (PackReader::*read_one)(const Family&) const) {
        Pointers<T>& values = std::get<Pointers<T>>(referents_);
        values.resize(families.size());
        tbb::parallel_for(size_t{0}, values.size(),
                          [&](size_t index) { values[index] = (this->*read_one)(families[index]); });
    }

    std::shared_ptr<const Bitmap> read_image(const Family& family) const {
        auto bitmap = read_checked<Bitmap>(family);
        MipLevelsByKind mipmaps;
        for (const size_t section : family.derived) {
            TexelKind kind{};
            MipLevels levels;
            decode(section, kind, levels);
            if (levels.size() != mip_level_bytes({bitmap.width, bitmap.height}))
                file_.reject(section, "its size does not suit its image");
            if (!mipmaps.emplace(kind, std::move(levels)).second) file_.reject(section, "it is there twice");
        }
        return share_with_ready_made(std::move(bitmap), std::move(mipmaps));
    }

    std::shared_ptr<const Material> read_material(const Family& family) const {
        return std::make_shared<const Material>(read_checked<Material>(family));
    }

    std::shared_ptr<const Mesh> read_mesh(const Family& family) const {
        if (family.derived.empty()) return std::make_shared<const Mesh>(read_checked<Mesh>(family));
        if (family.derived.size() > 1) file_.reject(family.derived[1], "it is there twice");
        Mesh mesh;
        MeshletMesh meshlets;
        tbb::parallel_invoke([&] { mesh = read_checked<Mesh>(family); }, [&] { decode(family.derived[0], meshlets); });
        check_values_of(family.derived[0], [&] { validate(meshlets, mesh); });
        return share_with_ready_made(std::move(mesh), std::move(meshlets));
    }

    PackFile file_;
    std::vector<Family> images_, materials_, meshes_, models_;
    Referents referents_;
};

}  // namespace
}  // namespace pack

Model read_pack(const std::filesystem::path& path) {
    return pack::PackReader(path).read();
}

}  // namespace dewdrop
