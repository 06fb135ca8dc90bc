#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>

#include <sys/types.h>

#include <dewdrop/image.hpp>

namespace dewdrop::cli {

/// An H.264 MP4 that a child ffmpeg encodes while frames are drawn. The file appears only when it is finished.
class Video {
public:
    /// Throws if ffmpeg is not on the PATH.
    Video(std::filesystem::path path, double frames_per_second);
    ~Video();
    Video(const Video&) = delete;
    Video& operator=(const Video&) = delete;

    void add(const Bitmap& picture);
    void finish();

private:
    using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

    /// Returns what went wrong, or "".
    std::string close_and_wait();

    std::filesystem::path path_;
    std::filesystem::path temporary_;
    File complaints_;  ///< The encoder's standard error.
    File input_{nullptr, std::fclose};
    pid_t encoder_ = 0;
};

}  // namespace dewdrop::cli
