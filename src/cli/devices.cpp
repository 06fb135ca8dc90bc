#include <fmt/format.h>

#include <dewdrop/device.hpp>

#include "command.hpp"

namespace dewdrop::cli {
namespace {

class DevicesCommand : public Command {
public:
    void declare(Arguments& /*arguments*/) override {}

    void run() override {
        constexpr double kGibibyte = 1 << 30;
        bool any_usable = false;
        size_t index = 0;
        for (const DeviceInfo& device : list_devices()) {
            const bool usable = device.missing_features.empty();
            any_usable |= usable;
            fmt::print("{}: {} ({}, {}, {:.1f} GiB): {}{}\n", index++, device.name, device.is_gpu ? "GPU" : "CPU",
                       device.driver, static_cast<double>(device.memory_bytes) / kGibibyte,
                       usable ? "usable" : "lacks ", fmt::join(device.missing_features, ", "));
        }
        if (!any_usable) {
            throw Error(
                "no Vulkan device is usable; install a current driver for the GPU, or Mesa 25 or later to draw on the "
                "CPU (on Debian 12, mesa-vulkan-drivers from bookworm-backports)");
        }
    }
};

}  // namespace

std::unique_ptr<Command> make_devices_command() {
    return std::make_unique<DevicesCommand>();
}

}  // namespace dewdrop::cli
