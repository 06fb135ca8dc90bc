#include "reader.hpp"

namespace dewdrop::python {
namespace {

nb::object checked(PyObject* result) {
    if (!result) throw nb::python_error();
    return nb::steal(result);
}

}  // namespace

nb::object Reader::enter(const char* name) {
    place_.append(".").append(name);
    return struct_.attr(name);
}

double Reader::read_number(nb::handle object) {
    const double number = PyFloat_AsDouble(object.ptr());
    if (PyErr_Occurred()) throw nb::python_error();
    return number;
}

uint64_t Reader::read_integer(nb::handle object, int64_t lowest, uint64_t highest) const {
    return PyLong_AsUnsignedLongLongMask(helper("as_integer")(object, lowest, highest).ptr());
}

int Reader::read_enumerator(nb::handle object, std::span<const Enumerator> choices) const {
    std::string name, names;
    if (PyUnicode_Check(object.ptr())) read(object, name);
    for (const Enumerator& choice : choices) {
        if (choice.name == name) return choice.value;
        names.append(names.empty() ? "'" : ", '").append(choice.name).append("'");
    }
    PyErr_Format(PyExc_ValueError, "%.80R is not one of %s", object.ptr(), names.c_str());
    throw nb::python_error();
}

nb::object Reader::as_numbers(nb::handle object, size_t count, const char* converter) const {
    if (PyTuple_Check(object.ptr()) && nb::len(object) == count) return nb::borrow(object);
    return helper(converter)(object, count);
}

void Reader::read(nb::handle object, std::string& text) {
    if (!PyUnicode_Check(object.ptr())) checked(PyErr_Format(PyExc_TypeError, "%.80R is not a str", object.ptr()));
    text = Bytes(checked(PyUnicode_AsEncodedString(object.ptr(), "utf-8", "surrogateescape"))).view();
}

void Reader::read(nb::handle object, std::filesystem::path& path) {
    PyObject* bytes = nullptr;
    if (!PyUnicode_FSConverter(object.ptr(), static_cast<void*>(&bytes))) throw nb::python_error();
    path = Bytes(nb::steal(bytes)).view();
}

void Reader::read(nb::handle object, WarningHandler& handler) {
    handler = [messages = held<Warnings>(object)](const std::string& message) { messages->push_back(message); };
}

void Reader::read(nb::handle object, Bitmap& bitmap) {
    const Bytes pixels(helper("as_bitmap")(object));
    bitmap.height = pixels.extent(0);
    bitmap.width = pixels.extent(1);
    pixels.copy_to(bitmap.rgba);
}

void Reader::read(nb::handle object, Image& image) {
    if (object.is_none()) return;
    const Bytes pixels(helper("as_image")(object));
    image.height = pixels.extent(0);
    image.width = pixels.extent(1);
    image.channels = pixels.extent(2);
    pixels.copy_to(image.values);
    image.holds_integers = nb::cast<bool>(helper("holds_integers")(object));
}

/// From a Borrowed of _tensor.py, which keeps the memory alive.
void Reader::read(nb::handle object, ArrayView& array) {
    array.data = PyLong_AsVoidPtr(nb::object(object.attr("address")).ptr());
    read(object.attr("type"), array.type);
    read(object.attr("shape"), array.shape);
    read(object.attr("cuda_device"), array.cuda_device);
}

void Reader::read(nb::handle object, std::vector<Transform>& transforms) {
    static_assert(sizeof(Transform) == 10 * sizeof(double));
    const nb::object rows = helper("as_transform_rows")(object);
    if (rows.is_none()) return read_list(object, transforms);
    Bytes(rows).copy_to(transforms);
}

/// A snapshot is small and is used once, so none is remembered.
void Reader::read(nb::handle object, std::shared_ptr<const Snapshot>& pointer) {
    if (object.is_none()) return;
    Snapshot snapshot;
    read(object, snapshot);
    pointer = std::make_shared<const Snapshot>(std::move(snapshot));
}

void Reader::read(nb::handle object, std::map<std::string, glm::vec4>& parameters) {
    read<std::string, glm::vec4>(helper("as_parameters")(object), parameters);
}

}  // namespace dewdrop::python
