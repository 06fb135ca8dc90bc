#include "viewer/scene_loader.hpp"

namespace dewdrop::viewer {
namespace {

/// Intrinsics with no size of their own are taken to be for the scene's, so that they scale with the window.
Scene for_any_window(Scene scene) {
    const auto give_size = [&](std::optional<Intrinsics>& intrinsics) {
        if (intrinsics && intrinsics->width == 0)
            std::tie(intrinsics->width, intrinsics->height) = std::tie(scene.render.width, scene.render.height);
    };
    give_size(scene.camera.intrinsics);
    for (SceneCamera& camera : scene.other_cameras) give_size(camera.intrinsics);
    return scene;
}

}  // namespace

SceneLoader::SceneLoader(std::function<void()> on_news)
    : on_news_(std::move(on_news)), thread_([this](const std::stop_token& stop) { work(stop); }) {}

void SceneLoader::work(const std::stop_token& stop) {
    constexpr double kPollSeconds = 0.1;
    while (!stop.stop_requested()) {
        std::optional<SceneSource> source = requests_.take(stop, kPollSeconds);
        // News is never replaced unread, or a good scene could be lost behind a broken one.
        if (!source && news_.is_full()) continue;
        for (Watched* watched : {&broken_, &good_}) {
            if (watched->watcher.poll() && !source) source = watched->source;
        }
        if (source) load(*source);
    }
}

void SceneLoader::load(const SceneSource& source) {
    news_.put({source});
    on_news_();

    Load result{source, true};
    FileWatcher watcher;
    const SceneLoadOptions options{
        .overrides = source.overrides,
        .on_warning = [&](const std::string& message) { result.warnings.push_back(message); },
        .on_file = [&](const std::filesystem::path& file) { watcher.watch(file); }};
    try {
        const SceneText text = source.edited ? *source.edited : SceneText(source.path, options);
        result.scene = std::make_shared<LoadedScene>(source.path, text, for_any_window(text.load(options)));
    } catch (const std::exception& error) {
        result.error = error.what();
    }
    // An edited scene keeps the files that were read for it, so it does not tell of them all again.
    if (!source.edited) {
        if (result.scene) broken_ = {};
        (result.scene ? good_ : broken_) = {source, std::move(watcher)};
    }
    news_.put(std::move(result));
    on_news_();
}

}  // namespace dewdrop::viewer
