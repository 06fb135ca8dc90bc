// The module dewdrop._native. The package's Python files give it names, types, documentation and locks.

#include <cstdio>
#include <cstdlib>

#include "binder.hpp"

namespace dewdrop::python {
namespace {

/// A GPU driver's exit handlers wait for its threads, which a forked process lacks. The last to be added runs first.
void skip_exit_handlers() {
    on_exit(
        [](int status, void* /*unused*/) {
            std::ignore = std::fflush(nullptr);
            _exit(status);
        },
        nullptr);
}

}  // namespace

void Binder::add_untyped(const char* name, size_t count, nb::object (*call)(const void*, PyObject*),
                         std::string_view function) {
    module_.def(name, [count, call, bytes = std::string(function)](const nb::args& arguments) {
        if (arguments.size() != count) throw nb::type_error("the wrong number of arguments");
        try {
            return call(bytes.data(), arguments.ptr());
        } catch (const Error& error) {
            PyErr_SetObject(nb::module_::import_("dewdrop._errors").attr("Error").ptr(), make_str(error.what()).ptr());
            throw nb::python_error();
        }
    });
}

}  // namespace dewdrop::python

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param): nanobind declares it.
    using namespace dewdrop::python;
    // A program may hold what it likes until it ends.
    nb::set_leak_warnings(false);
    module.attr("VERSION") = DEWDROP_VERSION;
    nb::class_<Opaque>(module, "Opaque", "Something of the engine's that can only be passed back to it.",
                       nb::is_weak_referenceable())
        .def("__deepcopy__", [](nb::handle self, nb::handle /*memo*/) { return nb::borrow(self); });
    module.def("skip_exit_handlers", skip_exit_handlers);

    Binder bind(module);
    bind("make_warnings", [] { return std::make_shared<std::vector<std::string>>(); });
    bind("take_warnings", [](const Warnings& messages) { return std::exchange(*messages, {}); });
    bind_batch(bind);
    bind_content(bind);
    bind_dlpack(module);
    bind_drawing(bind);
    bind_physics(bind);
    bind_rays(bind);
    bind_simulation(bind);
}
