#pragma once

#include <dewdrop/snapshot.hpp>

// What every renderer asks of the parts of a snapshot.

namespace dewdrop {

void validate(const Camera& camera);
void validate(const Light& light, size_t index);
void validate(const Environment& environment);

}  // namespace dewdrop
