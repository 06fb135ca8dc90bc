#include "io/import/obj_materials.hpp"

#include <map>
#include <set>

#include "core/error_context.hpp"
#include "core/files.hpp"
#include "io/import/mtl.hpp"
#include "io/import/text_reader.hpp"

namespace dewdrop {
namespace {

/// A `mtllib` line holds one name, which may have spaces, or several. A renamed pair of files is found by its stem.
std::vector<std::filesystem::path> find_libraries(const ModelPath& model, std::string_view line) {
    for (const std::string_view whole : {line, before_comment(line, "#")}) {
        if (const auto file = model.look_for(std::string(whole))) return {*file};
    }
    std::vector<std::filesystem::path> found;
    for (TextReader names(line, "#", "\""); names.has_more();) {
        std::string name(names.word());
        std::erase(name, '"');
        if (const auto file = model.look_for(name)) found.push_back(*file);
    }
    if (!found.empty()) return found;
    if (const auto namesake = model.look_for(model.stem() + ".mtl")) found.push_back(*namesake);
    return found;
}

/// A "#" in a name may start a comment, or be a part of it as in 3ds Max's "Material #25". So a name is first tried
/// whole.
class MaterialsByName {
public:
    void add(const ClassicMaterial& material) {
        const auto entry = whole_.emplace(material.name, material).first;
        without_comments_.emplace(before_comment(entry->first, "# "), &entry->second);
        first_parts_.emplace(before_comment(entry->first, "#"), &entry->second);
    }

    const ClassicMaterial* find(std::string_view name) const {
        if (const auto found = whole_.find(name); found != whole_.end()) return &found->second;
        for (const std::string_view mark : {"# ", "#"}) {
            const auto found = without_comments_.find(before_comment(name, mark));
            if (found != without_comments_.end()) return found->second;
        }
        const auto found = first_parts_.find(name);
        return found == first_parts_.end() || name.empty() ? nullptr : found->second;
    }

private:
    std::map<std::string, ClassicMaterial, std::less<>> whole_;
    std::map<std::string_view, const ClassicMaterial*> without_comments_, first_parts_;
};

}  // namespace

std::vector<ClassicMaterial> find_obj_materials(std::span<const std::string_view> names,
                                                std::span<const std::string_view> libraries, bool has_colors,
                                                const ModelPath& path, const WarningHandler& on_warning) {
    MaterialsByName known;
    std::set<std::filesystem::path> seen;
    bool has_all_libraries = !libraries.empty();
    for (const std::string_view line : libraries) {
        const std::vector<std::filesystem::path> files = find_libraries(path, line);
        if (files.empty()) warn(on_warning, "the material library {} is missing", line);
        has_all_libraries &= !files.empty();
        for (const std::filesystem::path& file : files) {
            if (!seen.insert(file).second) continue;
            const std::string text = read_file(file);
            const std::filesystem::path folder = file.lexically_proximate(path.folder()).parent_path();
            for (const ClassicMaterial& material : with_context(file, [&] { return read_mtl(text, folder); }))
                known.add(material);
        }
    }
    std::vector<ClassicMaterial> used;
    for (const std::string_view name : names) {
        const ClassicMaterial* found = known.find(name);
        if (!found && !name.empty() && has_all_libraries) warn(on_warning, "no library has the material \"{}\"", name);
        ClassicMaterial& material =
            used.emplace_back(found ? *found : stand_in_material(std::string(name), has_colors));
        material.name.resize(before_comment(material.name, "# ").size());
    }
    return used;
}

}  // namespace dewdrop
