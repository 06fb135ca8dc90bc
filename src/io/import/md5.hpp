#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <dewdrop/model.hpp>

#include "io/import/text_reader.hpp"

// What Doom 3's .md5mesh and .md5anim files have in common.

namespace dewdrop {

class Md5Reader : public TextReader {
public:
    /// Reads the version and the command line.
    explicit Md5Reader(std::string_view text);

    std::string_view name();  ///< In quotes.

    /// The number after `key`, of things that the rest of the file must have room for.
    size_t count(std::string_view key);

    template <int N>
    glm::vec<N, float> tuple() {
        expect("(");
        const glm::vec<N, float> values = vector<N>();
        expect(")");
        return values;
    }
};

/// The files leave out w, which is negative.
glm::dquat md5_rotation(const glm::dvec3& xyz);

/// An .md5anim file's clip for a model read from an .md5mesh; nothing if it is for another skeleton.
std::optional<Clip> read_md5_anim(std::string_view text, const Model& model);

}  // namespace dewdrop
