#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_map>

#include "sharing.hpp"
#include "types.hpp"

namespace dewdrop::python {

/// Bytes that are not UTF-8 are kept, as they are in a file's name.
nb::object make_str(std::string_view text);

/// Makes Python's values from the library's. No array is copied: each keeps alive the value that it is a part of, and
/// is read-only if renderers may share that.
class Writer {
public:
    template <typename T>
    nb::object write_result(T result) {
        const auto kept = std::make_shared<const T>(std::move(result));
        owner_ = kept;
        return write(*kept);
    }

    // For Described::visit.
    template <typename T>
    void field(const char* name, const T& value) {
        set(name, write(value));
    }

    template <typename T>
    void array(const char* name, const std::vector<T>& items) {
        set(name, items.empty() ? nb::none() : write_array(items));
    }

    template <typename T>
    void opaque(const char* name, const T& value) {
        set(name, hold(value));
    }

private:
    nb::object helper(const char* name) const { return sharing_.helpers().attr(name); }
    void set(const char* name, nb::handle value) const { nb::setattr(struct_, name, value); }
    nb::object view(const void* data, const char* dtype, const nb::tuple& shape) const;

    static nb::object write(bool value) { return nb::bool_(value); }
    static nb::object write(float value);
    static nb::object write(double value) { return nb::float_(value); }
    static nb::object write(const std::string& text) { return make_str(text); }
    nb::object write(const Bitmap& bitmap);
    nb::object write(const Image& image);

    template <Held T>
    nb::object write(const T& value) {
        return hold(value);
    }

    template <std::integral T>
    nb::object write(T value) {
        return nb::int_(value);
    }

    template <typename T>
    requires std::is_enum_v<T> nb::object write(T value) {
        for (const Enumerator& choice : Described<T>::kEnumerators) {
            if (choice.value == static_cast<int>(value)) return make_str(choice.name);
        }
        return nb::none();
    }

    template <glm::length_t Size, typename T>
    nb::object write(const glm::vec<Size, T>& vector) {
        nb::list numbers;
        for (int i = 0; i < Size; ++i) numbers.append(write(vector[i]));
        return nb::tuple(numbers);
    }

    template <typename T>
    nb::object write(const glm::qua<T>& rotation) {
        return write(glm::vec<4, T>(rotation.x, rotation.y, rotation.z, rotation.w));
    }

    template <glm::length_t Columns, glm::length_t Rows, typename T>
    nb::object write(const glm::mat<Columns, Rows, T>& matrix) {
        nb::list rows;
        for (int i = 0; i < Rows; ++i) rows.append(write(glm::transpose(matrix)[i]));
        return nb::tuple(rows);
    }

    template <typename Kind>
    nb::object write(const physics::Handle<Kind>& handle) {
        if (!handle) return nb::none();
        return helper("class_named")(Described<physics::Handle<Kind>>::kName)(handle.index, handle.generation);
    }

    template <typename T>
    nb::object write(const std::optional<T>& value) {
        return value ? write(*value) : nb::none();
    }

    template <typename T>
    nb::object write(const std::vector<T>& items) {
        nb::list list;
        for (const T& item : items) list.append(write(item));
        return list;
    }

    template <typename T>
    nb::object write(const Array<T>& items) {
        return write_array(items);
    }

    template <typename T>
    nb::object write_array(const std::vector<T>& items) {
        constexpr size_t kWidth = width_of<T>();
        return view(items.data(), dtype_of<T>(),
                    kWidth > 0 ? nb::make_tuple(items.size(), kWidth) : nb::make_tuple(items.size()));
    }

    template <typename Key, typename T>
    nb::object write(const std::map<Key, T>& items) {
        nb::dict dict;
        for (const auto& [key, item] : items) dict[write(key)] = write(item);
        return dict;
    }

    template <typename... T>
    nb::object write(const std::tuple<T...>& items) {
        return std::apply([this](const T&... item) { return nb::make_tuple(this->write(item)...); }, items);
    }

    template <typename T>
    nb::object write(const std::shared_ptr<const T>& pointer) {
        if (!pointer) return nb::none();
        if (const auto known = written_.find(pointer.get()); known != written_.end()) return known->second;
        std::shared_ptr<const void> outer = std::exchange(owner_, pointer);
        const bool was_shared = std::exchange(is_shared_, true);
        const nb::object object = write(*pointer);
        owner_ = std::move(outer);
        is_shared_ = was_shared;
        if (!object.is_none()) sharing_.remember(object, pointer);
        return written_[pointer.get()] = object;
    }

    template <Struct T>
    nb::object write(const T& value) {
        nb::object outer = std::exchange(struct_, helper("new_struct")(Described<T>::kName));
        Described<T>::visit(value, *this);
        return std::exchange(struct_, std::move(outer));
    }

    Sharing sharing_;
    std::unordered_map<const void*, nb::object> written_;
    nb::object struct_;  ///< Whose fields are being written.
    std::shared_ptr<const void> owner_;
    bool is_shared_ = false;
};

}  // namespace dewdrop::python
