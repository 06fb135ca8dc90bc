#include "io/urdf/visuals.hpp"

#include <numbers>
#include <set>

#include <glm/gtc/color_space.hpp>

#include <dewdrop/primitive.hpp>

#include "core/error_context.hpp"
#include "core/files.hpp"
#include "io/add_node.hpp"
#include "io/formats.hpp"
#include "io/urdf/packages.hpp"
#include "scene/animation/deform.hpp"
#include "scene/stage/rest_drawables.hpp"

namespace dewdrop::urdf {
namespace {

glm::dmat4 quarter_turn_about(const glm::dvec3& axis) {
    return glm::mat4_cast(glm::angleAxis(std::numbers::pi / 2, axis));
}

/// Undoes the turn that a COLLADA file's up axis gets, since its vertices count in the link's frame as they are stored.
glm::dmat4 to_stored_axes(const std::filesystem::path& file) {
    if (lowercase_extension(file) != ".dae") return glm::dmat4(1);
    const std::string xml = read_file(file);
    const size_t start = xml.find_first_of("XYZ", xml.find("<up_axis"));
    if (start == std::string::npos || xml.compare(start + 1, 3, "_UP") != 0 || xml[start] == 'Y') return glm::dmat4(1);
    return quarter_turn_about(xml[start] == 'Z' ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 0, -1));
}

bool is_definition(const Element& material) {
    return material.child("color") || !material.child("texture").text("filename", "").empty();
}

}  // namespace

VisualReader::VisualReader(const Element& robot, const ModelPath& path, const WarningHandler& on_warning)
    : path_(path),
      on_warning_(on_warning),
      plain_(std::make_shared<const Material>(Material{.color = {glm::vec3(kStandInGrey), 1}})) {
    std::vector<Element> all = robot.children("material");
    for (const Element& link : robot.children("link")) {
        for (const Element& visual : link.children("visual")) all.push_back(visual.child("material"));
    }
    for (const Element& material : all) {
        if (is_definition(material)) definitions_.emplace(material.text("name", ""), material);
    }
}

std::shared_ptr<const Material> VisualReader::read_material(const Element& definition) const {
    Material material{.name = definition.text("name", ""), .color = glm::vec4(1)};
    if (const Element color = definition.child("color")) {
        const std::vector<double> rgba = color.numbers("rgba", 3, 4);
        const glm::vec3 shown = glm::clamp(glm::vec3(rgba[0], rgba[1], rgba[2]), 0.0f, 1.0f);
        material.color = {glm::convertSRGBToLinear(shown), rgba.size() > 3 ? std::clamp(rgba[3], 0.0, 1.0) : 1};
        if (material.color.a < 1) material.alpha_mode = AlphaMode::blend;
    }
    const Element texture = definition.child("texture");
    try {
        if (const std::string file = texture.text("filename", ""); !file.empty())
            material.color_texture.image = std::make_shared<const Bitmap>(load_bitmap(find_resource(file, path_)));
    } catch (const Error& error) {
        warn(on_warning_, "{}: the texture is left out: {}", texture.place(), error.what());
    }
    return std::make_shared<const Material>(std::move(material));
}

std::shared_ptr<const Material> VisualReader::material_of(const Element& use) {
    const std::string name = use.text("name", "");
    if (name.empty() && !is_definition(use)) return nullptr;
    const auto named = definitions_.find(name);
    // Exporters give one name, or none, to many colours, so a visual's own comes first.
    const Element definition = is_definition(use) || named == definitions_.end() ? use : named->second;
    const auto [entry, is_new] =
        materials_.try_emplace(fmt::format("{}\n{}\n{}", name, definition.child("color").text("rgba", ""),
                                           definition.child("texture").text("filename", "")));
    if (is_new && is_definition(definition)) entry->second = read_material(definition);
    if (is_new && !entry->second) warn(on_warning_, "{}: \"{}\" is not defined, so it is left out", use.place(), name);
    return entry->second;
}

