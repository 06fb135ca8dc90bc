#pragma once

#include <map>
#include <memory>

#include <dewdrop/model.hpp>
#include <dewdrop/snapshot.hpp>

#include "io/model_path.hpp"
#include "io/urdf/element.hpp"

namespace dewdrop::urdf {

/// Turns <visual> elements into nodes, and reads each file and material once. Its arguments must outlive it.
class VisualReader {
public:
    VisualReader(const Element& robot, const ModelPath& path, const WarningHandler& on_warning);

    /// Appends the nodes that draw a <visual> or a <collision>, below the node `link`.
    void add(const Element& visual, uint32_t link, Model& model);

private:
    /// Meshes in the frame of the visual's origin.
    struct Shape {
        DrawableList drawables;
        bool has_own_look = false;  ///< Then a <material> does not replace its materials.
    };

    Shape primitive(const Element& shape) const;
    const Shape& mesh_file(const Element& mesh);
    /// Null where it gives no colour or texture.
    std::shared_ptr<const Material> material_of(const Element& use);
    std::shared_ptr<const Material> read_material(const Element& definition) const;

    const ModelPath& path_;
    const WarningHandler& on_warning_;
    std::shared_ptr<const Material> plain_;
    std::map<std::string, Element> definitions_;  ///< Of materials, by name.
    std::map<std::string, std::shared_ptr<const Material>> materials_;
    std::map<std::string, Shape> files_;
};

}  // namespace dewdrop::urdf
