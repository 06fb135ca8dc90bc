#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "gpu/resources.hpp"

namespace dewdrop::gpu {

class Recorder;

using Spirv = std::span<const uint32_t>;
/// Values of the specialisation constants numbered from 1.
using Constants = std::array<uint32_t, 4>;

/// A compute shader. Its pipeline is made when it is first used.
struct Kernel {
    Spirv code;
    Constants constants{};
};

/// Indexed triangles for the hardware rasteriser. There are no attachments: the fragment shader writes to buffers.
struct TriangleDraw {
    Spirv vertex_code;
    Spirv fragment_code;
    Constants constants{};
    bool cull_back_faces = false;  ///< Those that are clockwise on the screen.
    glm::uvec2 viewport{1};
    Buffer indices;    ///< 32-bit.
    Buffer arguments;  ///< Holds a VkDrawIndexedIndirectCommand.
    uint64_t arguments_offset = 0;
};

/// The bytes of any struct that a shader declares with PARAMETERS.
class Parameters {
public:
    static constexpr size_t kMaxBytes = 2048;

    template <typename T>
    Parameters(const T& value) : bytes_(std::as_bytes(std::span(&value, 1))) {
        static_assert(std::is_trivially_copyable_v<T> && sizeof(T) <= kMaxBytes);
    }
    std::span<const std::byte> bytes() const { return bytes_; }

private:
    std::span<const std::byte> bytes_;
};

/// How many groups of `group_size` cover `count`.
template <typename T>
constexpr T groups_for(T count, uint32_t group_size) {
    return (count + (group_size - 1)) / group_size;
}

/// At least `groups` groups, in rows, since a device may allow only 65,535 in one dimension. See LINEAR_GROUP.
inline glm::uvec3 in_rows(uint32_t groups, uint32_t layers = 1) {
    const uint32_t rows = std::max(groups_for(groups, UINT16_MAX), 1u);
    return {groups_for(groups, rows), rows, layers};
}

/// Records work for Device::submit. Commands may overlap unless a barrier stands between them.
class Commands {
public:
    explicit Commands(Recorder& recorder) : recorder_(recorder) {}

    void dispatch(const Kernel& kernel, Parameters parameters, glm::uvec3 groups);
    /// Takes the three group counts from a buffer.
    void dispatch_indirect(const Kernel& kernel, Parameters parameters, const Buffer& groups, uint64_t offset);
    void draw(const TriangleDraw& draw, Parameters parameters);

    void fill(const Buffer& buffer, uint32_t word);
    void fill(const Buffer& buffer, uint32_t word, uint64_t offset, uint64_t size);
    void copy(const Buffer& from, const Buffer& to, uint64_t size, uint64_t to_offset = 0, uint64_t from_offset = 0);

    /// Makes everything before finish, and its writes visible, before anything after starts.
    void barrier();

    /// Counts the device's time since the previous call, or the start, under `name`.
    void end_section(std::string_view name);

private:
    Recorder& recorder_;
};

}  // namespace dewdrop::gpu
