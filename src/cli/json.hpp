#pragma once

#include <string>

#include <glm/vec3.hpp>
#include <nlohmann/json.hpp>

namespace dewdrop::cli {

using Json = nlohmann::json;

/// Indented, with a final newline. Bytes in names that are not UTF-8 become the replacement character.
inline std::string json_text(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

template <int N>
Json json_list(const glm::vec<N, double>& vector) {
    return std::vector<double>(&vector[0], &vector[0] + N);
}

}  // namespace dewdrop::cli
