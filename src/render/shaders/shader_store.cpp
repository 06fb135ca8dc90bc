#include "render/shaders/shader_store.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "shader/inputs.hpp"

namespace dewdrop::render {
namespace {

template <typename Given, typename Declared>
void check_names(const Given& given, const std::vector<Declared>& declared, std::string_view kind,
                 const Shader& shader) {
    for (const auto& entry : given) {
        if (std::ranges::count(declared, entry.first, &Declared::name) > 0) continue;
        std::string names;
        for (const Declared& one : declared) names += (names.empty() ? "" : ", ") + one.name;
        fail("{} has no {} \"{}\"; it has {}", shader.name, kind, entry.first, names.empty() ? "none" : names);
    }
}

Moment moment_of(double time, const Lens& lens) {
    const glm::dmat4 to_screen = lens.to_screen(lens.position) * glm::dmat4(lens.axes);
    // From pixels with y down and a depth that falls from 1, to OpenGL's clip space.
    const glm::dmat4 to_clip({2.0 / lens.size.x, 0, 0, 0}, {0, -2.0 / lens.size.y, 0, 0}, {0, 0, -2, 0}, {-1, 1, 1, 1});
    glm::dmat4 view(glm::transpose(lens.axes));
    view[3] = view * glm::dvec4(-lens.position, 1);
    return {view, to_clip * to_screen, lens.position, float(time)};
}

}  // namespace

std::shared_ptr<const ResidentBinding> ShaderStore::get(const std::shared_ptr<const Mesh>& mesh,
                                                        const std::shared_ptr<const Material>& material) {
    if (!material->shader || mesh->indices.empty()) return nullptr;
    return bindings_.get({mesh.get(), material.get()}, [&] { return bind(mesh, material); });
}

ResidentBinding ShaderStore::bind(const std::shared_ptr<const Mesh>& mesh,
                                  const std::shared_ptr<const Material>& material) {
    const Shader& shader = *material->shader;
    if (!shader.code) fail("the shader \"{}\" has no code; make it with load_shader or compile_shader", shader.name);
    check_names(material->parameters, shader.parameters, "parameter", shader);
    check_names(material->textures, shader.textures, "texture", shader);

    ResidentBinding binding{mesh, material, shader.code->max_displacement};
    std::vector<vec4> values;
    for (const ShaderParameter& parameter : shader.parameters) {
        const auto given = material->parameters.find(parameter.name);
        values.push_back(given == material->parameters.end() ? parameter.default_value : given->second);
        if (shader.code->has_vertex_function && parameter.name == shader::kMaxDisplacement)
            binding.max_displacement = values.back().x;
    }
    if (!(binding.max_displacement >= 0 && binding.max_displacement < 1e12f))
        fail("{}: {} is {}; give it in metres, from 0", shader.name, shader::kMaxDisplacement,
             binding.max_displacement);

    const auto inputs = inputs_.get({mesh.get(), &shader}, [&] {
        return Inputs{mesh, material->shader, device_.upload(shader::interleave_inputs(*mesh, shader))};
    });
    binding.parts.push_back(inputs);
    const auto keep = [&](const auto& list) {
        const auto buffer = std::make_shared<const gpu::Buffer>(device_.upload(list));
        binding.parts.push_back(buffer);
        return buffer->address();
    };
    device_.reserve(moments_, 2 * sizeof(Moment));
    const ShaderBinding record{moments_.address(),
                               keep(values),
                               keep(bind_textures(*material, binding)),
                               inputs->values.address(),
                               uint32_t(inputs->values.size() / sizeof(float) / mesh->positions.size()),
                               binding.max_displacement};
    binding.record = device_.upload(std::span(&record, 1));
    return binding;
}

std::vector<GpuMap> ShaderStore::bind_textures(const Material& material, ResidentBinding& binding) {
    std::vector<GpuMap> maps;
    for (const auto& [name, is_color] : material.shader->textures) {
        dewdrop::Texture texture;
        if (material.textures.contains(name)) texture = material.textures.at(name);
        if (!texture.image) texture.image = white_;
        const auto slot = materials_.bind(texture, is_color ? TexelKind::color : TexelKind::data);
        maps.push_back({texture.transform, slot->index()});
        binding.parts.push_back(slot);
    }
    return maps;
}

MomentChange ShaderStore::set_moment(double time, const Lens& camera) {
    const Moment now = moment_of(time, camera), before = moment_.value_or(now);
    moment_ = now;
    if (moments_) device_.write(moments_, std::as_bytes(std::span<const Moment>(std::array{now, before})));
    return {now.time != before.time, now.view != before.view || now.projection != before.projection};
}

}  // namespace dewdrop::render
