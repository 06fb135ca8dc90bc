// The start of every header that is read as both C++ and GLSL. Such a header puts its contents between
// SHARED_BEGIN(namespace) and SHARED_END. Shaders use scalar layout, so a struct has the same layout in both.
#ifndef DEWDROP_GPU_SHARED_H
#define DEWDROP_GPU_SHARED_H

#ifdef __cplusplus

#include <cstdint>

#include <glm/glm.hpp>

namespace dewdrop::gpu {

/// Where a shader finds device memory; 0 is none.
using Address = uint64_t;

namespace glsl {
using glm::clamp, glm::max, glm::min, glm::mix;
using glm::ivec2, glm::ivec3, glm::ivec4, glm::uvec2, glm::uvec3, glm::uvec4;
using glm::mat3, glm::mat3x2, glm::mat4, glm::mat4x3, glm::vec2, glm::vec3, glm::vec4;
using uint = uint32_t;
}  // namespace glsl

}  // namespace dewdrop::gpu

#define SHARED_BEGIN(name) \
    namespace name {       \
    using namespace dewdrop::gpu::glsl;
#define SHARED_END }
#define SHARED_FUNCTION inline
#define IN(Type) const Type&
#define INOUT(Type) Type&
// NOLINTBEGIN(bugprone-macro-parentheses): a name cannot be in parentheses.
#define ARRAY(Name, Type, alignment) using Name = dewdrop::gpu::Address
#define CONST_ARRAY(Name, Type, alignment) using Name = dewdrop::gpu::Address
// NOLINTEND(bugprone-macro-parentheses)

#else

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require

// clang-format off
#define SHARED_BEGIN(name)
#define SHARED_END
#define SHARED_FUNCTION
#define IN(Type) Type
#define INOUT(Type) inout Type
// Declares `Name`, the address of an array of `Type` whose elements are reached as `.at[index]`.
#define ARRAY(Name, Type, alignment) \
    layout(buffer_reference, scalar, buffer_reference_align = alignment) buffer Name { Type at[]; }
#define CONST_ARRAY(Name, Type, alignment) \
    layout(buffer_reference, scalar, buffer_reference_align = alignment) restrict readonly buffer Name { Type at[]; }
// The number of a group that was dispatched with in_rows().
#define LINEAR_GROUP (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x)
#define IS_SET(address) (uint64_t(address) != 0ul)
// Declares `parameters`, the struct given to Commands::dispatch.
#define PARAMETERS(Type) layout(set = 1, binding = 0, scalar) uniform ParameterBlock { Type parameters; }
// clang-format on

// Indexed by TextureSlot::index(), through nonuniformEXT where that varies within a subgroup.
layout(set = 0, binding = 0) uniform sampler2D textures[];

// Compute shaders run in full subgroups of this size. Their own constants are numbered from 1.
layout(constant_id = 0) const uint kSubgroupSize = 32;

const float kPi = 3.14159265359;

#endif

SHARED_BEGIN(dewdrop::gpu)

ARRAY(Floats, float, 4);
ARRAY(Uints, uint, 4);
ARRAY(Uint64s, uint64_t, 8);
ARRAY(Vec2s, vec2, 8);
ARRAY(Vec4s, vec4, 16);
ARRAY(Uvec4s, uvec4, 16);
CONST_ARRAY(ConstFloats, float, 4);
CONST_ARRAY(ConstUints, uint, 4);
CONST_ARRAY(ConstUint64s, uint64_t, 8);
CONST_ARRAY(ConstVec2s, vec2, 8);
CONST_ARRAY(ConstVec3s, vec3, 4);
CONST_ARRAY(ConstVec4s, vec4, 16);
CONST_ARRAY(ConstUvec2s, uvec2, 8);
CONST_ARRAY(ConstUvec3s, uvec3, 4);
CONST_ARRAY(ConstUvec4s, uvec4, 16);

SHARED_END

#endif
