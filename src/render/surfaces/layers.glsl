// A pixel's list of see-through surfaces.
#include "render/frame.glsl"

// The nearest word in the pixel's list that is behind `limit`, or 0. Words are unique, so the order of the list, which
// depends on timing, does not matter.
uint64_t next_layer(uint head, uint64_t limit) {
    uint64_t nearest = 0ul;
    for (uint node = head; node != 0u;) {
        const Layer layer = parameters.layers.nodes.at[node - 1u];
        if (layer.word < limit) nearest = max(nearest, layer.word);
        node = layer.next;
    }
    return nearest;
}
