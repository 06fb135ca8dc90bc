// Greg Ward's RGBE format. It is read here because stb_image loops for ever on a file that is cut short.

#include <algorithm>
#include <cmath>
#include <span>
#include <sstream>

#include <glm/vec3.hpp>

#include "core/fail.hpp"
#include "io/image/codecs.hpp"

namespace dewdrop {
namespace {

constexpr uint8_t kPackedRowMark = 2;
constexpr uint8_t kRunFlag = 128;
constexpr int kExponentBias = 128 + 8;

std::string_view take_hdr_bytes(std::string_view& bytes, size_t count) {
    if (count > bytes.size()) fail("damaged HDR: it is cut short");
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(count);
    return taken;
}

std::string_view take_hdr_line(std::string_view& bytes) {
    const std::string_view line = take_hdr_bytes(bytes, bytes.find('\n'));
    bytes.remove_prefix(1);
    return line;
}

/// A packed row holds each of the four components in turn, as runs and literal stretches.
void unpack_hdr_row(std::string_view& bytes, std::span<uint8_t> row) {
    const size_t width = row.size() / 4;
    for (size_t component = 0; component < 4; ++component) {
        for (size_t x = 0; x < width;) {
            const uint8_t code = take_hdr_bytes(bytes, 1)[0];
            const bool is_run = code > kRunFlag;
            const size_t count = is_run ? code - kRunFlag : code;
            if (count == 0 || count > width - x) fail("damaged HDR: a run does not fit its row");
            const std::string_view values = take_hdr_bytes(bytes, is_run ? 1 : count);
            for (size_t i = 0; i < count; ++i) row[x++ * 4 + component] = values[is_run ? 0 : i];
        }
    }
}

void read_hdr_row(std::string_view& bytes, std::span<uint8_t> row) {
    const size_t width = row.size() / 4;
    const std::string mark{kPackedRowMark, kPackedRowMark, static_cast<char>(width >> 8), static_cast<char>(width)};
    if (bytes.starts_with(mark)) {
        bytes.remove_prefix(mark.size());
        unpack_hdr_row(bytes, row);
    } else {
        std::ranges::copy(take_hdr_bytes(bytes, row.size()), row.begin());
    }
}

/// Reads the header, and returns what the pixels have been multiplied by since they were radiance.
glm::vec3 read_hdr_gain(std::string_view& bytes) {
    glm::vec3 gain(1);
    for (std::string_view line = take_hdr_line(bytes); !line.empty(); line = take_hdr_line(bytes)) {
        if (line.starts_with("FORMAT=32-bit_rle_xyze")) fail("HDR in XYZ colour is not supported; save it as RGB");
        if (!line.starts_with("EXPOSURE=") && !line.starts_with("COLORCORR=")) continue;
        std::istringstream numbers{std::string(line.substr(line.find('=') + 1))};
        numbers.imbue(std::locale::classic());
        glm::vec3 factor(0);
        numbers >> factor.r;
        if (!(numbers >> factor.g >> factor.b)) factor = glm::vec3(factor.r);
        // Some writers put 0 for "not known".
        const glm::vec3 product = gain * factor;
        if (std::isnormal(product.r * product.g * product.b) && std::min({factor.r, factor.g, factor.b}) > 0)
            gain = product;
    }
    return gain;
}

}  // namespace

Image decode_radiance_hdr(std::string_view bytes) {
    const glm::vec3 gain = read_hdr_gain(bytes);
    std::istringstream resolution{std::string(take_hdr_line(bytes))};
    std::string rows, columns;
    int64_t width = 0, height = 0;
    resolution >> rows >> height >> columns >> width;
    if ((rows != "-Y" && rows != "+Y") || (columns != "+X" && columns != "-X"))
        fail("only HDR that is stored row by row, as in \"-Y height +X width\", is supported");
    check_image_size(width, height);
    constexpr int64_t kMostPixelsPerByte = 16;  // A run of 127 takes two bytes for each of four channels.
    if (width * height > std::ssize(bytes) * kMostPixelsPerByte)
        fail("it is truncated: {} bytes cannot hold {}x{} pixels", bytes.size(), width, height);

    Image image{static_cast<uint32_t>(width), static_cast<uint32_t>(height), 3};
    image.values.resize(width * height * 3);
    std::vector<uint8_t> row(width * 4);
    for (uint32_t y = 0; y < height; ++y) {
        read_hdr_row(bytes, row);
        for (uint32_t x = 0; x < width; ++x) {
            const uint8_t* rgbe = &row[size_t{4} * x];
            const float scale = rgbe[3] == 0 ? 0 : std::ldexp(1.0f, rgbe[3] - kExponentBias);
            float* pixel =
                image.at(columns[0] == '+' ? x : image.width - 1 - x, rows[0] == '-' ? y : image.height - 1 - y);
            for (int channel = 0; channel < 3; ++channel) pixel[channel] = rgbe[channel] * scale / gain[channel];
        }
    }
    return image;
}

}  // namespace dewdrop
