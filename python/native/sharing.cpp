#include "sharing.hpp"

#include <bit>
#include <functional>

#include "bytes.hpp"

namespace dewdrop::python {
namespace {

/// SplitMix64's finaliser, so that every bit of the result depends on every bit of both.
uint64_t mix(uint64_t hash, uint64_t value) {
    uint64_t bits = (hash + 0x9e3779b97f4a7c15) ^ value;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

}  // namespace

uint64_t Sharing::fingerprint_items(nb::handle iterable) {
    constexpr int kMaxDepth = 64;
    if (++depth_ > kMaxDepth) throw nb::value_error("a value holds itself, or is nested over 64 deep");
    uint64_t hash = 0;
    for (const nb::handle item : iterable) hash = mix(hash, fingerprint(item));
    --depth_;
    return hash;
}

uint64_t Sharing::fingerprint(nb::handle object) {
    PyObject* pointer = object.ptr();
    if (object.is_none()) return 1;
    if (PyFloat_Check(pointer)) return mix(2, std::bit_cast<uint64_t>(PyFloat_AsDouble(pointer)));
    if (PyLong_Check(pointer)) return mix(3, PyLong_AsUnsignedLongLongMask(pointer));
    if (PyUnicode_Check(pointer)) return mix(4, nb::hash(object));
    if (PyBytes_Check(pointer) || PyMemoryView_Check(pointer))
        return std::hash<std::string_view>()(Bytes(object).view());
    if (PyTuple_Check(pointer) || PyList_Check(pointer)) return fingerprint_items(object);

    if (const auto known = fingerprints_.find(pointer); known != fingerprints_.end()) return known->second.second;
    const uint64_t hash = fingerprint_items(helpers_.attr("contents")(object));
    fingerprints_.emplace(pointer, std::pair(nb::borrow(object), hash));
    return hash;
}

}  // namespace dewdrop::python
