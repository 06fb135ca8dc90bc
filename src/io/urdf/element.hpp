#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <glm/vec3.hpp>
#include <pugixml.hpp>

#include <dewdrop/transform.hpp>

#include "core/fail.hpp"

namespace dewdrop::urdf {

/// A place in a URDF file, where there may be no element. Errors give the line, and leave naming the file to the
/// caller.
class Element {
public:
    /// The <robot> of `text`. That and `document` must outlive it.
    static Element parse(std::string_view text, pugi::xml_document& document);

    explicit operator bool() const { return !node_.empty(); }
    std::string_view tag() const { return node_.name(); }
    Element child(const char* tag) const { return {node_.child(tag), text_}; }
    Element required_child(const char* tag) const;
    /// With no tag, all of them.
    std::vector<Element> children(std::string_view tag = {}) const;

    // These read attributes. Those with no fallback throw where there is none.
    std::string text(const char* name) const;
    std::string text(const char* name, const char* fallback) const { return node_.attribute(name).as_string(fallback); }
    std::vector<double> numbers(const char* name, size_t least, size_t most) const;
    double number(const char* name, double fallback) const;
    glm::dvec3 vector(const char* name, const glm::dvec3& fallback) const;

    /// That of its <origin>.
    Transform origin() const;

    /// Such as "line 12: <mesh>".
    std::string place() const;

    template <typename... Args>
    [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
        dewdrop::fail("{}: {}", place(), fmt::format(format, std::forward<Args>(args)...));
    }

private:
    Element(pugi::xml_node node, std::string_view text) : node_(node), text_(text) {}

    pugi::xml_node node_;
    std::string_view text_;
};

}  // namespace dewdrop::urdf
