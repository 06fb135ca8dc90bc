#pragma once

#include <functional>
#include <thread>

#include "viewer/file_watcher.hpp"
#include "viewer/loaded_scene.hpp"
#include "viewer/mailbox.hpp"

namespace dewdrop::viewer {

struct SceneSource {
    std::filesystem::path path;
    std::vector<std::string> overrides;
    std::optional<SceneText> edited;  ///< Is loaded in place of the file.
};

/// News of a load: that it has begun, or how it ended.
struct Load {
    SceneSource source;
    bool is_finished = false;
    std::shared_ptr<LoadedScene> scene;  ///< Null if it failed,
    std::string error;                   ///< for this reason.
    std::vector<std::string> warnings;
};

/// Loads a scene on a thread of its own, and again whenever one of its files is saved.
class SceneLoader {
public:
    /// `on_news` is called on that thread.
    explicit SceneLoader(std::function<void()> on_news);

    /// If it fails, the files of the last good scene are still watched, as well as its own.
    void open(SceneSource source) { requests_.put(std::move(source)); }
    std::optional<Load> take() { return news_.take(); }

private:
    struct Watched {
        SceneSource source;
        FileWatcher watcher;
    };

    void work(const std::stop_token& stop);
    void load(const SceneSource& source);

    std::function<void()> on_news_;
    Mailbox<SceneSource> requests_;
    Mailbox<Load> news_;
    Watched good_;
    Watched broken_;
    std::jthread thread_;
};

}  // namespace dewdrop::viewer
