#pragma once

#include <array>
#include <map>
#include <memory>
#include <tuple>

#include <dewdrop/model.hpp>
#include <dewdrop/primitive.hpp>

namespace dewdrop {

/// Makes a model of each shape. Equal shapes share a mesh. A round one takes 9,000 triangles, so past the first few
/// sizes, spheres and capsules are all scaled from the same pieces.
class ShapeModels {
public:
    Model model_of(const Primitive& shape, const std::shared_ptr<const Material>& material);

private:
    using Key = std::tuple<PrimitiveType, double, double, double, double, double>;

    static Key key_of(const Primitive& shape);
    std::shared_ptr<const Mesh> mesh_of(const Primitive& shape);
    Model scaled_sphere(double radius, std::shared_ptr<const Material> material);
    Model scaled_capsule(double radius, double straight, const std::shared_ptr<const Material>& material);

    std::map<Key, std::shared_ptr<const Mesh>> meshes_;
    size_t round_meshes_ = 0;
    std::array<std::shared_ptr<const Mesh>, 3> capsule_pieces_;  ///< The top, the side and the bottom.
};

}  // namespace dewdrop
