#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <dewdrop/renderer.hpp>

namespace dewdrop::bench {

/// A scene through time, with a camera that never stands still.
struct Shot {
    RenderOptions options;
    std::function<Snapshot(double seconds)> at;
    /// If set, a lighter scene that should give the same picture but for noise.
    std::function<Snapshot(double seconds)> look_alike;
};

struct NamedShot {
    std::string name;
    std::function<Shot(const std::filesystem::path& data)> load;
};

std::vector<NamedShot> all_shots();

}  // namespace dewdrop::bench
