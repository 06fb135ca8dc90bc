#pragma once

#include <optional>
#include <span>
#include <string>

#include <dewdrop/shader.hpp>

namespace dewdrop {

/// A material's source, made fit to stand inside the renderer's kernels beside other materials.
struct ShaderCode {
    /// Stands before each of its global names, for link() to replace.
    static constexpr std::string_view kMark = "@";

    std::string text;  ///< Its own code, then a function that sets its globals.
    bool has_vertex_function = false;
    bool has_surface_function = false;
    bool needs_slopes = false;
    bool discards = false;
    bool sets_finish = false;  ///< It names a field for a clearcoat, sheen or the like.
    bool reads_time = false;
    bool reads_camera = false;
    float max_displacement = 0;  ///< Metres. A parameter of this name takes its place.
};

inline bool displaces(const Material& material) {
    return material.shader && material.shader->code && material.shader->code->has_vertex_function;
}

/// Whether its alpha or its shader can leave holes in it.
inline bool is_cut_out(const Material& material) {
    return material.alpha_mode != AlphaMode::opaque ||
           (material.shader && material.shader->code && material.shader->code->discards);
}

namespace shader {

constexpr std::string_view kMaxDisplacement = "max_displacement";

/// Which of a material's functions a kernel runs.
struct Use {
    const Shader* shader = nullptr;
    bool vertex = false;
    bool surface = false;
};

/// GLSL that holds interface.glsl, the materials, and these, where `shader` counts from 1 in `uses`:
///
///     void run_vertex_function(uint shader, inout dewdrop_Vertex vertex)
///     void run_surface_function(uint shader, inout dewdrop_Surface surface)
///
/// #line directives give each material's source that number too. `after_each` follows each material's code.
std::string link(std::span<const Use> uses, std::string_view after_each = "");

/// An error's message with the names as the material's author wrote them.
std::string with_own_names(std::string message);

}  // namespace shader
}  // namespace dewdrop
