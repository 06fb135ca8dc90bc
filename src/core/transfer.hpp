#pragma once

#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "core/fail.hpp"

// Passes values between Dewdrop's own processes as bytes. A type that cannot be copied as it lies in memory is a list,
// a pair, or has a function `transferred_fields(T&)` in its namespace that ties its members.

namespace dewdrop {

struct ByteSink {
    std::string bytes;

    void pass(const void* data, size_t size) { bytes.append(static_cast<const char*>(data), size); }
    void expect(size_t /*size*/) const {}
};

struct ByteSource {
    std::string_view bytes;

    void pass(void* data, size_t size) {
        expect(size);
        bytes.remove_prefix(bytes.copy(static_cast<char*>(data), size));
    }
    void expect(size_t size) const {
        if (size > bytes.size()) fail("a worker's message is cut short");
    }
};

/// Writes `value` to a sink, or reads it from a source.
template <typename Stream, typename T>
void transfer(Stream& stream, T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
        stream.pass(&value, sizeof value);
    } else if constexpr (requires { value.size(); }) {
        size_t size = value.size();
        transfer(stream, size);
        stream.expect(size);
        if constexpr (requires { value.resize(size); }) value.resize(size);
        if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
            stream.pass(value.data(), value.size() * sizeof value[0]);
        } else {
            for (auto& entry : value) transfer(stream, entry);
        }
    } else if constexpr (requires { value.second; }) {
        transfer(stream, value.first);
        transfer(stream, value.second);
    } else {
        std::apply([&](auto&... fields) { (transfer(stream, fields), ...); }, transferred_fields(value));
    }
}

template <typename T>
std::string to_bytes(T value) {
    ByteSink sink;
    transfer(sink, value);
    return std::move(sink.bytes);
}

template <typename T>
T from_bytes(std::string_view bytes) {
    ByteSource source{bytes};
    T value;
    transfer(source, value);
    return value;
}

}  // namespace dewdrop
