#include "accel/bvh.hpp"

namespace dewdrop::trace {

void pack_triangle_tree(const Geometry& geometry, const WideTree& tree, uint32_t first_node, uint32_t first_item,
                        ShapeTree& packed) {
    pack_nodes(tree, packed.bvh.data(), first_node, [&](const WideChild& leaf) {
        write_blocks(geometry, std::span(tree.items).subspan(leaf.index, leaf.item_count),
                     &packed.blocks[size_t{first_item + leaf.index} * kBlockRows]);
        return leaf_link(first_item + leaf.index, leaf.item_count);
    });
}

ShapeTree build_bvh(const Geometry& geometry, const Shape& shape) {
    constexpr float kSplitShare = 0.25f;
    const WideTree tree = build_triangle_tree(geometry, shape, kSplitShare, kTriangleCosts);
    ShapeTree packed{.bvh = PageArray<BvhNode>(tree.nodes.size()),
                     .blocks = allocate_blocks(tree.items.size() * kBlockRows),
                     .box = tree.box,
                     .bvh_depth = tree.depth};
    pack_triangle_tree(geometry, tree, 0, 0, packed);
    return packed;
}

}  // namespace dewdrop::trace
