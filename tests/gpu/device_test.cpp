#include "gpu/device.hpp"

#include <numeric>

#include "probe.comp.hpp"
#include "probe.h"
#include "support/device.hpp"
#include "support/errors.hpp"

namespace dewdrop::gpu {
namespace {

using test::error_from;
using testing::HasSubstr;

TEST(Device, AKernelSeesUploadsTexturesAndConstants) {
    Device device({.validate = test::use_validation()});
    std::vector<uint32_t> values(640);
    std::iota(values.begin(), values.end(), 1);
    const Buffer input = device.upload(values);
    const Buffer sum = device.allocate(sizeof(uint64_t));
    const Buffer texels = device.allocate(2 * sizeof(vec4));
    const std::array levels{vec4(1), vec4(2), vec4(3), vec4(4), vec4(200000)};
    const TextureSlot slot =
        device.bind(device.upload_texture({2, 2, 2, Format::rgba32f}, as_bytes(std::span(levels))), {});

    const std::vector<PassTime> times = device.run([&](Commands& commands) {
        commands.fill(sum, 0);
        commands.barrier();
        commands.dispatch({spirv::probe_comp, {32}},
                          ProbeParameters{input.address(), sum.address(), texels.address(), slot.index()}, {10, 1, 1});
        commands.end_section("probe");
    });

    EXPECT_EQ(device.download<uint64_t>(sum)[0], uint64_t{640 * 641 / 2} << 32);
    EXPECT_EQ(device.download<vec4>(texels), (std::vector{vec4(1), vec4(200000)}));
    ASSERT_EQ(times.size(), 1u);
    EXPECT_EQ(times[0].name, "probe");
}

TEST(Device, AValidationMessageFailsTheRun) {
    if (!test::use_validation()) GTEST_SKIP() << "validation is off";
    Device device({.validate = true});
    const Buffer buffer = device.allocate(64);
    const auto write_twice_without_a_barrier = [&](Commands& commands) {
        commands.fill(buffer, 1);
        commands.fill(buffer, 2);
    };
    EXPECT_THAT(error_from([&] { device.run(write_twice_without_a_barrier); }), HasSubstr("WRITE-AFTER-WRITE"));
}

TEST(Device, AnUploadThatIsSentInPiecesArrivesWhole) {
    Device device({.validate = test::use_validation()});
    std::vector<uint32_t> words(5'000'001);
    std::iota(words.begin(), words.end(), 0);
    const Buffer buffer = device.upload(words);
    device.write(buffer, std::as_bytes(std::span(words).first(3'000'000)), 7 * sizeof(uint32_t));
    std::iota(words.begin() + 7, words.begin() + 3'000'007, 0);
    EXPECT_TRUE(device.download<uint32_t>(buffer) == words);
}

TEST(Device, MemoryIsGivenBack) {
    Device device({.validate = test::use_validation()});
    device.allocate(64);
    const uint64_t before = device.memory_in_use();
    {
        std::vector<Buffer> buffers;
        for (uint64_t size = 1; size < 40; ++size) buffers.push_back(device.allocate(size << 18));
        EXPECT_GT(device.memory_in_use(), before);
    }
    EXPECT_EQ(device.memory_in_use(), before);
}

TEST(Device, ImpossibleRequestsAreRefusedWithARemedy) {
    EXPECT_THAT(error_from([] { Device({.choice = "99"}); }), HasSubstr("dewdrop devices"));
    EXPECT_THAT(error_from([] { Device({.choice = "0x"}); }), HasSubstr("auto, cpu, gpu"));
    Device device({.validate = test::use_validation()});
    EXPECT_THAT(error_from([&] { device.allocate(uint64_t{1} << 50); }), HasSubstr("smaller image or scene"));
}

}  // namespace
}  // namespace dewdrop::gpu
