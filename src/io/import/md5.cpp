#include "io/import/md5.hpp"

namespace dewdrop {

Md5Reader::Md5Reader(std::string_view text) : TextReader(text, "//", "(){}\"") {
    constexpr int64_t kMd5Version = 10;
    ignore_line_ends();
    expect("MD5Version");
    const int64_t version = integer(0, INT32_MAX);
    if (version != kMd5Version) fail("it is MD5 version {}; only {}, Doom 3's, is read", version, kMd5Version);
    if (peek() != "commandline") return;
    word();
    name();
}

std::string_view Md5Reader::name() {
    const std::string_view quoted = word();
    if (!quoted.starts_with('"')) fail("expected a name in quotes");
    return quoted.substr(1, quoted.size() - 2);
}

size_t Md5Reader::count(std::string_view key) {
    expect(key);
    const auto declared = static_cast<size_t>(integer(0, INT32_MAX));
    if (declared > unread().size()) fail("it is truncated: the rest cannot hold {} {}", key, declared);
    return declared;
}

glm::dquat md5_rotation(const glm::dvec3& xyz) {
    return glm::normalize(glm::dquat(-std::sqrt(std::max(1 - glm::dot(xyz, xyz), 0.0)), xyz));
}

}  // namespace dewdrop
