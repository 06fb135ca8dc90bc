// One thread per node of one level of a TLAS. It splits its items eight ways where their Morton codes part. If that
// leaves single items, it fits the node and climbs; the last thread to reach a node fits it.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "accel/gpu/node_writer.glsl"
#include "accel/gpu/tlas.glsl"

uint code_at(uint place) {
    return parameters.order.at[place].x;
}

// How much a range of items needs splitting: most if the levels below could not hold it, and then by its cell's size.
uint urgency_of(uvec2 range) {
    const uint count = range.y - range.x;
    if (count < 2u) return 0u;
    const uint size = count > parameters.most_in_child ? 34u : findMSB(code_at(range.x) ^ code_at(range.y - 1u)) + 2u;
    return size << 26 | min(count, (1u << 26) - 1u);
}

uint place_to_split(uvec2 range) {
    const int bit = findMSB(code_at(range.x) ^ code_at(range.y - 1u));
    if (bit < 0 || range.y - range.x > parameters.most_in_child) return (range.x + range.y) / 2u;
    uint last_without = range.x, first_with = range.y - 1u;
    while (first_with - last_without > 1u) {
        const uint middle = (last_without + first_with) / 2u;
        if ((code_at(middle) >> bit & 1u) != 0u) {
            first_with = middle;
        } else {
            last_without = middle;
        }
    }
    return first_with;
}

uint split(const TlasTask task, out uvec2 ranges[kNodeChildren]) {
    uint urgencies[kNodeChildren];
    ranges[0] = uvec2(task.begin, task.end);
    urgencies[0] = urgency_of(ranges[0]);
    // Beside a floor, the boxes of small things would be rounded to a coarse grid. So they get a node of their own.
    const bool has_mixed_sizes = parameters.is_forest != 0u && task.end - task.begin <= parameters.most_in_child &&
                                 findMSB(code_at(task.begin) ^ code_at(task.end - 1u)) == kLargeItemBit;
    uint count = 1u;
    for (; count < (has_mixed_sizes ? 2u : kNodeChildren); ++count) {
        uint chosen = 0u;
        for (uint child = 1u; child < count; ++child) chosen = urgencies[child] > urgencies[chosen] ? child : chosen;
        if (urgencies[chosen] == 0u) break;
        const uint middle = place_to_split(ranges[chosen]);
        ranges[count] = uvec2(middle, ranges[chosen].y);
        ranges[chosen].y = middle;
        urgencies[count] = urgency_of(ranges[count]);
        urgencies[chosen] = urgency_of(ranges[chosen]);
    }
    return count;
}

// Gives each range the slot of the corner that it lies toward, the clearest cases first. Four bits for each slot hold
// one more than its range's index.
uint assign_slots(const uvec2 ranges[kNodeChildren], uint count) {
    vec3 centers[kNodeChildren];
    vec3 middle = vec3(0);
    for (uint child = 0u; child < count; ++child) {
        centers[child] = 0.5 * center_of(parameters.order.at[ranges[child].x].y) +
                         0.5 * center_of(parameters.order.at[ranges[child].y - 1u].y);
        middle += centers[child] / count;
    }
    uint slots = 0u, free_slots = 0xffu;
    for (uint waiting = (1u << count) - 1u; waiting != 0u;) {
        uvec2 best = uvec2(findLSB(waiting), findLSB(free_slots));
        float best_fit = -kBeyondAll;
        for (uint children = waiting; children != 0u; children &= children - 1u) {
            const vec3 offset = centers[findLSB(children)] - middle;
            [[unroll]] for (uint slot = 0u; slot < kNodeChildren; ++slot) {
                const float fit = dot(offset, vec3(uvec3(slot, slot >> 1, slot >> 2) & 1u) - 0.5);
                if ((free_slots >> slot & 1u) == 0u || !(fit > best_fit)) continue;
                best_fit = fit;
                best = uvec2(findLSB(children), slot);
            }
        }
        slots |= best.x + 1u << 4u * best.y;
        waiting &= ~(1u << best.x);
        free_slots &= ~(1u << best.y);
    }
    return slots;
}

void fit(uint node, uvec3 links) {
    ChildBoxes boxes;
    clear(boxes);
    uint next_node = links.x / kNodeRows;
    [[unroll]] for (uint child = 0u; child < kNodeChildren; ++child) {
        if ((links.z >> kChildNodeShift + child & 1u) == 0u) continue;
        include(boxes, child, parameters.boxes.at[next_node].low, parameters.boxes.at[next_node].high);
        ++next_node;
    }
    write_node(parameters.tree, node * kNodeRows, boxes, links);
    parameters.boxes.at[node].low = boxes.low;
    parameters.boxes.at[node].high = boxes.high;
}

void main() {
    const bool is_root = parameters.level == 0u;
    const uint index = thread_index();
    if (index >= (is_root ? parameters.tree_count : parameters.counters.at[0].tasks[parameters.level])) return;
    const TlasTask task = is_root ? TlasTask(index, index * parameters.item_count, (index + 1u) * parameters.item_count)
                                  : parameters.tasks.at[index];
    uvec2 ranges[kNodeChildren];
    const uint count = split(task, ranges);
    const uint slots = assign_slots(ranges, count);

    uint child = atomicAdd(parameters.counters.at[0].nodes, count);
    uvec3 links = uvec3(child * kNodeRows, 0, 0);
    uint unfitted = 0u;
    for (uint slot = 0u; slot < kNodeChildren; ++slot) {
        const uint number = slots >> 4u * slot & 15u;
        if (number == 0u) continue;
        const uvec2 range = ranges[number - 1u];
        links.z |= 1u << kChildNodeShift + slot;
        parameters.boxes.at[child].parent = task.node;
        if (range.y - range.x == 1u) {
            const TlasItem item = parameters.items.at[parameters.order.at[range.x].y];
            [[unroll]] for (uint row = 0u; row < kNodeRows; ++row) parameters.tree.at[child * kNodeRows + row] =
                item.rows[row];
            parameters.boxes.at[child].low = item.low;
            parameters.boxes.at[child].high = item.high;
        } else {
            const uint place = atomicAdd(parameters.counters.at[0].tasks[parameters.level + 1u], 1u);
            parameters.next_tasks.at[place] = TlasTask(child, range.x, range.y);
            ++unfitted;
        }
        ++child;
    }
    parameters.tree.at[task.node * kNodeRows + 1u] = uvec4(0, links);
    parameters.boxes.at[task.node].children_left = unfitted;

    for (uint node = task.node; unfitted == 0u;) {
        fit(node, links);
        if (node < parameters.tree_count) return;
        node = parameters.boxes.at[node].parent;
        memoryBarrierBuffer();
        unfitted = atomicAdd(parameters.boxes.at[node].children_left, kNoIndex) - 1u;
        memoryBarrierBuffer();
        if (unfitted == 0u) links = parameters.tree.at[node * kNodeRows + 1u].yzw;
    }
}
