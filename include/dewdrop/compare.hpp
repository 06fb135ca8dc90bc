#pragma once

#include <cstdint>

#include <dewdrop/image.hpp>

namespace dewdrop {

struct CompareOptions {
    uint32_t block_size = 8;        ///< Pixels along the side of the blocks that `error` is taken over.
    double pixels_per_degree = 67;  ///< For FLIP, 1 to 500: the default is a 4K screen 0.7 m wide seen from 0.7 m.
};

/// A relative figure is infinite if the reference is black and the image is not.
struct ImageDifference {
    double error = 0;        ///< sum |image - reference| / sum |reference| over block means, which forgives noise.
    double pixel_error = 0;  ///< The same over single pixels.
    double bias = 0;         ///< The largest relative difference in a channel's mean.
    double flip = 0;         ///< The mean of `flip_map`.
    /// How much each pixel is seen to change when the two are swapped, from 0 to 1: FLIP (Andersson and others 2020),
    /// or HDR-FLIP if any value is over 1.
    Image flip_map;
};

/// Compares linear colours, ignoring alpha. Throws if the sizes differ or a value is not finite.
ImageDifference compare_images(const Image& image, const Image& reference, const CompareOptions& options = {});

/// Shows the first channel from black at 0, through purple and orange, to pale yellow at 1. Throws if it is empty.
Bitmap make_heat_map(const Image& values);

}  // namespace dewdrop
