#include "io/texture_loader.hpp"

#include <tbb/parallel_for.h>

#include "core/fail.hpp"

namespace dewdrop {

void TextureLoader::request(Texture& texture, const std::string& name, Source source) {
    const auto [entry, is_new] = index_by_name_.try_emplace(name, requests_.size());
    if (is_new) requests_.push_back({name, std::move(source)});
    requests_[entry->second].textures.push_back(&texture);
}

void TextureLoader::load(const WarningHandler& on_warning) {
    tbb::parallel_for(size_t{0}, requests_.size(), [&](size_t index) {
        Request& request = requests_[index];
        try {
            const auto image = std::make_shared<const Bitmap>(request.source());
            for (Texture* texture : request.textures) texture->image = image;
        } catch (const Error& error) {
            request.problem = error.what();
        }
    });
    for (const Request& request : requests_) {
        if (!request.problem.empty()) warn(on_warning, "the texture {} is left out: {}", request.name, request.problem);
    }
    *this = {};
}

}  // namespace dewdrop
