#include <algorithm>

#include <fmt/format.h>
#include <zlib.h>

#include "core/transfer.hpp"
#include "io/assimp/worker/far_coordinates.hpp"

// assimp has read these bytes once already, so they are well formed.

namespace dewdrop {
namespace {

std::string localize_text_fbx(std::string_view text) {
    constexpr std::string_view kName = "\"Geometry::";
    std::string result;
    for (size_t name = 0; (name = text.find(kName)) != std::string_view::npos;) {
        result += text.substr(0, name + kName.size());
        text.remove_prefix(name + kName.size());
        const std::string_view geometry = text.substr(0, text.find(kName));
        const size_t list = geometry.find("a:", geometry.find("Vertices:")), end = geometry.find('}', list);
        if (end == std::string_view::npos) continue;
        std::vector<double> coordinates = numbers_in(geometry.substr(list + 2, end - list - 2));
        result += name_prefix_for(localize_positions(coordinates));
        result += fmt::format("{}a: {}\n", text.substr(0, list), fmt::join(coordinates, ","));
        text.remove_prefix(end);
    }
    return result.append(text);
}

/// A binary file is a tree of these. Each starts with the offset of its end, so all after a change must be written
/// anew.
struct FbxRecord {
    std::string name;  ///< Empty in the record that ends a list.
    uint64_t property_count = 0;
    std::string properties;
    std::vector<FbxRecord> children;
};

class BinaryFbx {
public:
    explicit BinaryFbx(std::string_view bytes) : bytes_(bytes), rest_{bytes.substr(kVersionOffset)} {
        constexpr uint32_t kFirstWideVersion = 7500;
        word_bytes_ = read_number(sizeof(uint32_t)) >= kFirstWideVersion ? sizeof(uint64_t) : sizeof(uint32_t);
        while (!rest_.bytes.empty() && !records.emplace_back(read_record()).name.empty()) continue;
    }

    std::string bytes() const {
        std::string out(bytes_.substr(0, kVersionOffset + sizeof(uint32_t)));
        for (const FbxRecord& record : records) write_record(record, out);
        return out.append(rest_.bytes);
    }

    std::vector<FbxRecord> records;

private:
    static constexpr size_t kVersionOffset = 23;

    uint64_t read_number(size_t size) {
        uint64_t number = 0;
        rest_.pass(&number, size);
        return number;
    }

    std::string read_text(size_t size) {
        rest_.expect(size);
        std::string text(size, '\0');
        rest_.pass(text.data(), size);
        return text;
    }

    FbxRecord read_record() {
        const uint64_t end = read_number(word_bytes_), count = read_number(word_bytes_),
                       size = read_number(word_bytes_);
        FbxRecord record{read_text(read_number(1)), count, read_text(size)};
        while (bytes_.size() - rest_.bytes.size() < end) record.children.push_back(read_record());
        return record;
    }

    void write_record(const FbxRecord& record, std::string& out) const {
        const size_t start = out.size();
        for (const uint64_t number : {uint64_t{0}, record.property_count, uint64_t{record.properties.size()}})
            out += to_bytes(number).substr(0, word_bytes_);
        out.append(1, static_cast<char>(record.name.size())).append(record.name).append(record.properties);
        for (const FbxRecord& child : record.children) write_record(child, out);
        if (!record.name.empty()) out.replace(start, word_bytes_, to_bytes(uint64_t{out.size()}), 0, word_bytes_);
    }

    std::string_view bytes_;
    ByteSource rest_;
    size_t word_bytes_ = 0;
};

/// A geometry's properties are 'L' and its id, then 'S', the length of its name and the name. Its vertices are 'd',
/// this header and the doubles.
void localize_fbx_geometry(FbxRecord& geometry) {
    struct ArrayHeader {
        uint32_t count, is_deflated, bytes;
    };
    constexpr size_t kNameLength = 1 + sizeof(uint64_t) + 1, kArrayData = 1 + sizeof(ArrayHeader);
    const auto vertices = std::ranges::find(geometry.children, "Vertices", &FbxRecord::name);
    if (vertices == geometry.children.end() || !vertices->properties.starts_with('d')) return;
    const auto header = from_bytes<ArrayHeader>(std::string_view(vertices->properties).substr(1));
    const std::string_view data = std::string_view(vertices->properties).substr(kArrayData);
    std::vector<double> coordinates(header.count);
    uLongf size = coordinates.size() * sizeof(double);
    if (header.is_deflated == 0) {
        ByteSource{data}.pass(coordinates.data(), size);
    } else if (uncompress(reinterpret_cast<Bytef*>(coordinates.data()), &size,
                          reinterpret_cast<const Bytef*>(data.data()), data.size()) != Z_OK) {
        fail("it is damaged: a list of vertices cannot be inflated");
    }
    const std::string prefix = name_prefix_for(localize_positions(coordinates));
    vertices->properties = 'd' + to_bytes(ArrayHeader{header.count, 0, static_cast<uint32_t>(size)});
    vertices->properties.append(reinterpret_cast<const char*>(coordinates.data()), size);
    const uint32_t length = from_bytes<uint32_t>(geometry.properties.substr(kNameLength)) + prefix.size();
    geometry.properties.replace(kNameLength, sizeof length, to_bytes(length) + prefix);
}

}  // namespace

std::string localize_fbx(std::string_view bytes) {
    if (!bytes.starts_with("Kaydara FBX Binary")) return localize_text_fbx(bytes);
    BinaryFbx file(bytes);
    for (FbxRecord& section : file.records) {
        for (FbxRecord& object : section.children) {
            if (section.name == "Objects" && object.name == "Geometry") localize_fbx_geometry(object);
        }
    }
    return file.bytes();
}

}  // namespace dewdrop
