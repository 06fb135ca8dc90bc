#include "accel/kd_tree.hpp"

#include <cmath>

#include <tbb/parallel_for.h>

#include "accel/references.hpp"
#include "core/fail.hpp"

namespace dewdrop::trace {
namespace {

// In steps through one node.
constexpr float kKdLeafCost = 1.0f;
constexpr float kKdTriangleCost = 0.15f;
constexpr float kEmptySpaceBonus = 0.85f;

/// Where a piece of a triangle ends, lies flat or starts along one axis. Events sort by place, then in that order.
class Event {
public:
    enum Kind : uint8_t { end, flat, start };

    Event(float position, Kind kind, uint32_t piece)
        : position_(position), code_(uint32_t{kind} << kKindShift | piece) {}

    float position() const { return position_; }
    Kind kind() const { return static_cast<Kind>(code_ >> kKindShift); }
    uint32_t piece() const { return code_ & ((1U << kKindShift) - 1); }
    bool operator<(const Event& other) const {
        return position_ < other.position_ || (position_ == other.position_ && code_ < other.code_);
    }

private:
    static constexpr uint32_t kKindShift = 30;
    float position_;
    uint32_t code_;
};

struct Cell {
    Box box;
    std::vector<Reference> pieces;
    std::array<std::vector<Event>, 3> events;

    /// Sorts the events of the pieces from `first` on into those that it has.
    void add_events(int axis, uint32_t first) {
        std::vector<Event>& list = events[axis];
        const auto sorted = static_cast<ptrdiff_t>(list.size());
        for (uint32_t piece = first; piece < pieces.size(); ++piece) {
            const float low = pieces[piece].box.low[axis];
            const float high = pieces[piece].box.high[axis];
            list.emplace_back(low, low == high ? Event::flat : Event::start, piece);
            if (low != high) list.emplace_back(high, Event::end, piece);
        }
        std::sort(list.begin() + sorted, list.end());
        std::inplace_merge(list.begin(), list.begin() + sorted, list.end());
    }
};

struct KdSplit {
    float cost = std::numeric_limits<float>::infinity();
    int axis = 0;
    float plane = 0;
    bool flat_goes_below = false;
};

struct KdBranch {
    KdSplit split;
    std::unique_ptr<std::array<KdBranch, 2>> children;
    std::vector<uint32_t> triangles;
};

float kd_leaf_cost(size_t triangles) {
    return triangles == 0 ? 0 : kKdLeafCost + kKdTriangleCost * static_cast<float>(triangles);
}

KdSplit sweep_events(const Cell& cell, int axis) {
    const __m128 size = cell.box.size();
    const float face = size[(axis + 1) % 3] * size[(axis + 2) % 3] / cell.box.half_area();
    const float girth = (size[(axis + 1) % 3] + size[(axis + 2) % 3]) / cell.box.half_area();
    const float low = cell.box.low[axis];
    const float high = cell.box.high[axis];

    KdSplit best;
    const auto consider = [&](float plane, size_t below, size_t above, bool flat_goes_below) {
        if ((plane == low && below == 0) || (plane == high && above == 0)) return;
        const float cost = 1 + ((face + girth * (plane - low)) * kd_leaf_cost(below) +
                                (face + girth * (high - plane)) * kd_leaf_cost(above)) *
                                   (below == 0 || above == 0 ? kEmptySpaceBonus : 1);
        if (cost < best.cost) best = {cost, axis, plane, flat_goes_below};
    };
    const std::vector<Event>& events = cell.events[axis];
    size_t below = 0;
    size_t above = cell.pieces.size();
    for (size_t i = 0; i < events.size();) {
        const float plane = events[i].position();
        std::array<size_t, 3> counts{};
        for (; i < events.size() && events[i].position() == plane; ++i) ++counts[events[i].kind()];
        above -= counts[Event::end] + counts[Event::flat];
        consider(plane, below + counts[Event::flat], above, true);
        if (counts[Event::flat] > 0) consider(plane, below, above + counts[Event::flat], false);
        below += counts[Event::start] + counts[Event::flat];
    }
    return best;
}

/// Calls `work` with each number below `count`, in parallel if a cell of this many pieces is worth it.
template <typename Work>
void for_each_part(size_t pieces, int count, const Work& work) {
    constexpr size_t kSmallestTask = 2048;
    if (pieces >= kSmallestTask) return tbb::parallel_for(0, count, work);
    for (int part = 0; part < count; ++part) work(part);
}

std::array<Cell, 2> divide_cell(const Geometry& geometry, const Cell& cell, const KdSplit& split) {
    std::array<Cell, 2> sides{{{cell.box}, {cell.box}}};
    sides[0].box.high[split.axis] = split.plane;
    sides[1].box.low[split.axis] = split.plane;

    // A piece on one side keeps its events, which are in order already. Its new home is its index, then its side.
    std::vector<uint32_t> homes(cell.pieces.size(), kNone);
    for (size_t i = 0; i < homes.size(); ++i) {
        const float low = cell.pieces[i].box.low[split.axis];
        const float high = cell.pieces[i].box.high[split.axis];
        if (low < split.plane && high > split.plane) continue;
        const uint32_t side = high > split.plane || (low == split.plane && !split.flat_goes_below) ? 1 : 0;
        homes[i] = static_cast<uint32_t>(sides[side].pieces.size()) << 1 | side;
        sides[side].pieces.push_back(cell.pieces[i]);
    }
    const std::array<size_t, 2> kept{sides[0].pieces.size(), sides[1].pieces.size()};
    for (size_t i = 0; i < homes.size(); ++i) {
        if (homes[i] != kNone) continue;
        const uint32_t triangle = cell.pieces[i].item();
        const auto [below, above] =
            split_triangle(geometry.corners(triangle), cell.pieces[i].box, split.axis, split.plane);
        if (!below.empty()) sides[0].pieces.emplace_back(below, triangle);
        if (!above.empty()) sides[1].pieces.emplace_back(above, triangle);
    }
    for_each_part(homes.size(), 3, [&](int axis) {
        for (Cell& side : sides) side.events[axis].reserve(2 * side.pieces.size());
        for (const Event& event : cell.events[axis]) {
            const uint32_t home = homes[event.piece()];
            if (home != kNone) sides[home & 1].events[axis].emplace_back(event.position(), event.kind(), home >> 1);
        }
        for (size_t side = 0; side < 2; ++side) sides[side].add_events(axis, kept[side]);
    });
    return sides;
}

/// `budget` bounds the triangles in all leaves below, so that heavy overlap cannot exhaust the memory.
void grow_branch(const Geometry& geometry, KdBranch& branch, Cell cell, uint32_t levels_left, double budget) {
    const size_t count = cell.pieces.size();
    if (count > 0 && levels_left > 0 && static_cast<double>(count) < budget) {
        std::array<KdSplit, 3> splits;
        for_each_part(count, 3, [&](int axis) { splits[axis] = sweep_events(cell, axis); });
        for (const KdSplit& split : splits) {
            if (split.cost < branch.split.cost) branch.split = split;
        }
    }
    if (!(branch.split.cost < kd_leaf_cost(count))) {
        for (const Reference& piece : cell.pieces) branch.triangles.push_back(piece.item());
        return;
    }
    std::array<Cell, 2> sides = divide_cell(geometry, cell, branch.split);
    cell = {};
    const double budget_each = budget / static_cast<double>(sides[0].pieces.size() + sides[1].pieces.size());
    branch.children = std::make_unique<std::array<KdBranch, 2>>();
    for_each_part(count, 2, [&](int side) {
        const double share = budget_each * static_cast<double>(sides[side].pieces.size());
        grow_branch(geometry, (*branch.children)[side], std::move(sides[side]), levels_left - 1, share);
    });
}

struct KdLayout {
    std::vector<KdTreelet> treelets;
    std::vector<std::pair<const KdBranch*, size_t>> leaves;  ///< Each with its first word.
    size_t word_count = 0;

