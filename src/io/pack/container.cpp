#include "io/pack/container.hpp"

#include <algorithm>
#include <bit>
#include <cerrno>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/fail.hpp"
#include "io/formats.hpp"

namespace dewdrop::pack {
namespace {

/// As in PNG, the odd bytes show up a transfer that took the file for text.
constexpr std::array<char, 8> kMagic{'\x89', 'D', 'E', 'W', '\r', '\n', '\x1a', '\n'};
constexpr uint32_t kVersion = 2;

/// Larger reads skip the buffer.
constexpr size_t kBufferBytes = size_t{16} << 10;
/// Larger reads are made in pieces, so that each is still in the cache for its checksum.
constexpr size_t kPieceBytes = size_t{256} << 10;

struct Header {
    std::array<char, 8> magic = kMagic;
    uint32_t version = kVersion;
    uint32_t section_count = 0;
    uint64_t table_checksum = 0;
};

static_assert(sizeof(Header) == 24 && sizeof(PackFile::Entry) == 24 && std::endian::native == std::endian::little);

template <typename T>
std::span<char> chars_of(std::span<T> values) {
    return {reinterpret_cast<char*>(values.data()), values.size_bytes()};
}

uint64_t checksum_of(std::span<const char> bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

[[noreturn]] void fail_to_read() {
    fail("cannot read it: {}", std::generic_category().message(errno));
}

}  // namespace

void fail_as_damaged(std::string_view cause) {
    fail("the pack is damaged: {}; copy it again, or convert its model again", cause);
}

std::string SectionType::name() const {
    std::string text(tag.begin(), tag.end());
    std::ranges::replace_if(
        text, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
    return text;
}

void write_sections(std::ostream& out, std::span<const Section> sections, uint32_t version) {
    std::vector<PackFile::Entry> entries;
    for (const auto& [type, bytes] : sections) entries.push_back({type, bytes.size(), checksum_of(bytes)});
    const std::span<char> table = chars_of(std::span(entries));
    Header header{.version = version,
                  .section_count = static_cast<uint32_t>(entries.size()),
                  .table_checksum = checksum_of(table)};
    for (const std::span<char> bytes : {chars_of(std::span(&header, 1)), table}) out.write(bytes.data(), bytes.size());
    for (const Section& section : sections) out << section.bytes;
}

class SectionReader::Checksum {
public:
    Checksum() { XXH3_64bits_reset(&state_); }
    void add(std::span<const char> bytes) { XXH3_64bits_update(&state_, bytes.data(), bytes.size()); }
    uint64_t value() const { return XXH3_64bits_digest(&state_); }

private:
    XXH3_state_t state_{};
};

SectionReader::SectionReader(const PackFile& file, uint64_t offset, uint64_t size)
    : file_(file), offset_(offset), end_(offset + size), checksum_(std::make_unique<Checksum>()) {}

SectionReader::~SectionReader() = default;

void SectionReader::read(std::span<char> bytes) {
    if (bytes.size() > remaining()) fail("it ends too soon");
    while (!bytes.empty()) {
        if (buffered_.empty() && bytes.size() >= kBufferBytes) return fetch(bytes);
        if (buffered_.empty()) refill();
        const size_t copied = buffered_.copy(bytes.data(), bytes.size());
        buffered_.remove_prefix(copied);
        bytes = bytes.subspan(copied);
    }
}

void SectionReader::fetch(std::span<char> bytes) {
    for (size_t start = 0; start < bytes.size(); start += kPieceBytes) {
        const std::span<char> piece = bytes.subspan(start, std::min(kPieceBytes, bytes.size() - start));
        file_.read_at(offset_, piece);
        checksum_->add(piece);
        offset_ += piece.size();
    }
}

void SectionReader::refill() {
    buffer_.resize(std::min(kBufferBytes, end_ - offset_));
    fetch(buffer_);
    buffered_ = buffer_;
}

uint64_t SectionReader::checksum_of_whole() {
    while (offset_ < end_) refill();
    return checksum_->value();
}

// Without O_NONBLOCK, opening a pipe would wait for a writer.
PackFile::PackFile(const std::filesystem::path& path)
    : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (descriptor_.number() < 0) fail_to_read();
    struct stat status {};
    if (fstat(descriptor_.number(), &status) != 0) fail_to_read();
    if (!S_ISREG(status.st_mode)) fail("cannot read it: it is a folder or a device");
    const uint64_t size = status.st_size;

    std::string start(std::min<uint64_t>(size, kBufferBytes), '\0');
    read_at(0, start);
    expect_model_bytes(start);
    Header header;
    start.copy(chars_of(std::span(&header, 1)).data(), sizeof header);
    if (header.magic != kMagic) fail("it is not a .dew pack, or its start is damaged; `dewdrop convert` makes packs");
    if (header.version > kVersion) {
        fail(
            "it is a pack of version {}, newer than this Dewdrop, which reads up to version {}; upgrade Dewdrop, or "
            "convert the model again",
            header.version, kVersion);
    }
    if (header.version == 0) fail_as_damaged("its version is 0");

    uint64_t offset = sizeof header + uint64_t{header.section_count} * sizeof(Entry);
    if (offset > size) fail_as_damaged("it is cut short within its table of sections");
    entries_.resize(header.section_count);
    const std::span<char> table = chars_of(std::span(entries_));
    read_at(sizeof header, table);
    if (checksum_of(table) != header.table_checksum) fail_as_damaged("its table of sections fails its checksum");
    for (const Entry& entry : entries_) {
        if (entry.size > size - offset) fail_as_damaged(fmt::format("it is cut short at {} bytes", size));
        offsets_.push_back(offset);
        offset += entry.size;
    }
    if (offset != size) fail_as_damaged(fmt::format("{} bytes follow its last section", size - offset));
}

void PackFile::read_at(uint64_t offset, std::span<char> bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = pread(descriptor_.number(), bytes.data(), bytes.size(), offset);
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) fail_to_read();
        if (count == 0) fail_as_damaged("it was cut short while it was being read");
        bytes = bytes.subspan(count);
        offset += count;
    }
}

void PackFile::expect_checksum(size_t section, SectionReader& reader) const {
    if (reader.checksum_of_whole() != entries_[section].checksum) reject(section, "it fails its checksum");
}

void PackFile::read_section(size_t section, const std::function<void(SectionReader&)>& read) const {
    SectionReader reader(*this, offsets_[section], entries_[section].size);
    try {
        read(reader);
        if (reader.remaining() > 0) fail("{} bytes are left over", reader.remaining());
    } catch (const Error& error) {
        expect_checksum(section, reader);  // The likelier cause.
        reject(section, error.what());
    }
    expect_checksum(section, reader);
}

void PackFile::check_section(size_t section) const {
    SectionReader reader(*this, offsets_[section], entries_[section].size);
    expect_checksum(section, reader);
}

void PackFile::reject(size_t section, std::string_view cause) const {
    fail_as_damaged(fmt::format("section {} ({}): {}", section, type_of(section).name(), cause));
}

}  // namespace dewdrop::pack
