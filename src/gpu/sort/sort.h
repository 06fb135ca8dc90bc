// A stable radix sort of 32-bit keys with values, and the prefix sums that it needs.
#ifndef DEWDROP_GPU_SORT_H
#define DEWDROP_GPU_SORT_H

#include "gpu/shared.h"

SHARED_BEGIN(dewdrop::gpu)

const uint kDigitBits = 8;
// Sums are taken over tables of this many rows: in the sort, one for each digit.
const uint kScanRows = 1u << kDigitBits;
const uint kLargestSum = 1u << 30;

ARRAY(SortEntries, uvec2, 8);  // A key, then a value.

// Each number becomes the sum of those before it in its row, up to kLargestSum.
struct ScanTable {
    Uints numbers;
    Uints row_totals;
    uint row_length;
    uint padding;
};

struct SortParameters {
    ScanTable counts;  // By digit, then block.
    SortEntries from;
    SortEntries to;
    ConstUints count;
    uint capacity;  // With more entries than this, nothing is done.
    uint block;     // Entries for each subgroup.
    uint shift;
    uint padding;
};

SHARED_END

#endif
