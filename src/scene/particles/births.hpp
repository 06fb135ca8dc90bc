#pragma once

#include <dewdrop/particles.hpp>

namespace dewdrop {

/// Throws for a value out of range, naming it.
void validate(const Emitter& emitter);
void validate(const Effect& effect);

/// The particles that may be alive at one time, counted from the newest. They come in groups that are born together.
struct Births {
    uint64_t newest = 0;  ///< Its number among all that the emitter ever makes.
    uint32_t count = 0;
    uint32_t group_size = 1;
    double newest_age = 0;  ///< Seconds.
    double interval = 0;    ///< Between groups.
    double wanted = 0;      ///< What `count` would be if the capacity allowed.
};

/// Of a valid emitter.
Births births_at(const Emitter& emitter, double time);

/// No particle gets farther than this many metres from where its emitter was.
double reach_of(const Emitter& emitter);

}  // namespace dewdrop
