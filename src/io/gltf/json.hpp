#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <glm/vec4.hpp>
#include <nlohmann/json_fwd.hpp>

#include "core/fail.hpp"

namespace dewdrop::gltf {

/// A place in a JSON document, where there may be no value. Reading it as the wrong type throws an Error that names
/// the place. The readers that take a fallback give it where there is no value; the others throw.
class Json {
public:
    static Json parse(std::string_view text);

    explicit operator bool() const { return value_ != nullptr; }
    const std::string& place() const { return place_; }

    Json operator[](std::string_view key) const;
    bool has(std::string_view key) const;  ///< False for anything but an object.
    Json extension(std::string_view name) const { return (*this)["extensions"][name]; }
    std::vector<std::string> keys() const;

    size_t size() const;  ///< Of an array; 0 where there is no value.
    Json item(size_t index) const;
    std::vector<Json> items() const;

    /// This value as an index into `array`, checked.
    size_t index_into(const Json& array) const;
    Json lookup_in(const Json& array) const { return array.item(index_into(array)); }

    uint64_t integer() const;  ///< From 0 to 2^40, so that sums of offsets and sizes cannot overflow.
    uint64_t integer(uint64_t fallback) const { return value_ ? integer() : fallback; }
    double number() const;  ///< Within the range of a float.
    double number(double fallback) const { return value_ ? number() : fallback; }
    std::string_view text() const;
    std::string_view text(std::string_view fallback) const { return value_ ? text() : fallback; }
    bool flag() const;  ///< False where there is no value.

    template <int N, typename T>
    glm::vec<N, T> vector(glm::vec<N, T> result) const {
        if (value_ && size() != N) fail("expected {} numbers", N);
        for (int i = 0; value_ && i < N; ++i) result[i] = static_cast<T>(item(i).number());
        return result;
    }

    std::string dump() const;

    template <typename... Args>
    [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
        dewdrop::fail("{}: {}", place_, fmt::format(format, std::forward<Args>(args)...));
    }

private:
    Json(std::shared_ptr<const nlohmann::json> value, std::string place)
        : value_(std::move(value)), place_(std::move(place)) {}
    void expect(bool holds, std::string_view kind) const;

    std::shared_ptr<const nlohmann::json> value_;  ///< Shares ownership of the whole document.
    std::string place_;
};

}  // namespace dewdrop::gltf
