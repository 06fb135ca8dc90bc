#include "accel/shape_tree.hpp"

namespace dewdrop::trace {

PageArray<float> allocate_blocks(size_t words) {
    PageArray<float> blocks(words + kBlockSize);
    std::fill_n(&blocks[words], kBlockSize, 0.0f);
    return blocks;
}

void write_blocks(const Geometry& geometry, std::span<const uint32_t> triangles, float* blocks) {
    for (size_t first = 0; first < triangles.size(); first += kBlockSize) {
        const size_t count = std::min<size_t>(kBlockSize, triangles.size() - first);
        for (size_t lane = 0; lane < count; ++lane) {
            float* word = blocks + first * kBlockRows + lane;
            for (const glm::vec3& corner : geometry.corners(triangles[first + lane])) {
                for (int axis = 0; axis < 3; ++axis, word += count) *word = corner[axis];
            }
            *word = std::bit_cast<float>(geometry.tagged_index(triangles[first + lane]));
        }
    }
}

}  // namespace dewdrop::trace
