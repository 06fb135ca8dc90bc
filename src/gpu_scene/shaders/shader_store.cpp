#include "gpu_scene/shaders/shader_store.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "shader/inputs.hpp"

namespace dewdrop::gpu_scene {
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

}  // namespace

std::shared_ptr<const ResidentBinding> ShaderStore::get(const std::shared_ptr<const Mesh>& mesh,
                                                        const std::shared_ptr<const Material>& material) {
    if (!material->shader || mesh->indices.empty()) return nullptr;
    return bindings_.get({mesh.get(), material.get()}, {mesh, material}, [&] { return bind(mesh, material); });
}

ResidentBinding ShaderStore::bind(const std::shared_ptr<const Mesh>& mesh,
                                  const std::shared_ptr<const Material>& material) {
    const Shader& shader = *material->shader;
    if (!shader.code) fail("the shader \"{}\" has no code; make it with load_shader or compile_shader", shader.name);
    check_names(material->parameters, shader.parameters, "parameter", shader);
    check_names(material->textures, shader.textures, "texture", shader);

    ResidentBinding binding{shader.code->max_displacement};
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

    const auto inputs = inputs_.get({mesh.get(), &shader}, {mesh, material->shader},
                                    [&] { return device_.upload(shader::interleave_inputs(*mesh, shader)); });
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
                               inputs->address(),
                               uint32_t(inputs->size() / sizeof(float) / mesh->positions.size()),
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

void ShaderStore::set_moments(const Moment& now, const Moment& before) {
    if (moments_) device_.write(moments_, std::as_bytes(std::span<const Moment>(std::array{now, before})));
}

void ShaderStore::sweep(bool is_memory_short) {
    bindings_.sweep(is_memory_short);
    inputs_.sweep(is_memory_short);
}

}  // namespace dewdrop::gpu_scene
