// Cubic cells that are fixed in the world, in a hash table that holds only those in use.
#ifndef DEWDROP_TRACE_GPU_CELLS_H
#define DEWDROP_TRACE_GPU_CELLS_H

#include "gpu/shared.h"

SHARED_BEGIN(dewdrop::trace)

/// All zeros if the slot is free. Which slot a cell gets depends on timing, so nothing else may depend on that.
struct Cell {
    uint best;  ///< The highest priority among its members.
    uint count;
    uint64_t key;  ///< Last, since spirv-opt would otherwise mistake this type for Layer.
};

ARRAY(Cells, Cell, 16);

struct CellTable {
    Cells cells;
    /// Where positions are measured from, as the sum of two floats; the second pair is over the root of 2.
    vec3 origin_high[2];
    vec3 origin_low[2];
    uint capacity;  ///< More than can ever be used.
    uint padding;
};

SHARED_END

#endif
