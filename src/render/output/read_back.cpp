#include "render/output/read_back.hpp"

#include "core/parallel.hpp"
#include "render/surfaces/passes.hpp"

namespace dewdrop::render {
namespace {

class KeptImages : public DeviceImages {
public:
    KeptImages(std::shared_ptr<GpuScene> scene, std::span<const gpu::Extent> images, RenderOptions options)
        : scene_(std::move(scene)), options_(std::move(options)) {
        options_.motion_from.reset();
        const gpu::Buffer whole = scene_->device().gather(images, gpu::Memory::transient);
        uint64_t offset = 0;
        for (const gpu::Extent& image : images)
            images_.push_back({whole, image.bytes, std::exchange(offset, offset + image.bytes)});
    }

    Frame read() const override {
        auto lock = scene_->lock();
        const gpu::Download download = scene_->device().start_download(images_);
        lock.unlock();
        Frame frame = blank_frame(options_);
        fill_images(frame, download.wait());
        return frame;
    }

    std::optional<KeptPicture> picture_on(const GpuScene& scene) const {
        if (scene_.get() != &scene || !options_.read_picture) return std::nullopt;
        return KeptPicture{images_.front().buffer, {options_.width, options_.height}};
    }

private:
    std::shared_ptr<GpuScene> scene_;
    RenderOptions options_;
    std::vector<gpu::Extent> images_;
};

}  // namespace

Frame blank_frame(const RenderOptions& options) {
    Frame frame;
    const size_t pixels = size_t{options.width} * options.height;
    std::vector<Image*> images;
    if (options.read_radiance) images.push_back(&(frame.radiance = {options.width, options.height, 4}));
    if (options.display.precise) images.push_back(&(frame.precise_picture = {options.width, options.height, 4}));
    for (const Pass pass : options.passes)
        images.push_back(&(frame.passes[pass] = {options.width, options.height, channel_count(pass)}));
    const auto make_room = [&](size_t index) {
        if (index < images.size()) return images[index]->values.resize(pixels * images[index]->channels);
        frame.picture = {options.width, options.height, std::vector<uint8_t>(4 * pixels)};
    };
    const size_t count = images.size() + (options.read_picture ? 1 : 0);
    constexpr size_t kPixelsPerItem = 32;
    for_each_index(count, count * pixels / kPixelsPerItem, make_room);
    return frame;
}

void fill_images(Frame& frame, const gpu::Pieces& pieces) {
    auto piece = pieces.begin();
    const auto fill = [&](auto& values) {
        if (!values.empty()) copy_in_parallel(*piece++, values.data());
    };
    fill(frame.picture.rgba);
    fill(frame.radiance.values);
    fill(frame.precise_picture.values);
    for (auto& [pass, image] : frame.passes) fill(image.values);
}

std::optional<KeptPicture> picture_on(const GpuScene& scene, const DeviceImages* images) {
    const auto* kept = dynamic_cast<const KeptImages*>(images);
    return kept ? kept->picture_on(scene) : std::nullopt;
}

std::shared_ptr<const DeviceImages> keep_on_device(std::shared_ptr<GpuScene> scene, std::span<const gpu::Extent> images,
                                                   const RenderOptions& options) {
    return std::make_shared<const KeptImages>(std::move(scene), images, options);
}

}  // namespace dewdrop::render
