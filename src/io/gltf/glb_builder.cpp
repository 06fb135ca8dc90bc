#include "io/gltf/glb_builder.hpp"

#include <cstring>

#include "io/gltf/accessor.hpp"

namespace dewdrop::gltf {
namespace {

constexpr int kVertexTarget = 34962;
constexpr int kIndexTarget = 34963;

void pad_to_word(std::string& bytes, char filler) {
    bytes.resize((bytes.size() + 3) / 4 * 4, filler);
}

void write_word(std::ostream& out, size_t value) {
    const auto word = static_cast<uint32_t>(value);
    out.write(reinterpret_cast<const char*>(&word), sizeof word);
}

void put_range(JsonValue& accessor, std::string_view bytes, size_t components) {
    std::vector<float> low(components, INFINITY), high(components, -INFINITY);
    for (size_t i = 0; i < bytes.size() / sizeof(float); ++i) {
        float value = 0;
        std::memcpy(&value, &bytes[i * sizeof value], sizeof value);
        low[i % components] = std::min(low[i % components], value);
        high[i % components] = std::max(high[i % components], value);
    }
    accessor["min"] = low;
    accessor["max"] = high;
}

}  // namespace

size_t GlbBuilder::add(const std::string& array, JsonValue value) {
    root_[array].push_back(std::move(value));
    return root_[array].size() - 1;
}

size_t GlbBuilder::add_view(std::string_view bytes, Usage usage) {
    JsonValue view{{"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", bytes.size()}};
    if (usage == Usage::indices) view["target"] = kIndexTarget;
    if (usage == Usage::attribute || usage == Usage::positions) view["target"] = kVertexTarget;
    binary_ += bytes;
    pad_to_word(binary_, '\0');
    return add("bufferViews", std::move(view));
}

size_t GlbBuilder::add_accessor(std::string_view bytes, ComponentType type, size_t components, Usage usage) {
    JsonValue accessor{{"bufferView", add_view(bytes, usage)},
                       {"componentType", static_cast<int>(type)},
                       {"count", bytes.size() / byte_size(type) / components},
                       {"type", components == 1  ? "SCALAR"
                                : components > 4 ? "MAT4"
                                                 : fmt::format("VEC{}", components)}};
    if (usage == Usage::positions || usage == Usage::times) put_range(accessor, bytes, components);
    return add("accessors", std::move(accessor));
}

void GlbBuilder::extend(JsonValue& owner, const std::string& name, JsonValue value) {
    if (value.is_null()) return;
    owner["extensions"][name] = std::move(value);
    extensions_.insert(name);
}

void GlbBuilder::write(std::ostream& out) {
    if (!extensions_.empty()) root_["extensionsUsed"] = extensions_;
    if (!binary_.empty()) add("buffers", {{"byteLength", binary_.size()}});
    std::string text = root_.dump(-1, ' ', false, JsonValue::error_handler_t::replace);
    pad_to_word(text, ' ');
    const size_t length =
        kGlbHeaderBytes + kChunkHeaderBytes + text.size() + (binary_.empty() ? 0 : kChunkHeaderBytes + binary_.size());
    if (length > UINT32_MAX) fail("the model takes {} bytes, and a .glb file holds at most 4 GiB", length);

    out << kGlbMagic;
    write_word(out, kGlbVersion);
    write_word(out, length);
    write_word(out, text.size());
    out << kJsonChunk << text;
    if (binary_.empty()) return;
    write_word(out, binary_.size());
    out << kBinaryChunk << binary_;
}

}  // namespace dewdrop::gltf
