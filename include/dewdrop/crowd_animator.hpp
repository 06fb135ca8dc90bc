#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <dewdrop/crowd.hpp>

namespace dewdrop {

/// A crowd whose characters a program steers. Poses are still found on the device, so a character costs the CPU about
/// as much as copying it. A call that throws Error changes nothing.
class CrowdAnimator {
public:
    /// The characters stand where the crowd has them at its epoch, and keep their clips. Throws if it is not valid.
    explicit CrowdAnimator(Crowd crowd);

    /// Where they are, and how far through their clips, at the time of the last crowd().
    std::span<const Character> characters() const { return crowd_.characters; }
    /// Throws if the crowd has no clip of this name, and lists those that it has.
    uint32_t clip(std::string_view name) const;

    /// Places the characters from `first` on: in metres from the crowd's origin, and above its ground if it has one.
    void move(std::span<const glm::vec3> positions, std::span<const glm::quat> rotations, size_t first = 0);

    /// Fades to a clip over `fade` seconds, keeping in step with the last. If it is playing that one already, only the
    /// speed changes.
    void play(size_t character, uint32_t clip, float fade = 0.2f, float speed = 1);
    /// The same for the characters from `first` on, with a clip for each. They keep their speeds.
    void play(std::span<const uint32_t> clips, float fade = 0.2f, size_t first = 0);

    /// Plays on to `time` seconds, and gives the crowd for a snapshot of that time.
    std::shared_ptr<const Crowd> crowd(double time);

private:
    void check_range(size_t first, size_t count) const;
    void check_clip(uint32_t clip, float fade) const;
    void start(size_t character, uint32_t clip, float fade);

    Crowd crowd_;
    std::vector<glm::vec3> last_positions_;
    std::vector<float> fade_rates_;  ///< Shares per second.
};

}  // namespace dewdrop
