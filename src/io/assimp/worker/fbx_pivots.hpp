#pragma once

#include <assimp/scene.h>

namespace dewdrop {

/// Mends the nodes that assimp 5.2 makes of an FBX node's pivots and offsets.
///
/// It gives each term of the transform a helper node, and animates those. But a joint with no more than a pre- or
/// post-rotation, as in most rigs, gets keys for its whole transform and keeps its helpers too, which would apply
/// everything twice. Those keys also have the post-rotation the wrong way round.
void mend_fbx_pivots(aiScene& scene);

}  // namespace dewdrop
