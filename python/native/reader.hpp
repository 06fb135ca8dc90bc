#pragma once

#include <filesystem>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "bytes.hpp"
#include "sharing.hpp"
#include "types.hpp"

namespace dewdrop::python {

/// Makes the library's values from Python's. An error names the place, such as Scene.objects[2].position.
class Reader {
public:
    template <typename T>
    void read_argument(nb::handle object, T& value) try {
        place_.clear();
        if constexpr (Struct<T>) place_ = Described<T>::kName;
        read(object, value);
    } catch (const nb::python_error& error) {
        sharing_.helpers().attr("raise_at")(error.value(), place_.c_str());
        throw;
    }

    // For Described::visit.
    template <typename T>
    void field(const char* name, T& value) {
        const size_t mark = place_.size();
        read(enter(name), value);
        place_.resize(mark);
    }

    template <typename T>
    void array(const char* name, std::vector<T>& items) {
        const size_t mark = place_.size();
        read_array(enter(name), items);
        place_.resize(mark);
    }

    template <typename T>
    void opaque(const char* name, T& value) {
        const size_t mark = place_.size();
        if (const nb::object object = enter(name); !object.is_none()) value = held<T>(unwrap(object));
        place_.resize(mark);
    }

private:
    nb::object helper(const char* name) const { return sharing_.helpers().attr(name); }
    nb::object enter(const char* name);
    nb::object unwrap(nb::handle object) const { return helper("unwrap")(object); }

    static double read_number(nb::handle object);
    uint64_t read_integer(nb::handle object, int64_t lowest, uint64_t highest) const;
    int read_enumerator(nb::handle object, std::span<const Enumerator> choices) const;
    /// A tuple of `count` numbers.
    nb::object as_numbers(nb::handle object, size_t count, const char* converter) const;

    static void read(nb::handle object, nb::handle& value) { value = object; }
    void read(nb::handle object, bool& value) { value = read_integer(object, 0, 1) != 0; }
    static void read(nb::handle object, std::string& text);
    static void read(nb::handle object, std::filesystem::path& path);
    static void read(nb::handle object, WarningHandler& handler);
    void read(nb::handle object, Bitmap& bitmap);
    void read(nb::handle object, Image& image);
    void read(nb::handle object, ArrayView& array);
    void read(nb::handle object, std::vector<Transform>& transforms);
    void read(nb::handle object, std::shared_ptr<const Snapshot>& pointer);
    void read(nb::handle object, std::map<std::string, glm::vec4>& parameters);

    template <std::floating_point T>
    void read(nb::handle object, T& value) {
        value = static_cast<T>(read_number(object));
    }

    template <std::integral T>
    void read(nb::handle object, T& value) {
        value = static_cast<T>(read_integer(object, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
    }

    template <typename T>
    requires std::is_enum_v<T>
    void read(nb::handle object, T& value) {
        value = static_cast<T>(read_enumerator(object, Described<T>::kEnumerators));
    }

    template <glm::length_t Size, typename T>
    void read(nb::handle object, glm::vec<Size, T>& vector) {
        const nb::object numbers = as_numbers(object, Size, "as_vector");
        for (int i = 0; i < Size; ++i) read(PyTuple_GetItem(numbers.ptr(), i), vector[i]);
    }

    template <typename T>
    void read(nb::handle object, glm::qua<T>& rotation) {
        glm::vec<4, T> xyzw;
        read(as_numbers(object, 4, "as_rotation"), xyzw);
        rotation = {xyzw.w, xyzw.x, xyzw.y, xyzw.z};
    }

    template <glm::length_t Columns, glm::length_t Rows, typename T>
    void read(nb::handle object, glm::mat<Columns, Rows, T>& matrix) {
        const nb::object columns = helper("as_columns")(object, Rows, Columns);
        for (int i = 0; i < Columns; ++i) read(PyList_GetItem(columns.ptr(), i), matrix[i]);
    }

    template <typename Kind>
    void read(nb::handle object, physics::Handle<Kind>& handle) {
        glm::uvec2 numbers;
        read(helper("as_handle")(object, Described<physics::Handle<Kind>>::kName), numbers);
        handle = {numbers.x, numbers.y};
    }

    template <Held T>
    void read(nb::handle object, std::optional<T>& value) {
        if (!object.is_none()) value = held<T>(object);
    }

    template <typename T>
    void read(nb::handle object, std::optional<T>& value) {
        if (object.is_none()) return value.reset();
        read(object, value.emplace());
    }

    template <typename T>
    void read(nb::handle object, std::vector<T>& items) {
        read_list(object, items);
    }

    template <typename T>
    void read_list(nb::handle object, std::vector<T>& items) {
        const nb::object tuple = helper("as_items")(object);
        const size_t mark = place_.size();
        items.assign(nb::len(tuple), T());
        for (size_t i = 0; i < items.size(); ++i) {
            place_.append("[").append(std::to_string(i)).append("]");
            read(PyTuple_GetItem(tuple.ptr(), static_cast<Py_ssize_t>(i)), items[i]);
            place_.resize(mark);
        }
    }

    template <typename T>
    void read(nb::handle object, Array<T>& items) {
        read_array(object, items);
    }

    template <typename T>
    void read_array(nb::handle object, std::vector<T>& items) {
        if (!object.is_none()) Bytes(helper("as_array")(object, dtype_of<T>(), width_of<T>())).copy_to(items);
    }

    template <typename Key, typename T>
    void read(nb::handle object, std::map<Key, T>& items) {
        const size_t mark = place_.size();
        for (const nb::handle pair : helper("as_pairs")(object)) {
            Key key{};
            place_.append("[").append(nb::repr(pair[0]).c_str()).append("]");
            read(pair[0], key);
            read(pair[1], items[key]);
            place_.resize(mark);
        }
    }

    template <typename T>
    void read(nb::handle object, std::shared_ptr<const T>& pointer) {
        pointer = object.is_none() ? nullptr : sharing_.recall<T>(object);
        if (pointer || object.is_none()) return;
        const auto value = std::make_shared<T>();
        read(object, *value);
        sharing_.remember(object, pointer = value);
    }

    template <Struct T>
    void read(nb::handle object, T& value) {
        nb::object outer = std::exchange(struct_, helper("as_struct")(object, Described<T>::kName));
        Described<T>::visit(value, *this);
        struct_ = std::move(outer);
    }

    Sharing sharing_;
    nb::object struct_;  ///< Whose fields are being read.
    std::string place_;
};

}  // namespace dewdrop::python