    size_t add_treelet(const KdBranch& top) {
        const size_t index = treelets.size();
        std::ranges::fill(treelets.emplace_back().planes, std::numeric_limits<float>::infinity());
        place(top, index, 1);
        return index;
    }

    void place(const KdBranch& branch, size_t treelet, uint32_t node) {
        if (node >= KdTreelet::kExits) {
            const uint32_t link = link_to(branch);
            treelets[treelet].links[node - KdTreelet::kExits] |= link;
        } else if (branch.children) {
            treelets[treelet].planes[node] = branch.split.plane;
            treelets[treelet].links[node] |= branch.split.axis;
            for (uint32_t side = 0; side < 2; ++side) place((*branch.children)[side], treelet, 2 * node + side);
        } else {
            place(branch, treelet, 2 * node);
        }
    }

    uint32_t link_to(const KdBranch& branch) {
        if (branch.children) return add_treelet(branch) << KdTreelet::kTargetShift;
        if (branch.triangles.empty()) return 0;
        leaves.emplace_back(&branch, word_count);
        word_count += 1 + branch.triangles.size() * kBlockRows;
        return leaves.back().second << KdTreelet::kTargetShift | KdTreelet::kLeafBit;
    }
};

}  // namespace

ShapeTree build_kd_tree(const Geometry& geometry, const Shape& shape) {
    Cell whole{.pieces = triangle_references(geometry, shape)};
    whole.box = box_around(whole.pieces);
    ShapeTree tree{.box = whole.box};
    const size_t count = whole.pieces.size();
    for_each_part(count, 3, [&](int axis) { whole.add_events(axis, 0); });

    constexpr double kMostCopies = 64;
    const uint32_t levels = std::min<uint32_t>(kMaxKdDepth, 8 + 2 * std::bit_width(count));
    KdBranch root;
    grow_branch(geometry, root, std::move(whole), levels, kMostCopies * static_cast<double>(count));

    KdLayout layout;
    layout.add_treelet(root);
    if (std::max(layout.treelets.size(), layout.word_count) > kNone >> KdTreelet::kTargetShift) {
        fail("{} triangles are too many for the kd-tree, whose leaves may fill 2 GiB; use the BVH", count);
    }
    tree.kd = PageArray<KdTreelet>(layout.treelets.size());
    std::ranges::copy(layout.treelets, tree.kd.data());
    tree.blocks = allocate_blocks(layout.word_count);
    tbb::parallel_for(size_t{0}, layout.leaves.size(), [&](size_t i) {
        const auto [leaf, first] = layout.leaves[i];
        tree.blocks[first] = std::bit_cast<float>(static_cast<uint32_t>(leaf->triangles.size()));
        write_blocks(geometry, leaf->triangles, &tree.blocks[first + 1]);
    });
    return tree;
}

}  // namespace dewdrop::trace
