// Many rays through a BVH at once, with AVX2. A lone ray spends most of its time waiting: for the result of each test,
// and after each wrongly guessed branch. Here rays take turns at steps that have no branches, so their work overlaps.
#pragma once

#include <array>
#include <span>
#include <utility>

#include "accel/in_place.hpp"
#include "accel/kernels/bvh_traversal.hpp"

namespace dewdrop::trace {
namespace {

/// For each set of lanes, their numbers in the lowest bytes.
inline constexpr std::array<uint64_t, 256> kPackedLanes = [] {
    std::array<uint64_t, 256> table{};
    for (uint32_t lanes = 0; lanes < table.size(); ++lanes) {
        for (int lane = 7; lane >= 0; --lane) {
            if ((lanes >> lane & 1) != 0) table[lanes] = table[lanes] << 8 | lane;
        }
    }
    return table;
}();

inline __m256i load_words(const uint32_t* words) {
    return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(words));
}

inline void store_words(uint32_t* words, __m256i values) {
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(words), values);
}

/// Moves the words that are set in `lanes` to the front.
inline __m256i pack_lanes(__m256i words, uint32_t lanes) {
    const __m128i bytes = _mm_cvtsi64_si128(static_cast<int64_t>(kPackedLanes[lanes]));
    return _mm256_permutevar8x32_epi32(words, _mm256_cvtepu8_epi32(bytes));
}

/// A bitonic network.
inline __m256i sort_falling(__m256i keys) {
    constexpr int kNeighbors = _MM_SHUFFLE(2, 3, 0, 1);
    const auto exchange = [&keys]<int TakesLesser>(__m256i partners) {
        keys = _mm256_blend_epi32(_mm256_max_epi32(keys, partners), _mm256_min_epi32(keys, partners), TakesLesser);
    };
    exchange.operator()<0xaa>(_mm256_shuffle_epi32(keys, kNeighbors));
    exchange.operator()<0xcc>(_mm256_shuffle_epi32(keys, _MM_SHUFFLE(0, 1, 2, 3)));
    exchange.operator()<0xaa>(_mm256_shuffle_epi32(keys, kNeighbors));
    exchange.operator()<0xf0>(_mm256_permutevar8x32_epi32(keys, _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0)));
    exchange.operator()<0xcc>(_mm256_shuffle_epi32(keys, _MM_SHUFFLE(1, 0, 3, 2)));
    exchange.operator()<0xaa>(_mm256_shuffle_epi32(keys, kNeighbors));
    return keys;
}

/// A deeper tree, which takes very uneven geometry, is walked one ray at a time.
inline constexpr uint32_t kMaxStreamDepth = 20;

template <bool AnyHit>
class BvhStream {
public:
    /// Sets each hit. For an any-hit query it says only whether there is one.
    BvhStream(const ShapeView& shape, std::span<const Query> queries, Intersection* hits)
        : shape_(shape), queries_(queries), hits_(hits) {}

    void run() {
        size_t next = 0;
        for (Walkers busy = 0, at_leaf = 0; next < queries_.size() || busy != 0;) {
            for (; ~busy != 0 && next < queries_.size(); busy |= busy + 1) start(std::countr_one(busy), next++);
            for_each(busy & ~at_leaf, [&](uint32_t index) { test_node(index); });
            if constexpr (!AnyHit) for_each(busy & ~at_leaf, [&](uint32_t index) { push_in_order(index); });
            Walkers crossed = 0;
            for_each(at_leaf, [&](uint32_t index) { crossed |= Walkers{test_leaf(index)} << index; });
            for_each(crossed, [&](uint32_t index) { record_hit(index); });
            at_leaf = 0;
            for_each(std::exchange(busy, 0), [&](uint32_t index) {
                Walker& walker = walkers_[index];
                walker.link = walker.links[--walker.height];
                at_leaf |= Walkers{walker.link >= kLeafLink} << index;
                busy |= Walkers{walker.height != 0} << index;
            });
        }
    }

private:
    using Walkers = uint64_t;  ///< A bit for each.
    static constexpr size_t kStackSize = size_t{kMaxStreamDepth} * kTreeWidth;
    /// A key is a distance whose lowest bits have been replaced by a child's slot.
    static constexpr int kSlotMask = kTreeWidth - 1;

