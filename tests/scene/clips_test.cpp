#include "scene/animation/clips.hpp"

#include "support/errors.hpp"
#include "support/vectors.hpp"

namespace dewdrop::test {
namespace {

using testing::HasSubstr;

NodePose sampled(const Track& track, double time) {
    ModelPose pose{{{}, {0, 0}}};
    apply_clip({"", track.times.back(), {track}}, time, pose);
    return pose[0];
}

TEST(Clips, StepKeysChangeExactlyAtTheirTimes) {
    const Track track{0, Property::position, Interpolation::step, {0.1f, 0.7f}, {1, 0, 0, 2, 0, 0}};
    EXPECT_EQ(sampled(track, 0).transform.position.x, 1);
    EXPECT_EQ(sampled(track, 0.6999).transform.position.x, 1);
    EXPECT_EQ(sampled(track, 0.7).transform.position.x, 2);
    EXPECT_EQ(sampled(track, 9).transform.position.x, 2);
}

TEST(Clips, LinearKeysHoldBeyondTheirEnds) {
    const Track track{0, Property::scale, Interpolation::linear, {1, 2, 4}, {1, 1, 1, 3, 1, 1, 3, 5, 1}};
    EXPECT_TRUE(is_near(sampled(track, -1).transform.scale, {1, 1, 1}));
    EXPECT_TRUE(is_near(sampled(track, 1.25).transform.scale, {1.5, 1, 1}));
    EXPECT_TRUE(is_near(sampled(track, 3).transform.scale, {3, 3, 1}));
    EXPECT_TRUE(is_near(sampled(track, 5).transform.scale, {3, 5, 1}));
}

TEST(Clips, CubicTangentsAreScaledByTheKeySpacing) {
    Track track{
        0, Property::position, Interpolation::cubic, {0, 2}, {9, 9, 9, 0, 0, 0, 3, 0, 0, 0, 0, 0, 1, 0, 0, 9, 9, 9}};
    EXPECT_TRUE(is_near(sampled(track, 1).transform.position, {1.25, 0, 0}));
    track.values[9] = 2;  // The second key's in-tangent, whose Hermite weight is -1/8 halfway.
    EXPECT_TRUE(is_near(sampled(track, 1).transform.position, {0.75, 0, 0}));
}

TEST(Clips, RotationsTurnEvenlyTheShortWay) {
    // 120 degrees about Y, written with the opposite sign.
    const Track track{0, Property::rotation, Interpolation::linear, {0, 1}, {0, 0, 0, 1, 0, -0.8660254f, 0, -0.5f}};
    EXPECT_TRUE(is_near(sampled(track, 0.25).transform.rotation * glm::dvec3(0, 0, 1), {0.5, 0, 0.8660254}));
}

TEST(Clips, CubicRotationsStayAtUnitLength) {
    Track track{0, Property::rotation, Interpolation::cubic, {0, 1}, std::vector<float>(24)};
    track.values[7] = track.values[17] = 1;  // From no turn to half a turn about Y.
    EXPECT_TRUE(is_near(sampled(track, 0.5).transform.rotation * glm::dvec3(0, 0, 1), {1, 0, 0}));
}

TEST(Clips, MorphWeightsTakeEveryKindOfKey) {
    const auto halfway = [](Interpolation interpolation, const std::vector<float>& values) {
        return sampled({0, Property::morph_weights, interpolation, {0, 2}, values}, 1).morph_weights;
    };
    EXPECT_EQ(halfway(Interpolation::step, {0, 1, 1, 0}), (std::vector<float>{0, 1}));
    EXPECT_EQ(halfway(Interpolation::linear, {0, 1, 1, 0}), (std::vector<float>{0.5, 0.5}));
    EXPECT_EQ(halfway(Interpolation::cubic, {0, 0, 0, 1, 3, 0, 0, 0, 1, 0, 0, 0}), (std::vector<float>{1.25, 0.5}));
}

TEST(Clips, AreFoundByNameBeforeIndex) {
    const Model model{.clips = {{"Walk"}, {"0"}, {""}}};
    EXPECT_EQ(find_clips(model, "").data(), &model.clips[0]);
    EXPECT_EQ(find_clips(model, "0").data(), &model.clips[1]);
    EXPECT_EQ(find_clips(model, "2").data(), &model.clips[2]);
    EXPECT_EQ(find_clips({.clips = {{"Rig|Walk"}}}, "Walk").size(), 1);
    EXPECT_EQ(find_clips(model, "*").size(), 3);
    EXPECT_THAT(error_from([&] { find_clips(model, "Run"); }),
                HasSubstr(R"(no clip "Run"; the model has "Walk", "0", 2)"));
}

}  // namespace
}  // namespace dewdrop::test
