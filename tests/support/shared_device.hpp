#pragma once

#include <array>
#include <optional>

#include <gtest/gtest.h>

#include <dewdrop/device.hpp>

#include "support/device.hpp"

namespace dewdrop::test {

/// Devices that last through all the tests of a process, since compiling kernels is most of a small test's time. They
/// close before the validation layers unload.
class SharedDevices : public testing::Environment {
public:
    const Device& at(size_t index) {
        std::optional<Device>& device = devices_.at(index);
        if (!device) device.emplace(DeviceOptions{.validate = use_validation()});
        return *device;
    }

    void TearDown() override { devices_ = {}; }

private:
    std::array<std::optional<Device>, 2> devices_;
};

inline SharedDevices& shared_devices() {
    static auto* devices = static_cast<SharedDevices*>(testing::AddGlobalTestEnvironment(new SharedDevices));
    return *devices;
}

inline const Device& shared_device() {
    return shared_devices().at(0);
}

/// For a picture that must owe nothing to what a test has put on the first.
inline const Device& other_device() {
    return shared_devices().at(1);
}

}  // namespace dewdrop::test
