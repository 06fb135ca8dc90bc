// TOML has many ways to write one table, and the parser does not say which was used. So each edit offers the texts that
// could be right, and takes the first that parses to the wanted tree.
#include "io/scene_file/text_edits.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/whole_number.hpp"
#include "io/scene_file/toml_document.hpp"

namespace dewdrop::scene_file {
namespace {

using KeyParts = std::span<const std::string>;

std::optional<toml::table> parsed(std::string_view text) {
    try {
        return toml::parse(text);
    } catch (const toml::parse_error&) {
        return std::nullopt;
    }
}

/// The root, and then each node that the key leads through, as far as there are any.
std::vector<toml::node*> nodes_along(toml::table& root, KeyParts parts) {
    std::vector<toml::node*> nodes{&root};
    for (const std::string& part : parts) {
        toml::node* next = nullptr;
        if (toml::table* table = nodes.back()->as_table()) next = table->get(part);
        if (toml::array* list = nodes.back()->as_array()) next = list->get(whole_number_in(part).value_or(SIZE_MAX));
        if (!next) break;
        nodes.push_back(next);
    }
    return nodes;
}

/// Numbers of entries are left out, as they are in a table's header.
std::string dotted(KeyParts parts, bool without_numbers = false) {
    std::string key;
    for (const std::string& part : parts) {
        if (without_numbers && whole_number_in(part)) continue;
        const auto is_bare = [](unsigned char letter) {
            return std::isalnum(letter) || letter == '_' || letter == '-';
        };
        key += (key.empty() ? "" : ".") +
               (!part.empty() && std::ranges::all_of(part, is_bare) ? part : quoted_text(part).value_or(""));
    }
    return key;
}

class SourceText {
public:
    explicit SourceText(const std::string& text)
        : text_(text), newline_(text.find("\r\n") == std::string::npos ? "\n" : "\r\n") {}

    /// Columns count characters, and not a byte order mark.
    size_t offset_of(const toml::source_position& position) const {
        size_t offset = text_.starts_with("\xef\xbb\xbf") ? 3 : 0;
        for (size_t line = 1; line < position.line; ++line) offset = next_line(offset);
        for (size_t column = 1; column < position.column && offset < text_.size(); ++column) {
            for (++offset; offset < text_.size() && (text_[offset] & 0xc0) == 0x80;) ++offset;
        }
        return offset;
    }

    size_t line_start(size_t offset) const {
        return offset == 0 ? offset_of({1, 1}) : std::max(text_.rfind('\n', offset - 1) + 1, offset_of({1, 1}));
    }
    size_t next_line(size_t offset) const { return std::min(text_.find('\n', offset), text_.size() - 1) + 1; }
    char first_letter(const toml::node& node) const { return text_[offset_of(node.source().begin)]; }

    std::string replaced(size_t begin, size_t end, std::string_view with) const {
        return std::string(text_).replace(begin, std::max(begin, end) - begin, with);
    }

    std::string with_lines(size_t offset, std::initializer_list<std::string> lines) const {
        std::string added = offset > offset_of({1, 1}) && text_[offset - 1] != '\n' ? newline_ : "";
        for (const std::string& line : lines) added += line + newline_;
        return replaced(offset, offset, added);
    }

