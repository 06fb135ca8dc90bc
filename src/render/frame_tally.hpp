#pragma once

#include <algorithm>
#include <chrono>

#include "gpu/device.hpp"

namespace dewdrop::render {

/// Adds up the times and counts of a frame, from its construction on.
class FrameTally {
public:
    void add(const gpu::RunTimes& times) {
        waiting_ms_ += times.waiting_ms;
        for (const PassTime& section : times.sections) {
            auto pass = std::ranges::find(stats_.passes, section.name, &PassTime::name);
            if (pass == stats_.passes.end()) pass = stats_.passes.insert(pass, {section.name});
            pass->milliseconds += section.milliseconds;
            stats_.frame_ms += section.milliseconds;
        }
    }

    void count(const char* name, double value) { stats_.counts[name] = value; }

    FrameStats finish(const gpu::Device& device) {
        constexpr double bytes_per_megabyte = 1e6;
        const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start_;
        count("cpu_ms", elapsed.count() - waiting_ms_);
        count("device_memory_mb", device.memory_in_use() / bytes_per_megabyte);
        stats_.device = device.info().name;
        return std::move(stats_);
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    double waiting_ms_ = 0;
    FrameStats stats_;
};

}  // namespace dewdrop::render
