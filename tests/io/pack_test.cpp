#include <sstream>

#include <dewdrop/shader.hpp>

#include "io/loading.hpp"
#include "io/pack/container.hpp"
#include "io/pack_sample.hpp"
#include "scene/meshlets/meshlet_mesh.hpp"
#include "scene/ready_made.hpp"
#include "scene/textures/mip_levels.hpp"

namespace dewdrop::test {
namespace {

using pack::Section;

/// The same named members of two values.
#define EXPECT_SAME(one, other, ...)                                               \
    do {                                                                           \
        const auto members = [](const auto& it) { return std::tie(__VA_ARGS__); }; \
        EXPECT_TRUE(members(one) == members(other)) << #__VA_ARGS__;               \
    } while (false)

void expect_same(const Mesh& one, const Mesh& other) {
    EXPECT_SAME(one, other, it.indices, it.positions, it.normals, it.tangents, it.uvs, it.colors, it.access,
                it.influences_per_vertex, it.topology, it.name);
    EXPECT_EQ(bytes_of(one.influences), bytes_of(other.influences));
    for (size_t i = 0; i < other.attributes.size(); ++i)
        EXPECT_SAME(one.attributes.at(i), other.attributes[i], it.name, it.components, it.values);
    for (size_t i = 0; i < other.morph_targets.size(); ++i)
        EXPECT_SAME(one.morph_targets.at(i), other.morph_targets[i], it.positions, it.normals, it.tangents);
}

void expect_same(const Material& one, const Material& other) {
    EXPECT_SAME(one, other, it.name, it.color, it.alpha_mode, it.alpha_cutoff, it.double_sided, it.unlit, it.metallic,
                it.roughness, it.normal_scale, it.occlusion_strength, it.emission, it.ior, it.specular,
                it.specular_color, it.transmission, it.thickness, it.attenuation_color, it.attenuation_distance,
                it.subsurface, it.point_size, it.line_width, it.size_unit);
    EXPECT_SAME(one, other, it.clearcoat, it.clearcoat_roughness, it.clearcoat_normal_scale, it.sheen_color,
                it.sheen_roughness, it.anisotropy, it.anisotropy_rotation, it.iridescence, it.iridescence_ior,
                it.iridescence_thickness, it.iridescence_thinnest, it.dispersion, it.diffuse_transmission,
                it.diffuse_transmission_color);
    ASSERT_EQ(maps_of(one).size(), maps_of(other).size());
    for (size_t map = 0; map < maps_of(one).size(); ++map) {
        const Texture &a = *maps_of(one)[map].first, &b = *maps_of(other)[map].first;
        EXPECT_SAME(a, b, it.wrap_u, it.wrap_v, it.smooth, it.uv_set, it.transform, it.min_filter);
        ASSERT_EQ(!a.image, !b.image);
        if (a.image) EXPECT_SAME(*a.image, *b.image, it.width, it.height, it.rgba);
    }
}

void expect_same(const Node& one, const Node& other) {
    EXPECT_SAME(one, other, it.name, it.parent, it.transform.position, it.transform.rotation, it.transform.scale,
                it.skin, it.morph_weights, it.light, it.visible);
    EXPECT_EQ(bytes_of(one.instances), bytes_of(other.instances));
    EXPECT_TRUE(one.camera == other.camera);
    ASSERT_EQ(one.link.has_value(), other.link.has_value());
    const RobotLink link = one.link.value_or(RobotLink()), other_link = other.link.value_or(RobotLink());
    EXPECT_SAME(link, other_link, it.joint, it.motion, it.axis, it.value, it.low, it.high);
    EXPECT_SAME(link.mimic.value_or(Mimic()), other_link.mimic.value_or(Mimic()), it.leader, it.multiplier, it.offset);
    for (size_t i = 0; i < other.parts.size(); ++i) {
        expect_same(*one.parts.at(i).mesh, *other.parts[i].mesh);
        expect_same(*one.parts[i].material, *other.parts[i].material);
    }
}

void expect_same(const Skin& one, const Skin& other) {
    EXPECT_SAME(one, other, it.joints, it.inverse_binds);
}

void expect_same(const Clip& one, const Clip& other) {
    EXPECT_SAME(one, other, it.name, it.duration);
    for (size_t i = 0; i < other.tracks.size(); ++i) {
        EXPECT_SAME(one.tracks.at(i), other.tracks[i], it.node, it.property, it.interpolation, it.times, it.values,
                    it.field, it.material);
    }
}

void expect_same(const Variant& one, const Variant& other) {
    EXPECT_EQ(one.name, other.name);
    for (size_t i = 0; i < other.changes.size(); ++i) {
        EXPECT_SAME(one.changes.at(i), other.changes[i], it.node, it.part);
        expect_same(*one.changes[i].material, *other.changes[i].material);
    }
}

void expect_same(const Model& one, const Model& other) {
    const auto expect_each_same = [](const auto& list, const auto& others) {
        ASSERT_EQ(list.size(), others.size());
        for (size_t i = 0; i < list.size(); ++i) expect_same(list[i], others[i]);
    };
    expect_each_same(one.nodes, other.nodes);
    expect_each_same(one.skins, other.skins);
    expect_each_same(one.clips, other.clips);
    expect_each_same(one.variants, other.variants);
}

void expect_banner(const Model& read) {
    ASSERT_NO_FATAL_FAILURE(expect_same(read, banner_model()));
    EXPECT_EQ(read.nodes[3].parts[0].mesh, read.nodes[6].parts[0].mesh);
    EXPECT_EQ(first_part(read).material->color_texture.image, first_part(read).material->normal_texture.image);
}

class Pack : public Loading {
protected:
    std::string packed(const Model& model) {
        save_model(folder / "saved.dew", model);
        return read_file(folder / "saved.dew");
    }

