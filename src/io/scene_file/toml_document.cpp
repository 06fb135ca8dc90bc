#include "io/scene_file/toml_document.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "core/error_context.hpp"
#include "core/whole_number.hpp"

namespace dewdrop::scene_file {
namespace {

constexpr size_t kMaxKeyParts = 100;
constexpr std::string_view kLargestNumbers = "a whole number has at most 18 digits, and any other is at most 1e+30";

/// toml++ limits how deeply values nest, but recurses without limit over the parts of a dotted key. This cannot tell
/// keys from comments and strings, so the limit is far above what prose reaches.
void check_key_depth(std::string_view text) {
    size_t dots = 0;
    for (size_t i = 1; i < text.size(); ++i) {
        if (text[i] == '\n' || text[i] == ',' || text[i] == '=') dots = 0;
        if (text[i] == '.' && text[i - 1] != '.' && ++dots == kMaxKeyParts) {
            fail("a key has more than {} parts", kMaxKeyParts);
        }
    }
}

/// The entry of a list that `part` stands for, by number or by name. The number after the last adds an entry.
size_t find_entry(toml::array& list, const std::string& part) {
    if (const std::optional<size_t> index = whole_number_in(part)) {
        if (*index > list.size()) fail("there is no entry {}: the list has {}, counted from 0", part, list.size());
        if (*index == list.size()) list.push_back(toml::table());
        return *index;
    }
    std::string known;
    for (size_t index = 0; index < list.size(); ++index) {
        const std::string name = toml::node_view(list[index])["name"].value_or("");
        if (name == part) return index;
        if (!name.empty()) known += fmt::format(", \"{}\"", name);
    }
    fail("nothing in the list is named \"{}\"; use an entry's number, counted from 0{}", part, known);
}

/// An entry may lack these, and they are still not taken for a mistyped name.
constexpr std::string_view kEntryTables[] = {"material", "materials", "body", "grid",  "scatter", "attach",
                                             "joints",   "path",      "then", "motor", "spring",  "focus"};

void assign(toml::node& container, std::span<const std::string> parts, const toml::node& value) {
    const std::string& part = parts.front();
    const auto rest = parts.subspan(1);
    if (toml::array* list = container.as_array()) {
        const bool means_only_entry =
            list->size() == 1 && list->front().is_table() && !whole_number_in(part) &&
            (rest.empty() || list->front().as_table()->contains(part) || std::ranges::count(kEntryTables, part) > 0) &&
            toml::node_view(list->front())["name"] != part;
        if (means_only_entry) return assign(list->front(), parts, value);
        const size_t index = find_entry(*list, part);
        if (!rest.empty()) return assign((*list)[index], rest, value);
        list->replace(list->cbegin() + static_cast<ptrdiff_t>(index), value);
    } else if (toml::table* table = container.as_table()) {
        if (!rest.empty()) {
            if ((*table)[part] == true) table->erase(part);  // It stands for a table of defaults, as in `body = true`.
            if (whole_number_in(rest.front())) table->insert(part, toml::array());
            table->insert(part, toml::table());
            return assign(*table->get(part), rest, value);
        }
        table->insert_or_assign(part, value);
    } else {
        fail("what comes before \"{}\" is neither a table nor a list", part);
    }
}

/// Whether toml++ refuses this text for the size of the number that it is.
bool is_huge_number(std::string_view text) {
    double value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return end == text.end() &&
           (error == std::errc::result_out_of_range || (error == std::errc() && std::abs(value) >= 0x1p63));
}

/// toml++ quotes such a number, but says only that it cannot read it.
std::string cause_of(const toml::parse_error& error) {
    const std::string_view text = error.description();
    const size_t start = text.find('\'') + 1;
    const std::string_view quoted = text.substr(start, text.find('\'', start) - start);
    if (!is_huge_number(quoted)) return std::string(text);
    return fmt::format("{:.40} is too large: {}", quoted, kLargestNumbers);
}

/// Takes KEY=VALUE.
void apply_override(toml::table& root, std::string_view text) {
    const size_t equals = text.find('=');
    if (equals == std::string_view::npos) fail("expected KEY=VALUE, such as camera.fov=30");
    check_key_depth(text);
    const toml::table parsed = parse_override_value(text.substr(equals + 1));
    assign(root, split_key(text.substr(0, equals)), *parsed.get("value"));
}

}  // namespace

std::vector<std::string> split_key(std::string_view key) {
    std::vector<std::string> parts(1);
    bool is_quoted = false;
    for (const char letter : key.substr(0, key.find_last_not_of(' ') + 1)) {
        if (letter == '"') {
            is_quoted = !is_quoted;
        } else if (!is_quoted && (letter == '.' || letter == '[')) {
            parts.emplace_back();
        } else if (is_quoted || letter != ']') {
            parts.back() += letter;
        }
    }
    return parts;
}

toml::table parse_override_value(std::string_view text) {
    try {
        toml::table parsed = toml::parse(fmt::format("value = {}", text));
        if (parsed.size() == 1) return parsed;
    } catch (const toml::parse_error& error) {
        if (text.find_first_of("[{\"'") == 0) fail("{}", cause_of(error));
        if (is_huge_number(text)) fail("{:.40} is too large: {}", text, kLargestNumbers);
    }
    return toml::table{{"value", std::string(text)}};
}

Document::Document(std::string_view text, std::filesystem::path path, std::span<const std::string> overrides)
    : file(std::move(path)) {
    if (text.find('\0') != std::string_view::npos) fail("{}: it is not UTF-8 text; save it as UTF-8", file.string());
    with_context(file, [&] { check_key_depth(text); });
    try {
        root = toml::parse(text, file.string());
    } catch (const toml::parse_error& error) {
        fail("{}:{}: {}", file.string(), error.source().begin.line, cause_of(error));
    }
    for (const std::string& entry : overrides) with_context("--set " + entry, [&] { apply_override(root, entry); });
}

}  // namespace dewdrop::scene_file
