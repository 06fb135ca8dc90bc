#include "io/scene_file/value.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>

#include "core/color.hpp"
#include "io/scene_file/spelling.hpp"
#include "io/scene_file/toml_document.hpp"

namespace dewdrop::scene_file {
namespace {

toml::node_view<const toml::node> view_of(const void* node) {
    return toml::node_view(static_cast<const toml::node*>(node));
}

bool is_from_override(const void* node) {
    return node && !view_of(node).node()->source().path;
}

std::string describe_value(const void* node) {
    if (!node) return "nothing";
    if (view_of(node).is_table()) return "a table";
    if (view_of(node).is_array_of_tables()) return "a list of tables";
    std::ostringstream text;
    text << view_of(node);
    std::string line = text.str();
    std::ranges::replace(line, '\n', ' ');
    return fmt::format("{:.60}", line);
}

std::string describe_range(const Range& range) {
    const std::string low = fmt::format("{} {}", range.excludes_low ? "above" : "of at least", range.low);
    if (range.low == -Range::kLargest) return "that is finite";
    return range.high == Range::kLargest ? low : fmt::format("{} and at most {}", low, range.high);
}

}  // namespace

Value Value::parse(std::string_view text, const std::filesystem::path& file, std::span<const std::string> overrides,
                   std::function<void(const std::filesystem::path&)> on_file) {
    Value root;
    root.document_ = std::make_shared<Document>(text, file, overrides);
    root.document_->on_file = std::move(on_file);
    root.node_ = static_cast<const toml::node*>(&root.document_->root);
    return root;
}

Value Value::child(const void* node, std::string_view name) const {
    Value result;
    result.document_ = document_;
    result.parent_ = std::make_shared<const Value>(*this);
    result.node_ = node;
    result.key_ = key_.empty() ? std::string(name) : fmt::format("{}.{}", key_, name);
    return result;
}

std::string Value::place() const {
    const Value* located = this;
    while (!located->node_) located = located->parent_.get();
    const std::string file = document_->file;
    if (!located->parent_) return key_.empty() ? file : fmt::format("{}: {}", file, key_);
    if (is_from_override(located->node_)) return "--set " + key_;
    return fmt::format("{}:{}: {}", file, view_of(located->node_).node()->source().begin.line, key_);
}

void Value::check_keys(bool only_misspelt) const {
    const toml::table* table = view_of(node_).as_table();
    if (!table) return;
    const auto& valid = document_->valid_keys[table];
    std::vector<std::string_view> names(valid.begin(), valid.end());
    if (only_misspelt) std::erase_if(names, [&](std::string_view name) { return table->contains(name); });
    for (const auto& [key, node] : *table) {
        if (valid.contains(key.str()) || (only_misspelt && !nearest_name(key, names).is_close)) continue;
        dewdrop::fail("{}: unknown key; {}", child(&node, key).place(), suggest(key, names));
    }
}

void Value::check_unknown_keys() const {
    check_keys(false);
    if (const toml::table* table = view_of(node_).as_table()) {
        for (const auto& [key, node] : *table) child(&node, key).check_unknown_keys();
    } else if (view_of(node_).is_array_of_tables()) {
        for (const Value& item : items()) item.check_unknown_keys();
    }
}

void Value::reject(const std::string& cause) const {
    (node_ ? *this : *parent_).check_keys(true);
    dewdrop::fail("{}: {}", place(), cause);
}

void Value::expect(bool holds, std::string_view kind) const {
    if (!holds) fail("expected {}, found {}", kind, describe_value(node_));
}

bool Value::is_number() const {
    return view_of(node_).is_number();
}

bool Value::is_text() const {
    return view_of(node_).is_string();
}

bool Value::is_flag() const {
    return view_of(node_).is_boolean();
}

bool Value::is_list() const {
    return view_of(node_).is_array();
}

bool Value::is_table() const {
    return view_of(node_).is_table();
}

Value Value::operator[](std::string_view key) const {
    if (!node_) return child(nullptr, key);
    expect(is_table(), parent_ && !parent_->parent_ ? fmt::format("a table, written [{}]", key_) : "a table");
    document_->valid_keys[view_of(node_).node()].emplace(key);
    return child(view_of(node_)[key].node(), key);
}

std::vector<std::string> Value::keys() const {
    std::vector<std::string> result;
    if (!node_) return result;
    expect(is_table(), "a table");
    for (const auto& [key, value] : *view_of(node_).as_table()) result.emplace_back(key.str());
    return result;
}

std::vector<Value> Value::items() const {
    std::vector<Value> result;
    if (!node_) return result;
    expect(is_list(), is_table() ? fmt::format("a list of tables, each written [[{}]]", key_) : "a list");
    for (const toml::node& node : *view_of(node_).as_array())
        result.push_back(child(&node, std::to_string(result.size())));
    return result;
}

double Value::number(const Range& range) const {
    expect(is_number(), "a number");
    const auto view = view_of(node_);
    const double value =
        view.is_integer() ? static_cast<double>(view.as_integer()->get()) : view.as_floating_point()->get();
    const bool fits = (range.excludes_low ? value > range.low : value >= range.low) && value <= range.high;
    const bool has_own_limit = value > 0 ? range.high < Range::kLargest : range.low > -Range::kLargest;
    if (!has_own_limit && std::isfinite(value) && std::abs(value) > Range::kLargest)
        fail("{} is too large: a number is at most {}", value, Range::kLargest);
    if (!fits) expect(false, "a number " + describe_range(range));
    return value;
}

int64_t Value::integer(const Range& range) const {
    const double value = number(range);
    expect(value == std::floor(value), "a whole number");
    if (std::abs(value) > INT32_MAX) fail("{} is too large: a whole number here is at most {}", value, INT32_MAX);
    return static_cast<int64_t>(value);
}

bool Value::flag() const {
    expect(is_flag(), "true or false");
    return view_of(node_).as_boolean()->get();
}

std::string Value::text() const {
    expect(is_text(), "a string in quotes");
    return view_of(node_).as_string()->get();
}

size_t Value::choice(std::span<const std::string_view> names) const {
    const std::string word = text();
    const auto found = std::ranges::find(names, word);
    if (found == names.end()) fail("unknown value \"{}\"; {}", word, suggest(word, names));
    return found - names.begin();
}

std::filesystem::path Value::path() const {
    std::string written = text();
    std::error_code ignored;
    // A path typed in a shell is first tried where the shell is.
    std::filesystem::path file = written;
    if (!is_from_override(node_) || !std::filesystem::exists(file, ignored)) {
        std::ranges::replace(written, '\\', '/');
        file = document_->file.parent_path() / written;
    }
    if (document_->on_file && document_->named_files.insert(file).second) document_->on_file(file);
    return file;
}

std::vector<double> Value::numbers(size_t count, const Range& range) const {
    expect(is_list() && view_of(node_).as_array()->size() == count, fmt::format("a list of {} numbers", count));
    std::vector<double> result;
    for (const Value& item : items()) result.push_back(item.number(range));
    return result;
}

glm::dvec3 Value::direction() const {
    const glm::dvec3 value = vector<3>();
    expect(glm::length(value) > 0, "a direction");
    return glm::normalize(value);
}

glm::dquat Value::rotation() const {
    if (!is_list() || items().size() != 4) return {glm::radians(vector<3>())};
    const glm::dvec4 xyzw = vector<4>();
    expect(glm::length(xyzw) > 0, "a quaternion that is not zero");
    return glm::normalize(glm::dquat(xyzw.w, xyzw.x, xyzw.y, xyzw.z));
}

glm::vec3 Value::color() const {
    if (!is_text()) return vector_or_number<3>(kNotNegative);
    const std::string code = text();
    const char* end = code.data() + code.size();
    uint32_t bits = 0;
    expect(code.size() == 7 && code[0] == '#' && std::from_chars(&code[1], end, bits, 16).ptr == end,
           "a colour, as [red, green, blue] or \"#rrggbb\"");
    const glm::vec3 encoded = glm::vec3(bits >> 16, bits >> 8 & UINT8_MAX, bits & UINT8_MAX) / float{UINT8_MAX};
    return {srgb_to_linear(encoded.r), srgb_to_linear(encoded.g), srgb_to_linear(encoded.b)};
}

}  // namespace dewdrop::scene_file
