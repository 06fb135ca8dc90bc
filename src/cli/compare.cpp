#include <fmt/core.h>

#include <dewdrop/compare.hpp>

#include "command.hpp"
#include "core/error_context.hpp"

namespace dewdrop::cli {
namespace {

class CompareCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        constexpr double kNoLimit = 1e9;
        arguments.required("A", "FILE", image_, "An image: .exr, .hdr, .png, .jpg or .webp");
        arguments.required("B", "FILE", reference_, "The reference");
        arguments.text("-o,--output", "FILE", heat_map_,
                       "Write a heat map of FLIP: .png or .jpg, or its values as .exr");
        arguments.number("--max-error", "X", max_error_, 0, kNoLimit, "Fail above this relative error; 0.03 is 3%");
        arguments.number("--max-bias", "X", max_bias_, 0, kNoLimit, "Fail if a channel's mean differs by more");
        arguments.number("--max-flip", "X", max_flip_, 0, 1, "Fail above this mean FLIP");
        arguments.integer("--block", options_.block_size, 1, UINT16_MAX,
                          "The error compares means of N x N pixels; 1 counts noise too (default: 8)");
        arguments.number("--pixels-per-degree", "N", options_.pixels_per_degree, 1, 500, "For FLIP (default: 67)");
    }

    void run() override {
        const bool wants_values =
            !heat_map_.empty() && check_output(heat_map_, {".png", ".jpg", ".jpeg", ".exr"}) == ".exr";
        const Image image = load_image(image_), reference = load_image(reference_);
        const ImageDifference difference =
            with_context(subject(), [&] { return compare_images(image, reference, options_); });
        fmt::print("error {:.5f}\npixel_error {:.5f}\nbias {:.5f}\nflip {:.5f}\n", difference.error,
                   difference.pixel_error, difference.bias, difference.flip);
        std::fflush(stdout);
        if (wants_values) {
            save_image(heat_map_, difference.flip_map);
        } else if (!heat_map_.empty()) {
            save_bitmap(heat_map_, make_heat_map(difference.flip_map));
        }
        check_limit("error", difference.error, max_error_);
        check_limit("bias", difference.bias, max_bias_);
        check_limit("FLIP", difference.flip, max_flip_);
    }

private:
    std::string subject() const { return image_ + " against " + reference_; }

    void check_limit(std::string_view name, double value, const std::optional<double>& limit) const {
        if (limit && value > *limit)
            fail("{}: the {} of {:.5g} is over the limit of {}", subject(), name, value, *limit);
    }

    std::string image_;
    std::string reference_;
    std::string heat_map_;
    CompareOptions options_;
    std::optional<double> max_error_;
    std::optional<double> max_bias_;
    std::optional<double> max_flip_;
};

}  // namespace

std::unique_ptr<Command> make_compare_command() {
    return std::make_unique<CompareCommand>();
}

}  // namespace dewdrop::cli
