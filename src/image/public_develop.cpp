#include <dewdrop/develop.hpp>

#include "core/fail.hpp"
#include "image/develop.hpp"

namespace dewdrop {

Bitmap develop(const Image& radiance, const DisplayOptions& options) {
    if (radiance.channels != 3 && radiance.channels != 4)
        fail("the image to develop has {} channels; expected 3 or 4", radiance.channels);
    const size_t expected = size_t{radiance.width} * radiance.height * radiance.channels;
    if (radiance.values.size() != expected)
        fail("the image to develop has {} values; its size needs {}", radiance.values.size(), expected);
    return image::develop(radiance, options);
}

}  // namespace dewdrop
