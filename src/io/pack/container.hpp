#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "core/descriptor.hpp"

// The outside of a .dew file: a header, a table, and sections of bytes with checksums. See docs/pack-format.md.

namespace dewdrop::pack {

/// What a section holds, and in which layout.
struct SectionType {
    std::array<char, 4> tag{};
    uint32_t version = 0;

    /// A reader that does not know such a type must refuse the pack, and may pass over any other.
    bool is_required() const { return tag[0] >= 'A' && tag[0] <= 'Z'; }
    /// Safe to print.
    std::string name() const;

    bool operator==(const SectionType&) const = default;
};

struct Section {
    SectionType type;
    std::string bytes;
};

/// `version` is the lowest that has all of these sections, so that older releases read whatever they can.
void write_sections(std::ostream& out, std::span<const Section> sections, uint32_t version = 1);

[[noreturn]] void fail_as_damaged(std::string_view cause);

class PackFile;

/// Gives a section's bytes in order.
class SectionReader {
public:
    ~SectionReader();

    uint64_t remaining() const { return end_ - offset_ + buffered_.size(); }
    /// Throws if there are not so many left.
    void read(std::span<char> bytes);

private:
    friend class PackFile;
    class Checksum;

    SectionReader(const PackFile& file, uint64_t offset, uint64_t size);
    void fetch(std::span<char> bytes);
    void refill();
    uint64_t checksum_of_whole();

    const PackFile& file_;
    uint64_t offset_;  ///< Of the first byte that has not been fetched.
    uint64_t end_;
    std::string buffer_;
    std::string_view buffered_;
    std::unique_ptr<Checksum> checksum_;
};

/// An open pack whose header and table are sound. Several threads may read sections at once.
///
/// Bytes go straight from the file to where they will stay. A mapping would need the same copy, and would crash the
/// program if the file were cut short meanwhile.
class PackFile {
public:
    explicit PackFile(const std::filesystem::path& path);

    size_t section_count() const { return entries_.size(); }
    const SectionType& type_of(size_t section) const { return entries_[section].type; }

    /// `read` must take all of the section's bytes. They are known to be undamaged only once this has returned.
    void read_section(size_t section, const std::function<void(SectionReader&)>& read) const;
    /// Throws if the section is damaged.
    void check_section(size_t section) const;
    [[noreturn]] void reject(size_t section, std::string_view cause) const;

    struct Entry {
        SectionType type;
        uint64_t size = 0;
        uint64_t checksum = 0;
    };

private:
    friend class SectionReader;

    void read_at(uint64_t offset, std::span<char> bytes) const;
    void expect_checksum(size_t section, SectionReader& reader) const;

    Descriptor descriptor_;
    std::vector<Entry> entries_;
    std::vector<uint64_t> offsets_;
};

}  // namespace dewdrop::pack
