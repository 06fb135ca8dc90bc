#include "video.hpp"

#include <csignal>
#include <cstring>
#include <fstream>

#include <endian.h>
#include <fcntl.h>
#include <sys/mman.h>

#include "command.hpp"
#include "core/fail.hpp"
#include "interrupt.hpp"

namespace dewdrop::cli {
namespace {

std::vector<std::string> encoder_arguments(const std::filesystem::path& output, double frames_per_second) {
    // Players need 4:2:0, which needs an even size. "file:" keeps any name from being read as an option or a protocol.
    // From version 7, ffmpeg takes the colour tags from the frames and not from its options, so both say the same.
    const char* filters =
        "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p,"
        "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv";
    // clang-format off
    return {"ffmpeg", "-loglevel", "error", "-xerror", "-y",
            "-f", "pam_pipe", "-framerate", fmt::format("{}", frames_per_second), "-i", "pipe:0",
            "-vf", filters,
            "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1",
            "-c:v", "libx264", "-preset", "veryfast", "-crf", "18", "-movflags", "+faststart",
            "-f", "mp4", "file:" + output.string()};
    // clang-format on
}

/// ffmpeg can exit with 0 after the disk has filled while it wrote the end of the file. A whole MP4 is a row of boxes,
/// each with its size and its kind, of which one is the index.
bool is_cut_short(const std::filesystem::path& path) {
    const uint64_t length = file_size(path);
    std::ifstream in(path, std::ios::binary);
    bool has_index = false;
    uint64_t offset = 0;
    for (char header[16] = {}; in.seekg(static_cast<std::streamoff>(offset)).read(header, 8);) {
        const std::string_view kind(header + 4, 4);
        if (offset == 0 && kind != "ftyp") return false;  // Nothing can be told of it, so the exit status stands.
        has_index |= kind == "moov";
        uint32_t narrow = 0;
        uint64_t wide = 0;
        std::memcpy(&narrow, header, sizeof narrow);
        if (be32toh(narrow) == 1 && in.read(header + 8, sizeof wide)) std::memcpy(&wide, header + 8, sizeof wide);
        const uint64_t size = be32toh(narrow) == 1 ? be64toh(wide) : be32toh(narrow);
        if (size < 8 || size > length - offset) return true;
        offset += size;
    }
    return !has_index || offset != length;
}

}  // namespace

Video::Video(std::filesystem::path path, double frames_per_second)
    : path_(std::move(path)),
      temporary_(path_),
      remarks_(fdopen(memfd_create("ffmpeg", MFD_CLOEXEC), "r"), std::fclose) {
    std::signal(SIGPIPE, SIG_IGN);  // An encoder that dies is then a failed write, not our own death.
    int ends[2];
    if (!remarks_ || pipe2(ends, O_CLOEXEC) != 0) fail("cannot make a pipe: {}", std::strerror(errno));
    const Descriptor theirs(ends[0]);
    input_.reset(fdopen(ends[1], "w"));
    try {
        encoder_.emplace(encoder_arguments(temporary_.path(), frames_per_second),
                         std::vector<Process::Redirection>{{theirs.number(), STDIN_FILENO},
                                                           {fileno(remarks_.get()), STDERR_FILENO}});
    } catch (const std::system_error& error) {
        fail("{}: cannot run ffmpeg: {}; install it, or write numbered pictures with -o NAME_####.png", path_.string(),
             error.code().message());
    }
    kill_on_interrupt(encoder_->id());
}

Video::~Video() {
    encoder_.reset();
    kill_on_interrupt(0);
}

bool Video::close_and_wait() {
    const bool flushed = std::fclose(input_.release()) == 0;
    const bool succeeded = encoder_ && encoder_->wait() == 0;
    kill_on_interrupt(0);
    return succeeded && flushed;
}

std::string Video::first_remark() const {
    char line[512] = "";
    std::rewind(remarks_.get());
    return std::fgets(line, sizeof line, remarks_.get()) ? std::string(line, std::strcspn(line, "\n")) : "";
}

void Video::add(Bitmap picture) {
    if (!input_) fail("{}: ffmpeg stopped early", path_.string());
    std::vector<uint8_t>& rgba = picture.rgba;
    for (uint8_t *pixel = rgba.data(), *end = pixel + rgba.size(); pixel != end; pixel += 4) {
        if (pixel[3] == UINT8_MAX) continue;
        for (int i = 0; i < 3; ++i) pixel[i] = (pixel[i] * pixel[3] + UINT8_MAX / 2) / UINT8_MAX;
        pixel[3] = UINT8_MAX;
    }
    std::fprintf(input_.get(), "P7\nWIDTH %u\nHEIGHT %u\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n",
                 picture.width, picture.height);
    if (std::fwrite(rgba.data(), 1, rgba.size(), input_.get()) == rgba.size()) return;
    close_and_wait();
    const std::string remark = first_remark();
    fail("{}: ffmpeg stopped early: {}", path_.string(), remark.empty() ? "it gave no reason" : remark);
}

void Video::finish() {
    const bool succeeded = close_and_wait() && !is_cut_short(temporary_.path());
    const std::string remark = first_remark();
    if (!succeeded) fail("{}: ffmpeg failed: {}", path_.string(), remark.empty() ? "it gave no reason" : remark);
    if (!remark.empty()) print_warning(fmt::format("{}: ffmpeg says: {}", path_.string(), remark));
    temporary_.commit();
}

}  // namespace dewdrop::cli
