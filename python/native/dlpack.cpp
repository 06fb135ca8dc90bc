// DLPack's capsules, laid out as version 1 of its specification has them.

#include <span>

#include "binder.hpp"

namespace dewdrop::python {
namespace {

constexpr int32_t kDlHost = 1;
constexpr int32_t kDlCuda = 2;

enum class DlCode : uint8_t { signed_integer, unsigned_integer, floating };

struct DlTensor {
    void* data = nullptr;
    int32_t device_type = kDlHost;
    int32_t device_id = 0;
    int32_t axes = 0;
    DlCode code = DlCode::floating;
    uint8_t bits = 0;
    uint16_t lanes = 1;
    const int64_t* shape = nullptr;
    const int64_t* strides = nullptr;  ///< In elements. Null is no gaps.
    uint64_t byte_offset = 0;
};

struct DlManaged {
    static constexpr const char* kName = "dltensor";

    DlTensor tensor;
    void* context = nullptr;
    void (*deleter)(DlManaged*) = nullptr;
};

struct DlVersioned {
    static constexpr const char* kName = "dltensor_versioned";

    uint32_t major = 1;
    uint32_t minor = 0;
    void* context = nullptr;
    void (*deleter)(DlVersioned*) = nullptr;
    uint64_t flags = 0;
    DlTensor tensor;
};

/// What a consumer holds, until it calls the deleter from any thread.
template <typename Managed>
struct Loan {
    Opaque owner;
    std::vector<int64_t> shape;
    std::vector<int64_t> strides;
    Managed managed;
};

DlTensor describe(const Tensor& tensor) {
    DlTensor described{.data = tensor.data(),
                       .device_type = tensor.cuda_device() ? kDlCuda : kDlHost,
                       .device_id = tensor.cuda_device().value_or(0),
                       .axes = static_cast<int32_t>(tensor.shape().size())};
    const ScalarType type = tensor.type();
    const bool is_floating = type == ScalarType::float32 || type == ScalarType::float64;
    const bool is_wide = type == ScalarType::int64 || type == ScalarType::float64;
    if (!is_floating) described.code = type == ScalarType::uint8 ? DlCode::unsigned_integer : DlCode::signed_integer;
    described.bits = type == ScalarType::uint8 ? 8 : is_wide ? 64 : 32;
    return described;
}

/// A consumer renames the capsule when it takes the tensor over.
template <typename Managed>
void free_if_unused(PyObject* capsule) {
    if (!PyCapsule_IsValid(capsule, Managed::kName)) return;
    auto* managed = static_cast<Managed*>(PyCapsule_GetPointer(capsule, Managed::kName));
    managed->deleter(managed);
}

template <typename Managed>
nb::object make_capsule(const Tensor& tensor) {
    auto loan = std::make_unique<Loan<Managed>>(Loan<Managed>{Opaque(std::make_shared<Tensor>(tensor))});
    loan->shape.assign(tensor.shape().begin(), tensor.shape().end());
    loan->strides.assign(loan->shape.size(), 1);
    for (size_t axis = loan->shape.size(); axis > 1; --axis)
        loan->strides[axis - 2] = loan->strides[axis - 1] * loan->shape[axis - 1];

    Managed& managed = loan->managed;
    managed.tensor = describe(tensor);
    managed.tensor.shape = loan->shape.data();
    managed.tensor.strides = loan->strides.data();
    managed.deleter = [](Managed* self) { delete static_cast<Loan<Managed>*>(self->context); };
    PyObject* capsule = PyCapsule_New(&managed, Managed::kName, free_if_unused<Managed>);
    if (!capsule) throw nb::python_error();
    managed.context = loan.release();
    return nb::steal(capsule);
}

/// The capsule is not taken over, so the memory lasts as long as it does.
nb::object read_capsule(nb::handle capsule) {
    const auto* managed = static_cast<const DlManaged*>(PyCapsule_GetPointer(capsule.ptr(), DlManaged::kName));
    if (!managed) throw nb::python_error();
    const DlTensor& tensor = managed->tensor;
    nb::list shape, strides;
    for (const int64_t extent : std::span(tensor.shape, tensor.axes)) shape.append(extent);
    for (const int64_t stride : std::span(tensor.strides, tensor.strides ? tensor.axes : 0)) strides.append(stride);
    return nb::make_tuple(reinterpret_cast<uintptr_t>(tensor.data) + tensor.byte_offset, tensor.device_id,
                          static_cast<int>(tensor.code), tensor.bits * tensor.lanes, shape, strides);
}

}  // namespace

void bind_dlpack(nb::module_& module) {
    module.def("read_capsule", read_capsule);
    module.def("make_capsule", [](nb::handle tensor, bool is_versioned) {
        return (is_versioned ? make_capsule<DlVersioned> : make_capsule<DlManaged>)(held<Tensor>(tensor));
    });
}

}  // namespace dewdrop::python
