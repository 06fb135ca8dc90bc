#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include <dewdrop/error.hpp>
#include <dewdrop/material.hpp>

namespace dewdrop {

/// Gathers the images that a model's materials use, then decodes each of them once, in parallel.
class TextureLoader {
public:
    /// Makes an image or throws. It is called on any thread.
    using Source = std::function<Bitmap()>;

    /// Has `load` fill `texture.image`. Textures that give the same `name` share one image.
    void request(Texture& texture, const std::string& name, Source source);

    /// An image that cannot be had is a warning, and its textures stay empty.
    void load(const WarningHandler& on_warning);

private:
    struct Request {
        std::string name;
        Source source;
        std::vector<Texture*> textures;
        std::string problem;
    };
    std::vector<Request> requests_;
    std::map<std::string, size_t> index_by_name_;
};

}  // namespace dewdrop
