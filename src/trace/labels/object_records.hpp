#pragma once

#include "trace/labels/instances.hpp"
#include "trace/labels/sightings.hpp"

namespace dewdrop::trace {

/// For Frame::objects. The finder's last look was the one that gave `seen`.
std::vector<ObjectRecord> object_records(const Sightings& seen, const InstanceList& list, SurfaceFinder& finder);

}  // namespace dewdrop::trace