    /// After the last value that stands under the same header as the table, or else `least`.
    size_t end_of_section(const toml::table& table, size_t least) const {
        for (const auto& [key, node] : table) {
            const size_t begin = offset_of(node.source().begin);
            const bool has_header = (node.is_table() || node.is_array_of_tables()) && text_[begin] == '[' &&
                                    text_.find_first_not_of(" \t", line_start(begin)) == begin;
            if (has_header) continue;
            const bool is_dotted = node.is_table() && text_[begin] != '{';
            least = is_dotted ? end_of_section(*node.as_table(), least)
                              : std::max(least, next_line(offset_of(node.source().end) - 1));
        }
        return least;
    }

private:
    const std::string& text_;
    std::string newline_;
};

std::string first_that_gives(const toml::table& wanted, const std::vector<std::string>& texts, const std::string& file,
                             std::string_view key) {
    const auto found = std::ranges::find_if(texts, [&](const std::string& text) { return parsed(text) == wanted; });
    if (found == texts.end())
        fail("{}: {} is written in a way that cannot be changed here; edit it in the file", file, key);
    return *found;
}

void offer_insertions(const std::string& text, std::span<toml::node* const> nodes, KeyParts parts,
                      const std::string& value, std::vector<std::string>& texts) {
    const SourceText source(text);
    for (size_t depth = std::min(nodes.size(), parts.size()); depth-- > 0;) {
        if (const toml::array* list = nodes[depth]->as_array(); list && depth + 1 < parts.size()) {
            // One more entry, if the list is written in brackets.
            const size_t end = list->empty() ? source.offset_of(list->source().begin) + 1
                                             : source.offset_of(list->back().source().end);
            texts.push_back(source.replaced(
                end, end,
                fmt::format("{}{{ {} = {} }}", list->empty() ? "" : ", ", dotted(parts.subspan(depth + 1)), value)));
        }
        const toml::table* table = nodes[depth]->as_table();
        if (!table) continue;
        const std::string entry = dotted(parts.subspan(depth)) + " = " + value;
        const size_t begin = source.offset_of(table->source().begin), end = source.offset_of(table->source().end);
        if (depth > 0 && source.first_letter(*table) == '{') {
            const size_t last = text.find_last_not_of(" \t", end - 2) + 1;
            texts.push_back(source.replaced(last, end - 1, (table->empty() ? " " : ", ") + entry + " "));
        } else if (depth > 0) {
            texts.push_back(source.with_lines(source.end_of_section(*table, source.next_line(begin)), {entry}));
        } else {
            // A table or an entry of a list that is not there yet goes at the end.
            const size_t header = parts.size() > 2 && whole_number_in(parts[1]) ? 2 : 1;
            const std::string name = dotted(parts.first(header), true);
            texts.push_back(source.with_lines(text.size(), {"", header == 2 ? "[[" + name + "]]" : "[" + name + "]",
                                                            dotted(parts.subspan(header)) + " = " + value}));
            texts.push_back(source.with_lines(source.end_of_section(*table, source.offset_of({1, 1})), {entry}));
        }
    }
}

std::optional<toml::table> holding(const std::string& text, const std::string& file, std::string_view key) {
    Document document(text, file, {});
    const std::vector<std::string> parts = split_key(key);
    const std::vector<toml::node*> nodes = nodes_along(document.root, parts);
    if (nodes.size() <= parts.size()) return std::nullopt;
    toml::table holder;
    holder.insert("value", *nodes.back());
    return holder;
}

}  // namespace

std::optional<std::string> quoted_text(const std::string& text) {
    std::string quoted = "\"";
    for (const unsigned char letter : text) {
        const bool is_escaped = letter < ' ' || letter == '"' || letter == '\\' || letter == 0x7f;
        quoted += is_escaped ? fmt::format("\\u{:04x}", letter) : std::string(1, char(letter));
    }
    quoted += '"';
    return parsed("value = " + quoted) ? std::optional(quoted) : std::nullopt;
}

std::string with_key(const std::string& text, const std::string& file, std::string_view key, std::string_view given) {
    Document document(text, file, {});
    const toml::table wanted = Document(text, file, std::array{fmt::format("{}={}", key, given)}).root;
    const bool is_toml = parsed(fmt::format("value = {}", given)) == parse_override_value(given);
    const std::string value = is_toml ? std::string(given) : quoted_text(std::string(given)).value_or("");
    const std::vector<std::string> parts = split_key(key);
    const std::vector<toml::node*> nodes = nodes_along(document.root, parts);

    const SourceText source(text);
    const toml::source_region& last = nodes.back()->source();
    const KeyParts missing = KeyParts(parts).subspan(nodes.size() - 1);
    std::vector<std::string> texts;
    if (nodes.size() > 1 && (missing.empty() || nodes.back()->is_value())) {
        texts.push_back(
            source.replaced(source.offset_of(last.begin), source.offset_of(last.end),
                            missing.empty() ? value : fmt::format("{{ {} = {} }}", dotted(missing), value)));
    } else {
        offer_insertions(text, nodes, parts, value, texts);
    }
    return first_that_gives(wanted, texts, file, key);
}

std::string without_key(const std::string& text, const std::string& file, std::string_view key) {
    Document document(text, file, {});
    const std::vector<std::string> parts = split_key(key);
    const std::vector<toml::node*> nodes = nodes_along(document.root, parts);
    toml::table* table = nodes.size() > parts.size() ? nodes[nodes.size() - 2]->as_table() : nullptr;
    if (!table) return text;

    const SourceText source(text);
    const size_t begin = source.offset_of(table->find(parts.back())->first.source().begin);
    const size_t end = source.offset_of(nodes.back()->source().end);
    // Within braces, the key starts after the comma or the brace before it, and one comma goes with it.
    const size_t before = std::min(text.find_last_of(",{", begin), begin),
                 after = std::min(text.find_first_of(",}", end), text.size());
    // A line goes whole, but for a comment at its end.
    const size_t rest = std::min(text.find('#', end), source.next_line(end - 1));
    const std::vector texts{source.replaced(source.line_start(begin), rest, ""), source.replaced(before, end, ""),
                            source.replaced(before + 1, after + 1, ""), source.replaced(before + 1, after, "")};
    table->erase(parts.back());
    // A table that is written only by a dotted key goes with that.
    for (size_t depth = nodes.size() - 2; depth > 0 && nodes[depth - 1]->is_table(); --depth) {
        const char letter = source.first_letter(*nodes[depth]);
        if (!nodes[depth]->as_table()->empty() || letter == '{' || letter == '[') break;
        nodes[depth - 1]->as_table()->erase(parts[depth - 1]);
    }
    return first_that_gives(document.root, texts, file, key);
}

bool has_key(const std::string& text, const std::string& file, std::string_view key) {
    return holding(text, file, key).has_value();
}

std::vector<double> numbers_at(const std::string& text, const std::string& file, std::string_view key) {
    const toml::table holder = holding(text, file, key).value_or(toml::table());
    if (holder["value"].is_number()) return {holder["value"].value_or(0.0)};
    std::vector<double> numbers;
    if (const toml::array* list = holder["value"].as_array()) {
        for (const toml::node& entry : *list) {
            if (!entry.is_number()) return {};
            numbers.push_back(entry.value_or(0.0));
        }
    }
    return numbers;
}

std::optional<std::string> string_at(const std::string& text, const std::string& file, std::string_view key) {
    return holding(text, file, key).value_or(toml::table())["value"].value<std::string>();
}

}  // namespace dewdrop::scene_file
