#include "render/shaders/moment.hpp"

namespace dewdrop::render {

Moment moment_of(double time, const Lens& lens) {
    const glm::dmat4 to_screen = lens.to_screen(lens.position) * glm::dmat4(lens.axes);
    // From pixels with y down and a depth that falls from 1, to OpenGL's clip space.
    const glm::dmat4 to_clip({2.0 / lens.size.x, 0, 0, 0}, {0, -2.0 / lens.size.y, 0, 0}, {0, 0, -2, 0}, {-1, 1, 1, 1});
    glm::dmat4 view(glm::transpose(lens.axes));
    view[3] = view * glm::dvec4(-lens.position, 1);
    return {view, to_clip * to_screen, lens.position, float(time)};
}

}  // namespace dewdrop::render
