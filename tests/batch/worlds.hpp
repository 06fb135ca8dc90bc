#pragma once

#include <random>

#include <gtest/gtest.h>

#include <dewdrop/batch.hpp>

namespace dewdrop::test {

template <typename Number = float, typename Item>
ArrayView view_of(const std::vector<Item>& items, std::vector<size_t> shape) {
    constexpr ScalarType type = std::is_same_v<Number, float>     ? ScalarType::float32
                                : std::is_same_v<Number, double>  ? ScalarType::float64
                                : std::is_same_v<Number, int32_t> ? ScalarType::int32
                                : std::is_same_v<Number, int64_t> ? ScalarType::int64
                                                                  : ScalarType::uint8;
    return {items.data(), type, std::move(shape)};
}

template <typename Item>
std::vector<Item> values_of(const Tensor& tensor) {
    std::vector<Item> values(tensor.bytes() / sizeof(Item));
    tensor.read(values.data());
    return values;
}

/// As BatchState takes it: row by row.
glm::mat4 rows_of(const Camera& camera);
/// Linear RGB.
Image picture_of(const Tensor& color, size_t view = 0);
Image linear_picture(const Bitmap& bitmap);

Object shape(std::string name, const Primitive& primitive, const Transform& transform, const Material& material = {});
/// One `lumpy_ball`, with the default material.
std::shared_ptr<const Model> lumpy_model(uint32_t rings);
std::shared_ptr<const Bitmap> checks(const glm::u8vec4& first, const glm::u8vec4& second);

/// A floor, a few shapes and a sun, and options for small pictures of them.
class Worlds : public testing::Test {
protected:
    Worlds();

    double uniform(double low, double high) { return std::uniform_real_distribution(low, high)(random); }
    glm::dvec3 somewhere(double reach) { return {uniform(-reach, reach), uniform(0.1, reach), uniform(-reach, reach)}; }
    glm::dquat any_rotation();
    Camera any_camera();

    // NOLINTBEGIN(readability-identifier-naming): a fixture's members read as a test's own variables.
    std::mt19937 random{7};  // NOLINT(bugprone-random-generator-seed): tests must repeat.
    Scene scene;
    BatchOptions options{.width = 44, .height = 30};
    std::string warnings;
    // NOLINTEND(readability-identifier-naming)
};

}  // namespace dewdrop::test
