#include "video.hpp"

#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/fail.hpp"
#include "interrupt.hpp"

namespace dewdrop::cli {
namespace {

std::vector<std::string> encoder_arguments(const std::filesystem::path& output, double frames_per_second) {
    // Players need 4:2:0, which needs an even size. "file:" keeps any name from being read as an option or a protocol.
    // clang-format off
    return {"ffmpeg", "-loglevel", "error", "-xerror", "-y",
            "-f", "pam_pipe", "-framerate", fmt::format("{}", frames_per_second), "-i", "pipe:0",
            "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p",
            "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1",
            "-c:v", "libx264", "-preset", "veryfast", "-crf", "18", "-movflags", "+faststart",
            "-f", "mp4", "file:" + output.string()};
    // clang-format on
}

/// Starts a program, with no shell, on those two files. Returns 0 or an error number.
int spawn_on(std::vector<std::string> arguments, int input, int errors, pid_t& child) {
    std::vector<char*> pointers(arguments.size() + 1);
    for (size_t i = 0; i < arguments.size(); ++i) pointers[i] = arguments[i].data();
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    const int error = posix_spawnp(&child, pointers[0], &actions, nullptr, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

}  // namespace

Video::Video(std::filesystem::path path, double frames_per_second)
    : path_(std::move(path)),
      temporary_(fmt::format("{}.{}.part", path_.string(), getpid())),
      complaints_(fdopen(memfd_create("ffmpeg", MFD_CLOEXEC), "r"), std::fclose) {
    std::signal(SIGPIPE, SIG_IGN);  // An encoder that dies is then a failed write, not our own death.
    int ends[2];
    if (!complaints_ || pipe2(ends, O_CLOEXEC) != 0) fail("cannot make a pipe: {}", std::strerror(errno));
    input_.reset(fdopen(ends[1], "w"));
    const int error =
        spawn_on(encoder_arguments(temporary_, frames_per_second), ends[0], fileno(complaints_.get()), encoder_);
    close(ends[0]);
    if (error != 0) {
        fail("{}: cannot run ffmpeg: {}; install it, or write numbered pictures with -o NAME_####.png", path_.string(),
             std::strerror(error));
    }
}

Video::~Video() {
    if (input_) {
        kill(encoder_, SIGKILL);
        close_and_wait();
    }
    std::error_code ignored;
    std::filesystem::remove(temporary_, ignored);
}

std::string Video::close_and_wait() {
    const bool flushed = std::fclose(input_.release()) == 0;
    int status = 0;
    const bool succeeded = waitpid(encoder_, &status, 0) == encoder_ && status == 0 && flushed;

    // ffmpeg can exit with 0 after it has failed to write the end of the file, so anything it says counts as failure.
    char line[512] = "";
    std::rewind(complaints_.get());
    if (std::fgets(line, sizeof line, complaints_.get())) return {line, std::strcspn(line, "\n")};
    return succeeded ? "" : "it gave no reason";
}

void Video::add(const Bitmap& picture) {
    if (!input_) fail("{}: ffmpeg stopped early", path_.string());
    catch_interrupts();  // There is now a temporary file to remove.
    std::fprintf(input_.get(), "P7\nWIDTH %u\nHEIGHT %u\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n",
                 picture.width, picture.height);
    if (std::fwrite(picture.rgba.data(), 1, picture.rgba.size(), input_.get()) != picture.rgba.size()) {
        fail("{}: ffmpeg stopped early: {}", path_.string(), close_and_wait());
    }
}

void Video::finish() {
    const std::string complaint = close_and_wait();
    if (!complaint.empty()) fail("{}: ffmpeg failed: {}", path_.string(), complaint);
    std::filesystem::rename(temporary_, path_);
}

}  // namespace dewdrop::cli
