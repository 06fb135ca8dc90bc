#include "accel/sah_split.hpp"

#include <vector>

#include <tbb/parallel_for.h>

namespace dewdrop::trace {
namespace {

using Int4 = int32_t __attribute__((vector_size(16)));

struct BinChoice {
    int axis = -1;     ///< Negative if all centres coincide.
    int first_up = 0;  ///< The first bin of the upper side.
};

template <int BinCount>
class BinMapping {
public:
    explicit BinMapping(const Box& centers) : low_(centers.low) {
        constexpr float kJustUnderAll = 0.999f * BinCount;
        constexpr float kTooThin = 1e-30f;
        scale_ = _mm_and_ps(_mm_cmpgt_ps(centers.size(), _mm_set1_ps(kTooThin)), kJustUnderAll / centers.size());
    }

    Int4 bins(const Reference& reference) const {
        return __builtin_convertvector((reference.doubled_center() - low_) * scale_, Int4);
    }

private:
    __m128 low_;
    __m128 scale_;
};

template <int BinCount>
class Bins {
public:
    void add(std::span<const Reference> references, const BinMapping<BinCount>& mapping) {
        for (const Reference& reference : references) {
            const Int4 bins = mapping.bins(reference);
#pragma GCC unroll 3
            for (int axis = 0; axis < 3; ++axis) {
                boxes_[bins[axis]][axis].include(reference.box);
                ++counts_[bins[axis]][axis];
            }
        }
    }

    void add(const Bins& other) {
        for (int bin = 0; bin < BinCount; ++bin) {
            for (int axis = 0; axis < 3; ++axis) {
                boxes_[bin][axis].include(other.boxes_[bin][axis]);
                counts_[bin][axis] += other.counts_[bin][axis];
            }
        }
    }

    uint32_t count_below(const BinChoice& choice) const {
        uint32_t count = 0;
        for (int bin = 0; bin < choice.first_up; ++bin) count += counts_[bin][choice.axis];
        return count;
    }

    /// Sweeps all three axes at once. An empty side costs infinity times zero, which is never least.
    BinChoice cheapest(uint32_t block_shift) const {
        __m128 cost_above[BinCount];
        Sweep above;
        for (int bin = BinCount - 1; bin > 0; --bin) cost_above[bin] = above.add(*this, bin, block_shift);

        Sweep below;
        __m128 least = _mm_set1_ps(std::numeric_limits<float>::infinity());
        Int4 best{};
        for (int bin = 1; bin < BinCount; ++bin) {
            const __m128 cost = below.add(*this, bin - 1, block_shift) + cost_above[bin];
            best = cost < least ? Int4{} + bin : best;
            least = _mm_min_ps(cost, least);
        }
        BinChoice choice;
        for (int axis = 0; axis < 3; ++axis) {
            if (best[axis] > 0 && (choice.axis < 0 || least[axis] < least[choice.axis])) choice = {axis, best[axis]};
        }
        return choice;
    }

private:
    struct Sweep {
        std::array<Box, 3> boxes;
        Int4 counts{};

        __m128 add(const Bins& bins, int bin, uint32_t block_shift) {
            boxes[0].include(bins.boxes_[bin][0]);
            boxes[1].include(bins.boxes_[bin][1]);
            boxes[2].include(bins.boxes_[bin][2]);
            counts += std::bit_cast<Int4>(bins.counts_[bin]);
            __m128 x = boxes[0].size();
            __m128 y = boxes[1].size();
            __m128 z = boxes[2].size();
            __m128 unused = z;
            _MM_TRANSPOSE4_PS(x, y, z, unused);
            const Int4 blocks = (counts + ((1 << block_shift) - 1)) >> static_cast<int>(block_shift);
            return (x * (y + z) + y * z) * __builtin_convertvector(blocks, __m128);
        }
    };

