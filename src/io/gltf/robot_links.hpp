#pragma once

#include <span>

#include <dewdrop/model.hpp>

#include "io/gltf/glb_builder.hpp"
#include "io/gltf/json.hpp"

// glTF has no joints of a robot, so a link is kept among its node's extras, which other programs pass over.

namespace dewdrop::gltf {

void write_link(const RobotLink& link, JsonValue& node);

/// `node_indices` leads from the file's nodes to the model's.
void read_links(const Json& nodes, std::span<const uint32_t> node_indices, Model& model);

}  // namespace dewdrop::gltf
