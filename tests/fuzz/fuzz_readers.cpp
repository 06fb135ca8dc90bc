// libFuzzer's entry points for every parser written here; --reader=NAME picks one. Only an Error may come out of it.

#include <sstream>

#include <dewdrop/scene.hpp>

#include "core/files.hpp"
#include "io/back_to_back.hpp"
#include "io/formats.hpp"
#include "io/image/codecs.hpp"
#include "io/import/md5.hpp"
#include "io/import/mtl.hpp"
#include "io/pack/container.hpp"
#include "scene/animation/clips.hpp"
#include "scene/validation/validate.hpp"
#include "shader/reflect.hpp"

namespace dewdrop {
namespace {

/// Run in a folder of its own, so that the files that an input names are not there.
constexpr std::string_view kInputName = "input";

/// Whatever a reader lets through must be safe to pose and to write.
void use(const Model& model) {
    validate(model);
    ModelPose pose = rest_pose(model);
    for (const Clip& clip : model.clips) apply_clip(clip, clip.duration / 3, pose);
    node_matrices(model, pose);
    std::ostringstream out;
    write_glb(out, model);
}

template <auto kRead>
void read_model(std::string_view bytes) {
    Model model = kRead(bytes, ModelPath(kInputName), {});
    validate(model);
    separate_back_to_back_faces(model);
    use(model);
}

void read_clip(std::string_view bytes) {
    Model model{.nodes = {{"foot"}, {"top end"}}, .skins = {{{0, 1}, {glm::mat4(1), glm::mat4(1)}}}};
    model.clips.push_back(read_md5_anim(bytes, model).value_or(Clip()));
    use(model);
}

void read_scene(std::string_view bytes) {
    const std::string path = std::string(kInputName) + ".toml";
    write_file(path, bytes);
    // A large landscape is valid, and would take minutes to make.
    const bool makes_land = bytes.find("noise") != std::string_view::npos;
    load_scene(path, {makes_land ? std::vector<std::string>{"terrain.samples=9"} : std::vector<std::string>()});
}

/// The pack with the sizes and checksums that its sections now need, since mutation would never find those.
std::string resealed(std::string_view bytes) {
    constexpr size_t kCountOffset = 12, kHeaderBytes = 24;
    using Entry = pack::PackFile::Entry;
    const size_t count = bytes.size() < kHeaderBytes ? 0 : static_cast<uint8_t>(bytes[kCountOffset]);
    if (kHeaderBytes + count * sizeof(Entry) > bytes.size()) return std::string(bytes);
    std::string_view rest = bytes.substr(kHeaderBytes + count * sizeof(Entry));
    std::vector<pack::Section> sections;
    for (size_t index = 0; index < count; ++index) {
        Entry entry;
        bytes.copy(reinterpret_cast<char*>(&entry), sizeof entry, kHeaderBytes + index * sizeof entry);
        sections.push_back({entry.type, std::string(rest.substr(0, entry.size))});
        rest.remove_prefix(sections.back().bytes.size());
    }
    std::ostringstream out;
    write_sections(out, sections);
    return out.str();
}

void read_dew(std::string_view bytes) {
    const std::string path = std::string(kInputName) + ".dew";
    Model model;
    try {
        write_file(path, bytes);
        model = load_model(path);
    } catch (const Error&) {
        write_file(path, resealed(bytes));
        model = load_model(path);
    }
    use(model);
    prepare_pack(model);  // This builds the meshlets and mipmaps that the input lacks.
}

using Reader = void (*)(std::string_view);

constexpr std::pair<std::string_view, Reader> kReaders[] = {
    {"dew", read_dew},
    {"gltf", read_model<read_gltf>},
    {"obj", read_model<read_obj>},
    {"mtl",
     [](std::string_view bytes) { convert_materials(read_mtl(bytes, ""), maps_beside(ModelPath(kInputName)), {}); }},
    {"ply", read_model<read_ply>},
    {"stl", read_model<read_stl>},
    {"md5mesh", read_model<read_md5_mesh>},
    {"urdf", read_model<read_urdf>},
    {"md5anim", read_clip},
    {"hdr", [](std::string_view bytes) { decode_radiance_hdr(bytes); }},
    {"glsl", [](std::string_view bytes) { shader::reflect(bytes, "input"); }},
    {"toml", read_scene},
};

Reader chosen_reader = nullptr;

}  // namespace
}  // namespace dewdrop

// NOLINTBEGIN(readability-identifier-naming): libFuzzer gives these their names.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    for (const std::string_view argument : std::span(*arguments, *count)) {
        for (const auto& [name, reader] : dewdrop::kReaders) {
            if (argument == fmt::format("--reader={}", name)) dewdrop::chosen_reader = reader;
        }
    }
    if (!dewdrop::chosen_reader) dewdrop::fail("name a reader, such as --reader=obj");
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) try {
    dewdrop::chosen_reader({data, size});
    return 0;
} catch (const dewdrop::Error&) {
    return 0;
}
// NOLINTEND(readability-identifier-naming)
