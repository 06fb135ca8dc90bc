#pragma once

#include <string>

#include <gtest/gtest.h>

#include <dewdrop/tracer.hpp>

#include "stage.hpp"
#include "support/shared_device.hpp"

namespace dewdrop::test {

/// Runs a test once for each way of tracing: "cpu", "photon" and "vulkan", which takes a GPU if there is one.
class EveryTracer : public testing::TestWithParam<std::string> {
protected:
    Frame render(const Snapshot& snapshot, TraceOptions options) {
        options.method = GetParam() == "photon" ? TraceMethod::photon : TraceMethod::path;
        return tracer_.render(snapshot, options);
    }

    /// The mean colour of a small picture.
    glm::dvec3 mean(const Snapshot& snapshot, uint32_t samples, uint32_t bounces = TraceOptions{}.bounces) {
        return mean_of(render(snapshot, {.width = 16, .height = 16, .samples = samples, .bounces = bounces}).radiance);
    }

    static glm::dvec3 mean_of(const Image& image) {
        glm::dvec3 sum(0);
        for (size_t i = 0; i < image.values.size(); i += image.channels) {
            sum += glm::dvec3(image.values[i], image.values[i + 1], image.values[i + 2]);
        }
        return sum / static_cast<double>(image.width * image.height);
    }

private:
    Tracer tracer_{GetParam() == "vulkan" ? TracerOptions{.shared_device = shared_device()} : TracerOptions{"cpu"}};
};

}  // namespace dewdrop::test
