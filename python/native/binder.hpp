#pragma once

#include <cstring>
#include <functional>
#include <utility>

#include "reader.hpp"
#include "writer.hpp"

namespace dewdrop::python {

/// A parameter of a bound function, converted.
template <typename T>
class Argument {
public:
    Argument(Reader& reader, nb::handle object) { reader.read_argument(object, value_); }
    T& get() { return value_; }

private:
    T value_{};
};

template <Held T>
class Argument<T> {
public:
    Argument(Reader& /*reader*/, nb::handle object) : value_(&held<T>(object)) {}
    T& get() { return *value_; }

private:
    T* value_;
};

/// A model, a mesh or a terrain is converted only if it is new or has changed.
template <AnyOf<Model, Mesh, Terrain> T>
class Argument<T> {
public:
    Argument(Reader& reader, nb::handle object) {
        reader.read_argument(object, value_);
        if (!value_) throw nb::type_error((std::string("expected a ") + Described<T>::kName + ", not None").c_str());
    }
    const T& get() { return *value_; }

private:
    std::shared_ptr<const T> value_;
};

template <>
class Argument<std::string_view> : public Argument<std::string> {
    using Argument<std::string>::Argument;
};

template <typename T>
class Argument<std::span<const T>> : public Argument<std::conditional_t<Struct<T>, std::vector<T>, Array<T>>> {
    using Argument<std::conditional_t<Struct<T>, std::vector<T>, Array<T>>>::Argument;
};

template <typename T>
nb::object to_python(T result) {
    if constexpr (Held<T>)
        return hold(std::move(result));
    else if constexpr (AnyOf<T, Model, Mesh, Terrain>)
        return to_python(std::make_shared<const T>(std::move(result)));
    else
        return Writer().write_result(std::move(result));
}

/// Adds functions to the module. Each converts its arguments, runs without the GIL, and converts its result.
/// A method becomes a function whose first argument is the Opaque that holds the object.
class Binder {
public:
    explicit Binder(nb::module_ module) : module_(std::move(module)) {}

    nb::module_& module() { return module_; }

    template <typename Result, typename... Parameters>
    void operator()(const char* name, Result (*function)(Parameters...)) {
        add<Result, Parameters...>(name, function);
    }

    template <typename Result, typename Class, typename... Parameters>
    void operator()(const char* name, Result (Class::*method)(Parameters...)) {
        add<Result, Class, Parameters...>(name, method);
    }

    template <typename Result, typename Class, typename... Parameters>
    void operator()(const char* name, Result (Class::*method)(Parameters...) const) {
        add<Result, Class, Parameters...>(name, method);
    }

    template <typename Lambda>
    void operator()(const char* name, Lambda lambda) {
        (*this)(name, +lambda);
    }

private:
    /// Gives a function its arguments in Python's form.
    template <typename Function, typename Result, typename Indices, typename... Parameters>
    struct Adapter;

    template <typename Function, typename Result, size_t... Index, typename... Parameters>
    struct Adapter<Function, Result, std::index_sequence<Index...>, Parameters...> {
        static nb::object call(const void* bytes, [[maybe_unused]] PyObject* objects) {
            Function function;
            std::memcpy(&function, bytes, sizeof function);
            Reader reader;
            return run(function, Argument<Parameters>(reader, PyTuple_GetItem(objects, Index)).get()...);
        }

        template <typename... Values>
        static nb::object run(Function function, Values&... values) {
            const auto without_gil = [&]() -> Result {
                const nb::gil_scoped_release released;
                return std::invoke(function, values...);
            };
            if constexpr (std::is_void_v<Result>) {
                without_gil();
                return nb::none();
            } else {
                return to_python(without_gil());
            }
        }
    };

    template <typename Result, typename... Parameters, typename Function>
    void add(const char* name, Function function) {
        using Call =
            Adapter<Function, Result, std::index_sequence_for<Parameters...>, std::remove_cvref_t<Parameters>...>;
        add_untyped(name, sizeof...(Parameters), Call::call,
                    {reinterpret_cast<const char*>(&function), sizeof function});
    }

    /// `function` holds the bytes of a pointer to a function or a method.
    void add_untyped(const char* name, size_t count, nb::object (*call)(const void*, PyObject*),
                     std::string_view function);

    nb::module_ module_;
};

void bind_batch(Binder& bind);
void bind_content(Binder& bind);
void bind_dlpack(nb::module_& module);
void bind_drawing(Binder& bind);
void bind_physics(Binder& bind);
void bind_rays(Binder& bind);
void bind_simulation(Binder& bind);

}  // namespace dewdrop::python
