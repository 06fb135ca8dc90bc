#include "io/gltf/json.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include <nlohmann/json.hpp>

namespace dewdrop::gltf {
namespace {

constexpr int kMaxJsonDepth = 100;
constexpr double kMaxJsonInteger = 0x1p40;

void check_depth(const nlohmann::json& value, int depth) {
    if (depth > kMaxJsonDepth) fail("its JSON is nested more than {} deep", kMaxJsonDepth);
    if (!value.is_structured()) return;
    for (const nlohmann::json& child : value) check_depth(child, depth + 1);
}

}  // namespace

Json Json::parse(std::string_view text) {
    try {
        auto root = std::make_shared<const nlohmann::json>(nlohmann::json::parse(text));
        if (!root->is_object()) dewdrop::fail("its JSON is not an object, so it is not glTF");
        check_depth(*root, 0);
        return {std::move(root), ""};
    } catch (const nlohmann::json::out_of_range& error) {
        // The library quotes the number, but gives no place.
        std::string_view number = error.what();
        number = number.substr(number.find('\'') + 1, number.rfind('\'') - number.find('\'') - 1);
        dewdrop::fail("line {}: {:.40} is too large: a number is at most {:.2g}",
                      1 + std::ranges::count(text.substr(0, text.find(number)), '\n'), number, FLT_MAX);
    } catch (const nlohmann::json::exception& error) {
        // Leave out the library's error number, and its quotation of what may be megabytes of base64.
        std::string_view message = error.what();
        message.remove_prefix(message.find(' ') + 1);
        dewdrop::fail("its JSON is damaged or cut short: {}", message.substr(0, message.find("; last read")));
    }
}

void Json::expect(bool holds, std::string_view kind) const {
    if (!holds) fail("expected {}, found {}", kind, value_ ? fmt::format("{:.40}", dump()) : "nothing");
}

bool Json::has(std::string_view key) const {
    return value_ && value_->contains(key);
}

Json Json::operator[](std::string_view key) const {
    std::string place = place_ + (place_.empty() ? "" : ".") + std::string(key);
    if (!value_) return {nullptr, std::move(place)};
    expect(value_->is_object(), "an object");
    const auto found = value_->find(key);
    if (found == value_->end() || found->is_null()) return {nullptr, std::move(place)};
    return {{value_, &*found}, std::move(place)};
}

std::vector<std::string> Json::keys() const {
    if (!value_) return {};
    expect(value_->is_object(), "an object");
    std::vector<std::string> result;
    for (auto entry = value_->begin(); entry != value_->end(); ++entry) result.push_back(entry.key());
    return result;
}

size_t Json::size() const {
    if (!value_) return 0;
    expect(value_->is_array(), "an array");
    return value_->size();
}

Json Json::item(size_t index) const {
    std::string place = fmt::format("{}[{}]", place_, index);
    if (index >= size()) return {nullptr, std::move(place)};
    return {{value_, &(*value_)[index]}, std::move(place)};
}

std::vector<Json> Json::items() const {
    std::vector<Json> result;
    result.reserve(size());
    for (size_t index = 0; index < size(); ++index) result.push_back(item(index));
    return result;
}

size_t Json::index_into(const Json& array) const {
    const uint64_t index = integer();
    if (index >= array.size()) fail("index {} is out of range: {} has {} entries", index, array.place_, array.size());
    return index;
}

uint64_t Json::integer() const {
    const double value = value_ && value_->is_number() ? value_->get<double>() : -1;
    expect(value >= 0 && value == std::floor(value), "a whole number of 0 or more");
    if (value > kMaxJsonInteger) fail("{} is too large: a whole number is at most 2^40", dump());
    return static_cast<uint64_t>(value);
}

double Json::number() const {
    expect(value_ && value_->is_number(), "a number");
    const auto value = value_->get<double>();
    if (std::abs(value) > 2.0 * FLT_MAX) fail("{} is too large: a number is at most {:.2g}", value, FLT_MAX);
    return std::clamp<double>(value, -FLT_MAX, FLT_MAX);  // Exporters round FLT_MAX upward.
}

std::string_view Json::text() const {
    expect(value_ && value_->is_string(), "a string");
    return value_->get_ref<const std::string&>();
}

bool Json::flag() const {
    expect(!value_ || value_->is_boolean(), "true or false");
    return value_ && value_->get<bool>();
}

std::string Json::dump() const {
    return value_ ? value_->dump() : "";
}

}  // namespace dewdrop::gltf
