#pragma once

#include <string_view>

#include "opaque.hpp"

namespace dewdrop::python {

/// The memory of an object that has the buffer protocol, with no gaps in it.
class Bytes {
public:
    explicit Bytes(nb::handle object) {
        if (PyObject_GetBuffer(object.ptr(), &buffer_, PyBUF_C_CONTIGUOUS) != 0) throw nb::python_error();
    }
    ~Bytes() { PyBuffer_Release(&buffer_); }
    Bytes(const Bytes&) = delete;
    Bytes& operator=(const Bytes&) = delete;

    std::string_view view() const { return {static_cast<const char*>(buffer_.buf), static_cast<size_t>(buffer_.len)}; }
    uint32_t extent(int axis) const { return static_cast<uint32_t>(buffer_.shape[axis]); }

    template <typename T>
    void copy_to(std::vector<T>& items) const {
        items.resize(view().size() / sizeof(T));
        view().copy(reinterpret_cast<char*>(items.data()), items.size() * sizeof(T));
    }

private:
    Py_buffer buffer_{};
};

}  // namespace dewdrop::python
