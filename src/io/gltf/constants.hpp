#pragma once

#include <array>
#include <cstdint>
#include <string_view>

// Numbers and names that the glTF 2.0 specification fixes.

namespace dewdrop::gltf {

constexpr std::string_view kGlbMagic = "glTF";
constexpr uint32_t kGlbVersion = 2;
constexpr size_t kGlbHeaderBytes = 12;
constexpr size_t kChunkHeaderBytes = 8;
constexpr std::string_view kJsonChunk = "JSON";
constexpr std::string_view kBinaryChunk{"BIN\0", 4};

enum class ComponentType : uint16_t {
    int8 = 5120,
    uint8 = 5121,
    int16 = 5122,
    uint16 = 5123,
    int32 = 5124,
    uint32 = 5125,
    float32 = 5126,
};

enum PrimitiveMode : uint8_t { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };

/// The components of an accessor's element that is held as a float, or as a vector or matrix of them.
template <typename T>
constexpr uint32_t kFloatsIn = sizeof(T) / sizeof(uint32_t);

constexpr uint64_t kNearestFilter = 9728;
constexpr uint64_t kLinearFilter = 9729;

// Each of these is in the order of the enum that it stands for.
constexpr std::array<uint64_t, 3> kWrapCodes{10497, 33071, 33648};
constexpr std::array<uint64_t, 6> kMinFilterCodes{9987, 9985, 9986, 9984, kLinearFilter, kNearestFilter};
constexpr std::array<std::string_view, 3> kAlphaModeNames{"OPAQUE", "MASK", "BLEND"};
constexpr std::array<std::string_view, 3> kLightTypeNames{"directional", "point", "spot"};
constexpr std::array<std::string_view, 4> kPropertyNames{"translation", "rotation", "scale", "weights"};
constexpr std::array<std::string_view, 3> kInterpolationNames{"STEP", "LINEAR", "CUBICSPLINE"};

}  // namespace dewdrop::gltf