    struct alignas(64) Walker {
        SlabRay slabs;
        float near;
        float far;
        uint32_t link;
        uint32_t height;
        uint32_t query;
        uint32_t met_first;
        ShapeRay ray;
        __m256i met_keys;
        BlockCrossings crossings;
        uint32_t links[kStackSize];  ///< Entry 0 is never used, and popping it ends the walk.
        uint32_t keys[kStackSize];
    };
    static_assert(sizeof(Walker) % 128 != 0, "walkers should not crowd into a few of the cache's sets");

    template <typename Step>
    static void for_each(Walkers walkers, const Step& step) {
        for (; walkers != 0; walkers &= walkers - 1) step(std::countr_zero(walkers));
    }

    void start(uint32_t index, size_t query_index) {
        const Query& query = queries_[query_index];
        Walker& walker = walkers_[index];
        SET_IN_PLACE(walker.ray, query.origin, query.direction, kNone);
        SET_IN_PLACE(walker.slabs, walker.ray);
        walker.near = std::abs(query.near);  // Keys have no room for the sign of a zero.
        walker.far = query.far;
        walker.link = walker.links[0] = 0;
        walker.height = 1;
        walker.query = query_index;
        SET_IN_PLACE(hits_[query_index], no_intersection(query.far));
    }

    void test_node(uint32_t index) {
        Walker& walker = walkers_[index];
        const BvhNode& node = shape_.bvh[walker.link];
        const auto [entries, exits] = SlabTest(walker.slabs).spans(node, splat(walker.near), splat(walker.far));
        const __m256i missed = _mm256_cmpgt_epi32(__m256i(entries), __m256i(exits));
        const uint32_t met = _mm256_movemask_ps(__m256(missed)) ^ 0xff;
        if constexpr (AnyHit) {
            store_words(walker.links + walker.height, pack_lanes(load_words(node.links), met));
        } else {
            const __m256i slots = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
            walker.met_keys = (__m256i(entries) & _mm256_set1_epi32(~kSlotMask)) | slots | missed;
            walker.met_first = walker.height;
        }
        walker.height += std::popcount(met);
    }

    void push_in_order(uint32_t index) {
        Walker& walker = walkers_[index];
        const __m256i keys = sort_falling(walker.met_keys);
        const __m256i links = _mm256_permutevar8x32_epi32(load_words(shape_.bvh[walker.link].links), keys);
        const uint32_t first = walker.met_first;
        store_words(walker.keys + first, keys);
        store_words(walker.links + first, links);
    }

    bool test_leaf(uint32_t index) {
        Walker& walker = walkers_[index];
        const Block block = leaf_block(shape_, walker.link);
        const BlockWeights weights(block, walker.ray);
        walker.crossings =
            weights.crossings(weights.lanes_inside() & block.lanes(), walker.ray, walker.near, walker.far);
        return walker.crossings.lanes != 0;
    }

    void record_hit(uint32_t index) {
        Walker& walker = walkers_[index];
        Intersection& hit = hits_[walker.query];
        if (!record_nearest<AnyHit>(leaf_block(shape_, walker.link), walker.crossings, kNone, queries_[walker.query],
                                    hit))
            return;
        walker.far = hit.distance;
        uint32_t kept = 1;
        if constexpr (!AnyHit) {
            const __m256i limit = _mm256_set1_epi32(std::bit_cast<int32_t>(hit.distance) | kSlotMask);
            const uint32_t height = walker.height;
            uint32_t first = 1;
            do {
                const __m256i keys = load_words(walker.keys + first);
                const uint32_t present = (1U << std::min(height - first, kTreeWidth)) - 1;
                const uint32_t nearer = ~_mm256_movemask_ps(__m256(_mm256_cmpgt_epi32(keys, limit))) & present;
                store_words(walker.links + kept, pack_lanes(load_words(walker.links + first), nearer));
                store_words(walker.keys + kept, pack_lanes(keys, nearer));
                kept += std::popcount(nearer);
                first += kTreeWidth;
            } while (first < height);
        }
        walker.height = kept;
    }

    const ShapeView& shape_;
    std::span<const Query> queries_;
    Intersection* hits_;
    Walker walkers_[std::numeric_limits<Walkers>::digits];
};

}  // namespace
}  // namespace dewdrop::trace
