#pragma once

#include <dewdrop/light.hpp>

namespace dewdrop {

/// A clear sky over plain ground, as a directional light would make it, with that one's disc. It is slow to make and to
/// filter, so keep it from frame to frame. Throws if the light is not valid.
Environment make_sky(const Light& sun, float brightness = 1);

}  // namespace dewdrop
