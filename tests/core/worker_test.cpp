#include "core/worker.hpp"

#include <csignal>

#include "support/errors.hpp"

namespace dewdrop::test {
namespace {

using testing::HasSubstr;

constexpr WorkerLimits kSmallLimits{64 << 20, 1};

TEST(Worker, AnswersARequestLargerThanASocketHolds) {
    const std::string many(size_t{4} << 20, 'a');
    EXPECT_TRUE(Worker("faulty-worker").ask(many + 'b', kSmallLimits) == 'b' + many);
}

TEST(Worker, IsKeptBetweenRequestsAndReplacedOnceItHasGone) {
    Worker worker("faulty-worker");
    const std::string first = worker.ask("name", kSmallLimits);
    EXPECT_EQ(worker.ask("name", kSmallLimits), first);
    kill(std::stoi(first), SIGKILL);
    EXPECT_NE(worker.ask("name", kSmallLimits), first);
}

TEST(Worker, AnyFailureIsAnError) {
    Worker worker("faulty-worker");
    const auto failure_of = [&](std::string_view request) {
        EXPECT_EQ(worker.ask("ab", kSmallLimits), "ba");
        return error_from([&] { worker.ask(request, kSmallLimits); });
    };
    EXPECT_EQ(failure_of("throw"), "no luck");
    EXPECT_EQ(failure_of("crash"), "crashed");
    EXPECT_THAT(failure_of("hoard"),
                testing::AnyOf("needed over 64 MiB of memory", "crashed"));  // As under a sanitizer.
    EXPECT_EQ(failure_of("spin"), "did not end within 1 seconds");
    EXPECT_THAT(error_from([] { Worker("absent").ask("", kSmallLimits); }), HasSubstr("must be installed beside"));
}

}  // namespace
}  // namespace dewdrop::test
