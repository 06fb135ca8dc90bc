#include "writer.hpp"

#include <charconv>

namespace dewdrop::python {

nb::object make_str(std::string_view text) {
    PyObject* object = PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "surrogateescape");
    if (!object) throw nb::python_error();
    return nb::steal(object);
}

nb::object Writer::view(const void* data, const char* dtype, const nb::tuple& shape) const {
    return helper("view")(hold(owner_), reinterpret_cast<uintptr_t>(data), dtype, shape, is_shared_);
}

/// 0.6f becomes 0.6, not 0.6000000238, as long as that gives the same float back.
nb::object Writer::write(float value) {
    char digits[32];
    double shortest = value;
    std::from_chars(std::begin(digits), std::to_chars(std::begin(digits), std::end(digits), value).ptr, shortest);
    return nb::float_(static_cast<float>(shortest) == value ? shortest : value);
}

nb::object Writer::write(const Bitmap& bitmap) {
    if (bitmap.rgba.empty()) return nb::none();
    return view(bitmap.rgba.data(), "uint8", nb::make_tuple(bitmap.height, bitmap.width, 4));
}

nb::object Writer::write(const Image& image) {
    if (image.values.empty()) return nb::none();
    return view(image.values.data(), "float32",
                image.channels == 1 ? nb::make_tuple(image.height, image.width)
                                    : nb::make_tuple(image.height, image.width, image.channels));
}

}  // namespace dewdrop::python
