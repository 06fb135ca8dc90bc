#include "sim/paths.hpp"

#include "core/fail.hpp"
#include "scene/terrain/terrain.hpp"
#include "scene/unit_vector.hpp"

namespace dewdrop {
namespace {

/// The keys that have one of the members.
template <typename Value, typename Key, typename Given>
std::vector<Keyed<Value>> channel_of(const std::vector<Key>& keys, std::optional<Given> Key::*member) {
    std::vector<Keyed<Value>> channel;
    for (const Key& key : keys) {
        const std::optional<Given>& given = key.*member;
        if (!given) continue;
        channel.push_back({key.time, Value(*given)});
        if (!std::isfinite(glm::length(channel.back().value)))
            fail("its path's key at {} s has a number that is not finite", key.time);
    }
    return channel;
}

}  // namespace

template <typename Key>
PathTimes::PathTimes(const std::vector<Key>& keys, bool is_looped)
    : start(keys.front().time), end(keys.back().time), loops(is_looped && keys.size() > 1) {
    const auto is_not_later = [](const Key& key, const Key& next) { return !(next.time > key.time); };
    if (!std::isfinite(end - start) || std::ranges::adjacent_find(keys, is_not_later) != keys.end())
        fail("the times of its path must rise");
}

double PathTimes::on_path(double time) const {
    return loops ? start + glm::mod(time - start, end - start) : time;
}

double rise_between(const Terrain& ground, const glm::dvec3& from, const glm::dvec3& to) {
    return height_at(ground, to.x, to.z) - height_at(ground, from.x, from.z);
}

ObjectPath::ObjectPath(const Object& object, std::shared_ptr<const Terrain> terrain)
    : times_(object.path, object.loop_path),
      transform_(object.transform),
      copies_(object.copies.empty() ? std::vector<Transform>(1) : object.copies),
      faces_ahead_(object.face_ahead),
      ground_(object.follows_terrain ? std::move(terrain) : nullptr),
      positions_(channel_of<glm::dvec3>(object.path, &ObjectKey::position)),
      rotations_(channel_of<glm::dquat>(object.path, &ObjectKey::rotation)),
      scales_(channel_of<glm::dvec3>(object.path, &ObjectKey::scale)) {
    if (object.attachment) fail("it has a path and is attached; give the path to what carries it");
    if (ground_) validate(*ground_);
    for (auto& [time, rotation] : rotations_) rotation = glm::normalize(rotation);
}

/// While it waits, it faces the way that it came, or before it starts the way that it will go.
glm::dquat ObjectPath::heading_at(double time) const {
    constexpr double kGlance = 1e-3;  // Seconds.
    const auto turn_for = [](const glm::dvec3& way) {
        return glm::angleAxis(std::atan2(way.x, way.z), glm::dvec3(0, 1, 0));
    };
    const auto way_about = [&](double then) {
        return (along_path(positions_, then + kGlance) - along_path(positions_, then - kGlance)) * glm::dvec3(1, 0, 1);
    };
    const auto moves = [](const glm::dvec3& way) { return glm::length(way) > 1e-9; };
    if (moves(way_about(time))) return turn_for(way_about(time));
    const size_t next = next_key(positions_, time);
    for (size_t turn = 0; turn < positions_.size(); ++turn) {
        const size_t key = turn < next ? next - 1 - turn : turn;
        if (moves(way_about(positions_[key].time))) return turn_for(way_about(positions_[key].time));
    }
    return {1, 0, 0, 0};
}

std::vector<glm::dmat4x3> ObjectPath::placements_at(double time) const {
    time = times_.on_path(time);
    Transform now = transform_;
    if (!positions_.empty()) now.position = along_path(positions_, time);
    if (!rotations_.empty()) now.rotation = rotation_along_path(rotations_, time);
    if (!scales_.empty()) now.scale = along_path(scales_, time);
    if (faces_ahead_ && !positions_.empty()) now.rotation = heading_at(time) * now.rotation;
    std::vector<glm::dmat4x3> placements;
    placements.reserve(copies_.size());
    for (const Transform& copy : copies_) {
        glm::dmat4x3& placement = placements.emplace_back(copy.matrix() * now.matrix());
        if (ground_)
            placement[3].y += rise_between(*ground_, copy.matrix() * glm::dvec4(transform_.position, 1), placement[3]);
    }
    return placements;
}

LightPath::LightPath(const LightGroup& group, size_t lights)
    : times_(group.path, group.loop_path),
      light_(group.first),
      positions_(channel_of<glm::dvec3>(group.path, &LightKey::position)),
      directions_(channel_of<glm::dvec3>(group.path, &LightKey::direction)),
      targets_(channel_of<glm::dvec3>(group.path, &LightKey::target)),
      colors_(channel_of<glm::dvec3>(group.path, &LightKey::color)),
      intensities_(channel_of<double>(group.path, &LightKey::intensity)) {
    if (group.count != 1 || group.first >= lights) fail("a path is for one of the scene's lights, with no copies");
    for (auto& [time, direction] : directions_) direction = unit_or(direction, {0, -1, 0});
}

void LightPath::move(std::vector<Light>& lights, double time) const {
    time = times_.on_path(time);
    Light& light = lights[light_];
    if (!positions_.empty()) light.position = along_path(positions_, time);
    if (!directions_.empty()) light.direction = unit_or(along_path(directions_, time), light.direction);
    if (!targets_.empty()) light.direction = unit_or(along_path(targets_, time) - light.position, light.direction);
    // A spline can swing past its keys.
    if (!colors_.empty()) light.color = glm::max(along_path(colors_, time), 0.0);
    if (!intensities_.empty()) light.intensity = float(std::max(along_path(intensities_, time), 0.0));
}

}  // namespace dewdrop
