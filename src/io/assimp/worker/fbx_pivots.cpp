#include "io/assimp/worker/fbx_pivots.hpp"

#include <utility>

#include "io/assimp/worker/conversions.hpp"

namespace dewdrop {
namespace {

/// Moves the transforms of a node's helpers into the node itself, and returns the post-rotation among them.
aiQuaternion fold_helpers(aiNode& node) {
    const std::string prefix = text_of(node.mName) + "_$AssimpFbx$_";
    aiQuaternion post_rotation;
    for (aiNode* helper = node.mParent; helper && text_of(helper->mName).starts_with(prefix);
         helper = helper->mParent) {
        if (text_of(helper->mName).ends_with("PostRotation"))
            post_rotation = aiQuaternion(aiMatrix3x3(helper->mTransformation));
        node.mTransformation = std::exchange(helper->mTransformation, {}) * node.mTransformation;
    }
    return post_rotation;
}

}  // namespace

void mend_fbx_pivots(aiScene& scene) {
    std::map<std::string, aiQuaternion> post_rotations;
    for (const aiAnimation* animation : listed(scene.mAnimations, scene.mNumAnimations)) {
        for (const aiNodeAnim* channel : listed(animation->mChannels, animation->mNumChannels)) {
            const auto [entry, is_new] = post_rotations.try_emplace(text_of(channel->mNodeName));
            aiNode* node = is_new ? scene.mRootNode->FindNode(channel->mNodeName) : nullptr;
            if (node) entry->second = fold_helpers(*node);
            for (aiQuatKey& key : listed(channel->mRotationKeys, channel->mNumRotationKeys)) {
                key.mValue = key.mValue * entry->second * entry->second;
            }
        }
    }
}

}  // namespace dewdrop