    std::vector<Section> sections_of(const Model& model) {
        packed(model);
        const pack::PackFile file(folder / "saved.dew");
        std::vector<Section> sections;
        for (size_t index = 0; index < file.section_count(); ++index) {
            file.read_section(index, [&](pack::SectionReader& reader) {
                sections.push_back({file.type_of(index), std::string(reader.remaining(), 0)});
                reader.read(sections.back().bytes);
            });
        }
        return sections;
    }

    /// With right checksums.
    static std::string sealed(const std::vector<Section>& sections) {
        std::ostringstream out;
        write_sections(out, sections);
        return out.str();
    }

    /// One skinned triangle with a texture.
    static Model tiny_model() {
        Mesh mesh{{0, 1, 2}, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};
        mesh.influences_per_vertex = 1;
        mesh.influences = {{0, 1}, {0, 1}, {0, 1}};
        const Material material{.color_texture = {std::make_shared<Bitmap>(small_bitmap())}};
        return {{{.parts = {{std::make_shared<Mesh>(mesh), std::make_shared<Material>(material)}}, .skin = 0}},
                {{{0}, {glm::mat4(1)}}}};
    }
};

TEST_F(Pack, KeepsEverythingAndIsTheSameEachTime) {
    const std::string bytes = packed(banner_model());
    const Model read = load("Bånner.DEW", bytes);
    expect_banner(read);
    EXPECT_EQ(packed(banner_model()), bytes);
    EXPECT_EQ(packed(read), bytes);
    EXPECT_TRUE(load("empty.dew", packed({})).nodes.empty());
}

TEST_F(Pack, OfVersion1IsReadForGood) {
    expect_banner(load_model(source_path("tests/io/data/v1/banner.dew")));
}

TEST_F(Pack, OfVersion2IsReadForGood) {
    EXPECT_EQ(fixture("v2/lamp.dew").at(8), 2);
    expect_same(load_model(source_path("tests/io/data/v2/lamp.dew")), lamp_model());
    expect_same(converted(lamp_model(), "a.dew"), lamp_model());
}

TEST_F(Pack, KeepsListsThatAreReadInPieces) {
    Model model = tiny_model();
    Bitmap bitmap{500, 301, std::vector<uint8_t>(4 * 500 * 301)};
    for (size_t i = 0; i < bitmap.rgba.size(); ++i) bitmap.rgba[i] = i % 251;
    model.nodes[0].parts[0].material =
        std::make_shared<Material>(Material{.color_texture = {std::make_shared<Bitmap>(bitmap)}});
    model.nodes.resize(1000, {"a name"});
    const Model read = load("a.dew", packed(model));
    EXPECT_EQ(first_part(read).material->color_texture.image->rgba, bitmap.rgba);
    EXPECT_EQ(read.nodes.at(999).name, "a name");
}

TEST_F(Pack, BringsWhatWouldOtherwiseBeBuilt) {
    const auto [mesh, material] = first_part(load("a.dew", packed(banner_model())));
    const auto ready = ready_made<MeshletMesh>(mesh);
    ASSERT_TRUE(ready);
    EXPECT_EQ(meshlets_of(mesh), ready);
    const MeshletMesh built = build_meshlets(*mesh, true);
    EXPECT_GT(built.levels.size(), 1);
    EXPECT_SAME(*ready, built, it.vertices, it.positions, it.triangles, it.corners, it.palettes);
    EXPECT_EQ(bytes_of(ready->levels) + bytes_of(ready->meshlets), bytes_of(built.levels) + bytes_of(built.meshlets));

    const auto& image = material->color_texture.image;
    const auto mipmaps = ready_made<MipLevelsByKind>(image);
    ASSERT_TRUE(mipmaps);
    EXPECT_EQ(mipmaps->size(), 3);
    for (const auto& [kind, levels] : *mipmaps) {
        EXPECT_EQ(mip_levels_of(image, kind).get(), &levels);
        EXPECT_EQ(levels, *mip_levels_of(banner_image(), kind));
    }

    const Mesh copy = *mesh;
    EXPECT_FALSE(ready_made<MeshletMesh>(std::make_shared<const Mesh>(copy)));
    EXPECT_FALSE(ready_made<MeshletMesh>(std::shared_ptr<const Mesh>(mesh, &copy)));
}

TEST_F(Pack, IsRefusedIfAnyByteIsChangedOrMissing) {
    const std::string whole = packed(tiny_model());
    const auto is_clear = AllOf(HasSubstr("a.dew"), testing::AnyOf(HasSubstr("damaged"), HasSubstr("newer")));
    for (size_t place = 0; place < whole.size(); ++place) {
        std::string changed = whole;
        changed[place] ^= 1 << place % 8;
        ASSERT_THAT(error_loading("a.dew", changed), is_clear) << place;
        if (place % 7 == 1) {
            ASSERT_THAT(error_loading("a.dew", whole.substr(0, place)), HasSubstr("cut short")) << place;
        }
    }
    EXPECT_THAT(error_loading("a.dew", whole + "x"), is_clear);
    EXPECT_THAT(error_loading("a.dew", ""), HasSubstr("empty"));
    EXPECT_THAT(error_loading("a.dew", fixture("rig.glb")), HasSubstr("not a .dew pack"));
    EXPECT_THAT(error_from([&] { load_model(folder / "none.dew"); }), HasSubstr("No such file"));
}

TEST_F(Pack, FromALaterReleaseIsReadOnlyIfNothingNeededIsNew) {
    std::string bytes = packed(tiny_model());
    bytes[8] = 3;
    EXPECT_THAT(error_loading("a.dew", bytes), AllOf(HasSubstr("version 3, newer"), HasSubstr("upgrade")));

    std::vector<Section> sections = sections_of(banner_model());
    for (Section& section : sections) {
        if (!section.type.is_required()) section = {{section.type.tag, 1000}, "another layout"};
    }
    sections.insert(sections.begin() + 1, {{{'n', 'o', 't', 'e'}, 1}, "hello"});
    const Model read = load("a.dew", sealed(sections));
    expect_banner(read);
    EXPECT_FALSE(ready_made<MeshletMesh>(first_part(read).mesh));
    bytes = sealed(sections);
    bytes[bytes.find("hello")] = 'j';
    EXPECT_THAT(error_loading("a.dew", bytes), HasSubstr("checksum"));

    sections[1].type.tag[0] = 'N';
    EXPECT_THAT(error_loading("a.dew", sealed(sections)), AllOf(HasSubstr("newer"), HasSubstr("Note")));
    sections[0].type.version = 2;
    EXPECT_THAT(error_loading("a.dew", sealed(sections)), AllOf(HasSubstr("newer"), HasSubstr("IMAG of version 2")));
}

TEST_F(Pack, WithRightChecksumsStillHasEveryIndexChecked) {
    const std::vector<Section> whole = sections_of(tiny_model());
    size_t refused = 0;
    for (size_t section = 0; section < whole.size(); ++section) {
        for (size_t place = 0; place < whole[section].bytes.size(); ++place) {
            std::vector<Section> sections = whole;
            sections[section].bytes[place] = 0x7f;
            Model model;
            if (!error_from([&] { model = load("a.dew", sealed(sections)); }).empty()) {
                ++refused;
                continue;
            }
            SCOPED_TRACE(whole[section].type.name() + " " + std::to_string(place));
            const auto [mesh, material] = first_part(model);
            const MeshletMesh& read = *meshlets_of(mesh);
            const MeshletMesh expected = build_meshlets(*first_part(tiny_model()).mesh, true);
            EXPECT_SAME(read, expected, it.vertices, it.triangles, it.corners, it.palettes);
            EXPECT_SAME(read.levels.at(0), expected.levels[0], it.first_meshlet, it.meshlet_count, it.least_error);
            EXPECT_SAME(read.meshlets.at(0), expected.meshlets[0], it.first_vertex, it.vertex_count, it.first_triangle,
                        it.triangle_count, it.first_joint, it.joint_count);
            EXPECT_THAT(mesh->indices, ElementsAre(0, 1, 2));
            EXPECT_EQ(material->color_texture.image->width * material->color_texture.image->height, 2);
            for (const auto& [texture, kind] : maps_of(*material)) EXPECT_EQ(texture->uv_set, 0);
        }
    }
    EXPECT_GT(refused, 300);
}

TEST_F(Pack, HoldsNoLightOrCameraWithANumberBelowZero) {
    const auto error_with = [&](const Node& node) {
        Model model = banner_model();
        model.nodes.push_back(node);
        return error_from([&] { save_model(folder / "a.dew", model); });
    };
    EXPECT_THAT(error_with({.light = Light{.intensity = -1}}), HasSubstr("its light is out of range"));
    EXPECT_THAT(error_with({.camera = Camera{.near = -1}}), HasSubstr("its camera is out of range"));
}

TEST_F(Pack, LeavesTheOldFileWhenSavingFails) {
    const std::filesystem::path path = folder.write("a.dew", "old");
    const auto error_with = [&](const Material& material) {
        Model model = banner_model();
        model.nodes[2].parts[0].material = std::make_shared<Material>(material);
        return error_from([&] { save_model(path, model); });
    };

    EXPECT_THAT(error_with({.name = "wood", .shader = std::make_shared<Shader>()}), HasSubstr("\"wood\" has a shader"));
    EXPECT_THAT(error_with({.roughness = NAN}), HasSubstr("NaN"));
    EXPECT_THAT(error_with({.color_texture = {std::make_shared<Bitmap>(Bitmap{2, 2})}}), HasSubstr("4 for each pixel"));
    EXPECT_EQ(read_file(path), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

}  // namespace
}  // namespace dewdrop::test
