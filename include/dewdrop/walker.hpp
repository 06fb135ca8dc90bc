#pragma once

#include <dewdrop/model.hpp>

namespace dewdrop {

/// Metres per second at which the walker must travel for its planted foot to stay still.
inline constexpr float kWalkerWalkSpeed = 1.2f;
inline constexpr float kWalkerRunSpeed = 3.0f;

/// A pale, skinned figure 1.75 m tall, standing on the origin and facing +Z. Its clips are "Walk", "Run", "Idle" and
/// "Wave", all on the spot. Its joints are "hips", "chest" and "head", and on each side, as "hand.L" and "hand.R",
/// "arm", "forearm", "hand", "thigh", "shin" and "foot".
Model make_walker();

}  // namespace dewdrop
