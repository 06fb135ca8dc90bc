#pragma once

#include <cstdlib>
#include <string>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "support/device.hpp"
#include "support/files.hpp"

namespace dewdrop::test {

using testing::HasSubstr;

struct Outcome {
    int status = 0;
    std::string out;
    std::string err;
};

/// A test that types into a shell, in a folder of its own.
class CommandLine : public testing::Test {
protected:
    /// `$D` stands for the command under test.
    Outcome shell(const std::string& line) const {
        const std::string script =
            fmt::format("cd '{}' && D='{}' && ({}) >.out 2>.err", folder.path().string(), DEWDROP_COMMAND, line);
        const int status = std::system(script.c_str());
        return {WEXITSTATUS(status), read(".out"), read(".err")};
    }

    Outcome run(const std::string& arguments) const { return shell("\"$D\" " + arguments); }

    /// Draws small and expects success. Global illumination would cost a software driver seconds to start each time.
    void render(const std::string& arguments) const {
        const Outcome outcome = run("render --size 48x32 --spp 1 --set render.global_illumination=false " +
                                    std::string(use_validation() ? "--validate " : "") + arguments);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_EQ(outcome.out, "");
    }

    std::string read(const std::string& name) const { return read_file(folder / name); }
    nlohmann::json read_json(const std::string& name) const { return nlohmann::json::parse(read(name)); }
    bool has(const std::string& name) const { return exists(folder / name); }
    bool has_ffmpeg() const { return shell("command -v ffmpeg").status == 0; }

    ScratchFolder folder;
};

}  // namespace dewdrop::test
