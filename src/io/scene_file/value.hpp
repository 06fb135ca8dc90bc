#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <glm/gtc/quaternion.hpp>
#include <glm/vec3.hpp>

#include "core/error_context.hpp"

namespace dewdrop::scene_file {

/// The numbers that a key accepts. NaN and infinity never are.
struct Range {
    static constexpr double kLargest = 1e30;
    double low = -kLargest;
    double high = kLargest;
    bool excludes_low = false;
};

constexpr Range kPositive{0, Range::kLargest, true};
constexpr Range kNotNegative{0};
constexpr Range kFraction{0, 1};

struct Document;

/// A place in a scene file, where there may be no value. Errors name the file, the line and the key.
///
/// Looking a key up is what makes it valid: `check_unknown_keys` refuses all that nothing looked up. So read every key
/// of a table, with `read` for the optional ones, before complaining about how they combine.
class Value {
public:
    /// Parses TOML and applies overrides such as "camera.fov=30" to it. Paths are relative to the folder of `file`,
    /// and `on_file` is told of each as it is read.
    static Value parse(std::string_view text, const std::filesystem::path& file, std::span<const std::string> overrides,
                       std::function<void(const std::filesystem::path&)> on_file = {});
    void check_unknown_keys() const;

    explicit operator bool() const { return node_ != nullptr; }
    bool is_number() const;
    bool is_text() const;
    bool is_flag() const;
    bool is_list() const;
    bool is_table() const;

    /// A key of this table. Where there is no table there are no keys.
    Value operator[](std::string_view key) const;
    /// Those that this table has. Looking at them does not make them valid.
    std::vector<std::string> keys() const;
    /// The entries of this list; none where there is no value.
    std::vector<Value> items() const;
    /// The same, but a value that is not a list is the only entry.
    std::vector<Value> one_or_more() const { return *this && !is_list() ? std::vector{*this} : items(); }

    // These throw where there is no value.
    double number(const Range& range = {}) const;
    int64_t integer(const Range& range = {}) const;
    bool flag() const;
    std::string text() const;
    size_t choice(std::span<const std::string_view> names) const;  ///< An index into `names`.
    std::filesystem::path path() const;
    std::vector<double> numbers(size_t count, const Range& range = {}) const;
    glm::dvec3 direction() const;  ///< At unit length.
    glm::dquat rotation() const;   ///< From degrees about X, then Y, then Z, or from a quaternion's x, y, z, w.
    glm::vec3 color() const;       ///< From linear red, green and blue, one number for a grey, or "#rrggbb" in sRGB.

    template <int N>
    glm::vec<N, double> vector(const Range& range = {}) const {
        const std::vector<double> values = numbers(N, range);
        glm::vec<N, double> result;
        for (int i = 0; i < N; ++i) result[i] = values[i];
        return result;
    }

    /// As `vector`, but one number may stand for all of them.
    template <int N>
    glm::vec<N, double> vector_or_number(const Range& range = {}) const {
        return is_number() ? glm::vec<N, double>(number(range)) : vector<N>(range);
    }

    /// Returns `numbers`, which were read from here, if they are whole.
    template <int N>
    glm::vec<N, double> whole(const glm::vec<N, double>& numbers) const {
        if (numbers != glm::floor(numbers)) fail("expected whole numbers");
        return numbers;
    }

    /// Sets a number, flag, string, glm vector or rotation, or an optional one, if there is a value.
    template <typename T>
    void read(T& out, const Range& range = {}) const {
        if (!node_) return;
        if constexpr (requires { out.has_value(); }) {
            read(out.emplace(), range);
        } else if constexpr (std::is_same_v<T, bool>) {
            out = flag();
        } else if constexpr (std::is_same_v<T, std::string>) {
            out = text();
        } else if constexpr (std::is_same_v<T, glm::dquat>) {
            out = rotation();
        } else if constexpr (std::is_integral_v<T>) {
            out = static_cast<T>(integer(range));
        } else if constexpr (std::is_floating_point_v<T>) {
            out = static_cast<T>(number(range));
        } else {
            out = vector<T::length()>(range);
        }
    }

    void read_color(glm::vec3& out) const {
        if (node_) out = color();
    }

    /// Sets an enum whose enumerators `names` lists in order, if there is a value.
    template <typename Enum>
    void read_choice(Enum& out, std::span<const std::string_view> names) const {
        if (node_) out = static_cast<Enum>(choice(names));
    }

    /// Such as "yard.toml:12: object.0.scale", for `with_context` and warnings.
    std::string place() const;

    /// Throws for this place. If a key of it, or the missing key itself, seems only misspelt, it says that instead.
    template <typename... Args>
    [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
        reject(fmt::format(format, std::forward<Args>(args)...));
    }

private:
    Value child(const void* node, std::string_view name) const;
    [[noreturn]] void reject(const std::string& cause) const;
    void expect(bool holds, std::string_view kind) const;
    void check_keys(bool only_misspelt) const;

    std::shared_ptr<Document> document_;
    std::shared_ptr<const Value> parent_;
    const void* node_ = nullptr;  ///< A toml::node, whose namespace cannot be declared without its header.
    std::string key_;             ///< The dotted path from the root.
};

}  // namespace dewdrop::scene_file
