#include "trace/guides.hpp"

#include <algorithm>

#include "trace/exposure.hpp"

namespace dewdrop::trace {

Image trace_guide(Integrator& integrator, PathSettings settings, Pass pass, double samples) {
    constexpr double kMostSamples = 32;
    const bool at_center = pass == Pass::depth || pass == Pass::id;
    settings.result = at_center ? kOutputCenter : (pass == Pass::albedo ? kOutputAlbedo : kOutputNormal);
    const auto count = static_cast<uint32_t>(at_center ? 1 : std::clamp(samples, 1.0, kMostSamples));
    const Image rgba = expose(integrator, settings, {count}).image;

    Image guide{rgba.width, rgba.height, at_center ? 1U : 3U};
    guide.values.reserve(size_t{guide.width} * guide.height * guide.channels);
    for (size_t first = pass == Pass::id ? 1 : 0; first < rgba.values.size(); first += rgba.channels) {
        guide.values.insert(guide.values.end(), &rgba.values[first], &rgba.values[first] + guide.channels);
    }
    return guide;
}

}  // namespace dewdrop::trace
