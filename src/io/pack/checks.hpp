#pragma once

#include <dewdrop/model.hpp>

// What a pack may hold, beyond what makes a model valid. The writer checks it too, so what is written can be read.

namespace dewdrop::pack {

void check(const Bitmap& bitmap);
void check(const Material& material);
void check(const Mesh& mesh);
/// Of its nodes' lights and cameras.
void check(const Model& model);

}  // namespace dewdrop::pack