    std::array<std::array<Box, 3>, BinCount> boxes_;
    std::array<std::array<int32_t, 4>, BinCount> counts_{};
};

/// Copies references to two places by their side of the split, without branching on it.
template <int BinCount>
std::array<ReferenceRange, 2> distribute(std::span<const Reference> references, const BinMapping<BinCount>& mapping,
                                         const BinChoice& choice, Reference* below, Reference* above) {
    const Int4 last_below = Int4{} + (choice.first_up - 1);
    const std::array<Reference*, 2> starts{below, above};
    for (const Reference& reference : references) {
        const auto sides = static_cast<unsigned>(_mm_movemask_ps(__m128(mapping.bins(reference) > last_below)));
        const ptrdiff_t is_above = (sides >> choice.axis) & 1;
        *(below + ((above - below) & -is_above)) = reference;
        above += is_above;
        below += 1 - is_above;
    }
    const auto measure = [](const Reference* first, const Reference* last) {
        ReferenceRange range;
        range.count = last - first;
        for (; first != last; ++first) range.include(*first);
        return range;
    };
    return {measure(starts[0], below), measure(starts[1], above)};
}

template <int BinCount>
std::array<ReferenceRange, 2> split_serially(std::span<Reference> references, std::span<Reference> scratch,
                                             const ReferenceRange& range, uint32_t block_shift) {
    const std::span<Reference> own = references.subspan(range.first, range.count);
    const BinMapping<BinCount> mapping(range.centers);
    Bins<BinCount> bins;
    bins.add(own, mapping);
    const BinChoice choice = bins.cheapest(block_shift);
    if (choice.axis < 0) return split_in_half(references, range);

    Reference* const sorted = &scratch[range.first];
    auto sides = distribute(own, mapping, choice, sorted, sorted + bins.count_below(choice));
    std::copy_n(sorted, range.count, own.begin());
    sides[0].first = range.first;
    sides[1].first = range.first + sides[0].count;
    return sides;
}

constexpr int kMostBins = 32;
constexpr uint32_t kSplitChunk = 8192;

std::array<ReferenceRange, 2> split_in_parallel(std::span<Reference> references, std::span<Reference> scratch,
                                                const ReferenceRange& range, uint32_t block_shift) {
    const uint32_t chunks = (range.count + kSplitChunk - 1) / kSplitChunk;
    const auto chunk_of = [&](std::span<Reference> all, uint32_t chunk) {
        return all.subspan(range.first + chunk * kSplitChunk, std::min(kSplitChunk, range.count - chunk * kSplitChunk));
    };
    const BinMapping<kMostBins> mapping(range.centers);
    std::vector<Bins<kMostBins>> bins(chunks);
    tbb::parallel_for(0U, chunks, [&](uint32_t chunk) { bins[chunk].add(chunk_of(references, chunk), mapping); });
    Bins<kMostBins> total;
    for (const auto& part : bins) total.add(part);
    const BinChoice choice = total.cheapest(block_shift);
    if (choice.axis < 0) return split_in_half(references, range);

    std::vector<uint32_t> below_before(chunks + 1);
    for (uint32_t i = 0; i < chunks; ++i) below_before[i + 1] = below_before[i] + bins[i].count_below(choice);
    std::vector<std::array<ReferenceRange, 2>> parts(chunks);
    tbb::parallel_for(0U, chunks, [&](uint32_t chunk) {
        Reference* const sorted = &scratch[range.first];
        parts[chunk] = distribute(chunk_of(references, chunk), mapping, choice, sorted + below_before[chunk],
                                  sorted + below_before.back() + chunk * kSplitChunk - below_before[chunk]);
    });
    tbb::parallel_for(0U, chunks, [&](uint32_t chunk) {
        const std::span<Reference> sorted = chunk_of(scratch, chunk);
        std::copy(sorted.begin(), sorted.end(), chunk_of(references, chunk).begin());
    });

    std::array<ReferenceRange, 2> sides;
    for (const auto& part : parts) {
        for (size_t side = 0; side < 2; ++side) {
            sides[side].box.include(part[side].box);
            sides[side].centers.include(part[side].centers);
            sides[side].count += part[side].count;
        }
    }
    sides[0].first = range.first;
    sides[1].first = range.first + sides[0].count;
    return sides;
}

}  // namespace

std::array<ReferenceRange, 2> split_by_area(std::span<Reference> references, std::span<Reference> scratch,
                                            const ReferenceRange& range, uint32_t block_shift) {
    // Sweeping the bins costs as much as filling them in a small range, so it gets few.
    if (range.count <= 32) return split_serially<8>(references, scratch, range, block_shift);
    if (range.count <= 256) return split_serially<16>(references, scratch, range, block_shift);
    if (range.count <= 4 * kSplitChunk) return split_serially<kMostBins>(references, scratch, range, block_shift);
    return split_in_parallel(references, scratch, range, block_shift);
}

std::array<ReferenceRange, 2> split_in_half(std::span<const Reference> references, const ReferenceRange& range) {
    const uint32_t half = range.count / 2;
    std::array<ReferenceRange, 2> sides{{{.first = range.first, .count = half},  //
                                         {.first = range.first + half, .count = range.count - half}}};
    for (ReferenceRange& side : sides) {
        for (const Reference& reference : references.subspan(side.first, side.count)) side.include(reference);
    }
    return sides;
}

}  // namespace dewdrop::trace
