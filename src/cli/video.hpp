#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include <dewdrop/image.hpp>

#include "core/files.hpp"
#include "core/process.hpp"

namespace dewdrop::cli {

/// An H.264 MP4 that a child ffmpeg encodes while frames are drawn. The file appears only when it is finished.
class Video {
public:
    /// Throws if ffmpeg is not on the PATH.
    Video(std::filesystem::path path, double frames_per_second);
    ~Video();
    Video(const Video&) = delete;
    Video& operator=(const Video&) = delete;

    /// H.264 has no alpha, so the picture is laid over black.
    void add(Bitmap picture);
    void finish();

private:
    using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

    bool close_and_wait();  ///< Returns whether ffmpeg succeeded.
    std::string first_remark() const;

    std::filesystem::path path_;
    TemporaryFile temporary_;
    File remarks_;  ///< The encoder's standard error.
    File input_{nullptr, std::fclose};
    std::optional<Process> encoder_;  ///< Last, so that it is killed before its input ends or its file goes.
};

}  // namespace dewdrop::cli
