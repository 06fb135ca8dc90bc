#include "io/urdf/element.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>

#include "io/formats.hpp"

namespace dewdrop::urdf {
namespace {

size_t line_at(std::string_view text, ptrdiff_t offset) {
    return 1 + std::ranges::count(text.substr(0, std::max<ptrdiff_t>(offset, 0)), '\n');
}

}  // namespace

Element Element::parse(std::string_view text, pugi::xml_document& document) {
    const pugi::xml_parse_result result = document.load_buffer(text.data(), text.size());
    if (!result) dewdrop::fail("line {}: it is not valid XML: {}", line_at(text, result.offset), result.description());
    const Element macro(
        document.find_node([](pugi::xml_node node) { return std::string_view(node.name()).starts_with("xacro:"); }),
        text);
    if (macro) macro.fail("{}", kXacroMessage);
    const Element robot(document.document_element(), text);
    if (robot.tag() != "robot") robot.fail("it is not a URDF file, which starts with <robot>");
    return robot;
}

Element Element::required_child(const char* tag) const {
    if (!child(tag)) fail("it needs a <{}>", tag);
    return child(tag);
}

std::vector<Element> Element::children(std::string_view tag) const {
    std::vector<Element> found;
    for (const pugi::xml_node node : node_.children()) {
        if (node.type() == pugi::node_element && (tag.empty() || node.name() == tag)) found.push_back({node, text_});
    }
    return found;
}

std::string Element::text(const char* name) const {
    std::string value = text(name, "");
    if (value.empty()) fail("it needs the attribute \"{}\"", name);
    if (value.find("${") != std::string::npos) fail("{}", kXacroMessage);
    return value;
}

std::vector<double> Element::numbers(const char* name, size_t least, size_t most) const {
    constexpr double kLargest = 1e30;
    const std::string written = text(name);
    const auto reject = [&] {
        fail("\"{}\" is \"{:.60}\"; expected {}, with a decimal point", name, written,
             most == 1 ? "a number" : fmt::format("{} numbers between spaces", most));
    };
    std::vector<double> values;
    std::istringstream words(written);
    for (std::string word; words >> word;) {
        const char* last = word.data() + word.size();
        const auto [end, error] = std::from_chars(word.data() + (word[0] == '+' ? 1 : 0), last, values.emplace_back());
        if (error != std::errc() || end != last || std::isnan(values.back())) reject();
        values.back() = std::clamp(values.back(), -kLargest, kLargest);
    }
    if (values.size() < least || values.size() > most) reject();
    return values;
}

double Element::number(const char* name, double fallback) const {
    return text(name, "").empty() ? fallback : numbers(name, 1, 1)[0];
}

glm::dvec3 Element::vector(const char* name, const glm::dvec3& fallback) const {
    if (text(name, "").empty()) return fallback;
    const std::vector<double> values = numbers(name, 3, 3);
    return {values[0], values[1], values[2]};
}

Transform Element::origin() const {
    const Element origin = child("origin");
    // Roll, pitch and yaw turn about the fixed X, Y and Z in that order, as glm's angles do.
    return {origin.vector("xyz", glm::dvec3(0)), glm::dquat(origin.vector("rpy", glm::dvec3(0)))};
}

std::string Element::place() const {
    return fmt::format("line {}: <{}>", line_at(text_, node_.offset_debug()), tag());
}

}  // namespace dewdrop::urdf
