#pragma once

#include <cstdint>
#include <memory>
#include <typeinfo>
#include <utility>

#include <nanobind/nanobind.h>
#include <unistd.h>

namespace dewdrop::python {

namespace nb = nanobind;

/// Anything of the library's that Python holds without looking inside.
class Opaque {
public:
    template <typename T>
    explicit Opaque(std::shared_ptr<T> value) : value_(std::move(value)), type_(&typeid(T)) {}
    Opaque(Opaque&&) = default;

    /// A forked process lacks the threads that a destructor may wait for, so there the value is never destroyed.
    ~Opaque() {
        if (getpid() != process_) new std::shared_ptr<const void>(std::move(value_));
    }

    /// Null if it holds another type.
    template <typename T>
    std::shared_ptr<T> as() const {
        if (*type_ != typeid(T)) return nullptr;
        return std::const_pointer_cast<T>(std::static_pointer_cast<const T>(value_));
    }

private:
    std::shared_ptr<const void> value_;
    const std::type_info* type_;
    pid_t process_ = getpid();
};

/// Throws TypeError unless the object is an Opaque that holds a T.
template <typename T>
T& held(nb::handle object) {
    const std::shared_ptr<T> value = nb::isinstance<Opaque>(object) ? nb::cast<Opaque&>(object).as<T>() : nullptr;
    if (value) return *value;
    PyErr_Format(PyExc_TypeError, "%.80R is not the kind of value that belongs here", object.ptr());
    throw nb::python_error();
}

template <typename T>
nb::object hold(T value) {
    return nb::cast(Opaque(std::make_shared<T>(std::move(value))));
}

/// For what outlives the result, or is not reached through it afterwards.
template <typename T>
nb::object lend(T& value) {
    return nb::cast(Opaque(std::shared_ptr<T>(std::shared_ptr<void>(), &value)));
}

}  // namespace dewdrop::python