VisualReader::Shape VisualReader::primitive(const Element& shape) const {
    const auto length = [&](const char* name) { return shape.numbers(name, 1, 1)[0]; };
    Primitive primitive;
    if (shape.tag() == "box") {
        const std::vector<double> size = shape.numbers("size", 3, 3);
        primitive.size = {size[0], size[1], size[2]};
    } else if (shape.tag() == "sphere") {
        primitive = {.type = PrimitiveType::sphere, .radius = length("radius")};
    } else if (shape.tag() == "cylinder") {
        primitive = {.type = PrimitiveType::cylinder, .radius = length("radius"), .height = length("length")};
    } else if (shape.tag() == "capsule") {
        primitive = {.type = PrimitiveType::capsule, .radius = length("radius")};
        primitive.height = length("length") + 2 * primitive.radius;
    } else {
        shape.fail("expected a <box>, <cylinder>, <sphere>, <capsule> or <mesh>");
    }
    // Files mark a frame with a shape of no size.
    const auto& [type, size, radius, height] = primitive;
    if (std::min({size.x, size.y, size.z, radius, height}) == 0) return {};
    if (std::min({size.x, size.y, size.z, radius, height}) < 0) shape.fail("its size must not be below 0");
    const glm::dmat4x3 to_z_up = type == PrimitiveType::box ? glm::dmat4(1) : quarter_turn_about({1, 0, 0});
    return {{std::make_shared<const Drawable>(
        Drawable{std::make_shared<const Mesh>(make_mesh(primitive)), plain_, nullptr, {to_z_up}})}};
}

const VisualReader::Shape& VisualReader::mesh_file(const Element& mesh) {
    const std::string written = mesh.text("filename");
    const auto [entry, is_new] = files_.try_emplace(written);
    Shape& shape = entry->second;
    if (!is_new) return shape;
    with_context(mesh.place(), [&] {
        const std::filesystem::path file = find_resource(written, path_);
        if (lowercase_extension(file) == ".urdf") fail("a mesh cannot be another URDF file");
        const Model model = import_model(file, on_warning_, [&](const auto& other) { path_.note(other); });
        const glm::dmat4 turn = to_stored_axes(file);
        std::set<const Material*> materials;
        for (const auto& at_rest : drawables_at_rest(model, false)) {
            Drawable drawable = *at_rest;
            if (drawable.pose) drawable.mesh = std::make_shared<const Mesh>(deform(*drawable.mesh, *drawable.pose));
            for (glm::dmat4x3& transform : drawable.transforms) transform = turn * glm::dmat4(transform);
            materials.insert(drawable.material.get());
            shape.has_own_look |= materials.size() > 1 || drawable.material->color_texture.image;
            shape.drawables.push_back(std::make_shared<const Drawable>(std::move(drawable)));
        }
    });
    return shape;
}

void VisualReader::add(const Element& visual, uint32_t link, Model& model) {
    const std::vector<Element> shapes = visual.required_child("geometry").children();
    if (shapes.empty()) visual.fail("its <geometry> is empty");
    const Element& element = shapes.front();
    Transform origin = visual.origin();
    if (element.tag() == "mesh" && !element.text("scale", "").empty()) {
        const std::vector<double> scale = element.numbers("scale", 1, 3);
        origin.scale = scale.size() == 1 ? glm::dvec3(scale[0]) : element.vector("scale", origin.scale);
    }
    const Shape shape = element.tag() == "mesh" ? mesh_file(element) : primitive(element);
    const std::shared_ptr<const Material> material =
        shape.has_own_look ? nullptr : material_of(visual.child("material"));
    for (const auto& drawable : shape.drawables) {
        const Part part{drawable->mesh, material ? material : drawable->material};
        for (const glm::dmat4x3& transform : drawable->transforms) {
            add_node(model, {.name = visual.text("name", ""), .parent = link, .parts = {part}},
                     origin.matrix() * glm::dmat4(transform));
        }
    }
}

}  // namespace dewdrop::urdf
