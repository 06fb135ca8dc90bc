#include <algorithm>
#include <map>
#include <numbers>

#include "io/formats.hpp"
#include "io/urdf/visuals.hpp"

namespace dewdrop {
namespace urdf {
namespace {

constexpr size_t kMostLinks = 10'000;

/// From URDF's radians or metres to a RobotLink's degrees or metres.
double unit_of(const RobotLink& link) {
    return link.motion == LinkMotion::turning ? 180 / std::numbers::pi : 1;
}

RobotLink read_joint(const Element& joint, const WarningHandler& on_warning) {
    RobotLink link{joint.text("name")};
    const std::string type = joint.text("type");
    if (type == "floating" || type == "planar") {
        warn(on_warning, "{}: \"{}\" is {}, and stays at its origin", joint.place(), link.joint, type);
        return link;
    }
    if (type == "fixed") return link;
    if (type != "revolute" && type != "continuous" && type != "prismatic")
        joint.fail("its type is \"{}\"; expected revolute, continuous, prismatic, fixed, floating or planar", type);
    link.motion = type == "prismatic" ? LinkMotion::sliding : LinkMotion::turning;
    const glm::dvec3 axis = joint.child("axis").vector("xyz", link.axis);
    if (!std::isnormal(glm::dot(axis, axis))) joint.child("axis").fail("it has no length");
    link.axis = glm::normalize(axis);

    const Element limit = joint.child("limit");
    const double low = limit.number("lower", 0), high = limit.number("upper", 0);
    // Exporters write two zeros, or the ends the wrong way round, for a joint that has no limits.
    if (type != "continuous" && low <= high && (low != 0 || high != 0)) {
        link.low = low * unit_of(link);
        link.high = high * unit_of(link);
    }
    return link;
}

class RobotReader {
public:
    RobotReader(const Element& robot, const ModelPath& path, const WarningHandler& on_warning)
        : robot_(robot), visuals_(robot, path, on_warning), on_warning_(on_warning) {}

    Model read() {
        read_links();
        read_joints();
        model_.nodes.push_back({.transform = {.rotation = glm::angleAxis(-std::numbers::pi / 2, glm::dvec3(1, 0, 0))}});
        add_tree(find_base());
        read_mimics();
        add_shapes("visual");
        if (model_.nodes.size() == links_.size() + 1) {
            add_shapes("collision");
            if (model_.nodes.size() == links_.size() + 1) fail("none of its links has a <visual> or a <collision>");
            warn(on_warning_, "it has no <visual> elements, so its <collision> shapes are drawn");
        }
        return with_joints(std::move(model_), {});
    }

private:
    struct Link {
        Element element;
        std::optional<Element> joint;  ///< The one that holds it.
        std::vector<size_t> children;
        uint32_t node = 0;
    };

    void read_links() {
        for (const Element& link : robot_.children("link")) {
            if (!link_numbers_.emplace(link.text("name"), links_.size()).second)
                link.fail("there is another link named \"{}\"", link.text("name"));
            if (links_.size() == kMostLinks) link.fail("a robot has at most {} links", kMostLinks);
            links_.push_back({link});
        }
        if (links_.empty()) robot_.fail("it has no <link>");
    }

    size_t link_named_by(const Element& end) const {
        const auto found = link_numbers_.find(end.text("link"));
        if (found == link_numbers_.end()) end.fail("there is no link \"{}\"", end.text("link"));
        return found->second;
    }

    void read_joints() {
        for (const Element& joint : robot_.children("joint")) {
            const size_t child = link_named_by(joint.required_child("child"));
            if (!joint_children_.emplace(joint.text("name"), child).second)
                joint.fail("there is another joint named \"{}\"", joint.text("name"));
            if (const std::optional<Element> other = links_[child].joint) {
                joint.fail("link \"{}\" is already the child of joint \"{}\"; the links must form a tree",
                           links_[child].element.text("name"), other->text("name"));
            }
            links_[child].joint = joint;
            links_[link_named_by(joint.required_child("parent"))].children.push_back(child);
        }
    }

    size_t find_base() const {
        const auto is_base = [](const Link& link) { return !link.joint; };
        const auto base = std::ranges::find_if(links_, is_base);
        if (base == links_.end()) robot_.fail("its joints form a loop; the links must form a tree");
        if (const auto second = std::find_if(base + 1, links_.end(), is_base); second != links_.end()) {
            second->element.fail("neither \"{}\" nor \"{}\" is the child of a joint; join one to the other's tree",
                                 second->element.text("name"), base->element.text("name"));
        }
        return base - links_.begin();
    }

    /// Depth first, in the order of the file's joints.
    void add_tree(size_t base) {
        std::vector<std::pair<size_t, uint32_t>> waiting{{base, 0}};
        while (!waiting.empty()) {
            Link& link = links_[waiting.back().first];
            Node node{.name = link.element.text("name"), .parent = waiting.back().second, .link = RobotLink()};
            waiting.pop_back();
            if (link.joint) {
                node.transform = link.joint->origin();
                node.link = read_joint(*link.joint, on_warning_);
            }
            link.node = uint32_t(model_.nodes.size());
            model_.nodes.push_back(std::move(node));
            for (auto child = link.children.rbegin(); child != link.children.rend(); ++child)
                waiting.emplace_back(*child, link.node);
        }
        if (const auto left = std::ranges::find(links_, 0U, &Link::node); left != links_.end())
            left->element.fail("\"{}\" is in or below a loop of joints; the links must form a tree",
                               left->element.text("name"));
    }

    void read_mimics() {
        for (const Link& link : links_) {
            std::optional<RobotLink>& own = model_.nodes[link.node].link;
            if (!link.joint || !link.joint->child("mimic") || !own || own->motion == LinkMotion::fixed) continue;
            const Element mimic = link.joint->child("mimic");
            const auto found = joint_children_.find(mimic.text("joint"));
            if (found == joint_children_.end()) mimic.fail("there is no joint \"{}\"", mimic.text("joint"));
            const uint32_t leader = links_[found->second].node;
            const double leader_unit = unit_of(model_.nodes[leader].link.value_or(RobotLink()));
            own->mimic = {leader, mimic.number("multiplier", 1) * unit_of(*own) / leader_unit,
                          mimic.number("offset", 0) * unit_of(*own)};
        }
    }

    void add_shapes(std::string_view tag) {
        for (const Link& link : links_) {
            for (const Element& shape : link.element.children(tag)) visuals_.add(shape, link.node, model_);
        }
    }

    Element robot_;
    VisualReader visuals_;
    const WarningHandler& on_warning_;
    std::vector<Link> links_;
    std::map<std::string, size_t> link_numbers_;
    std::map<std::string, size_t> joint_children_;
    Model model_;
};

}  // namespace
}  // namespace urdf

Model read_urdf(std::string_view bytes, const ModelPath& path, const WarningHandler& on_warning) {
    pugi::xml_document document;
    return urdf::RobotReader(urdf::Element::parse(bytes, document), path, on_warning).read();
}

}  // namespace dewdrop
