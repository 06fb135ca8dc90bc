#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <span>

#include <sys/mman.h>

namespace dewdrop::trace {

/// An array of plain data that starts undefined. A large one asks for huge pages: rays read all over a tree, and would
/// otherwise miss the TLB at most nodes.
template <typename T>
class PageArray {
public:
    PageArray() = default;
    explicit PageArray(size_t size) : size_(size) {
        constexpr size_t kHugePage = size_t{2} << 20;
        constexpr size_t kCacheLine = 64;
        const size_t unit = bytes() >= kHugePage / 2 ? kHugePage : kCacheLine;
        const size_t padded = (bytes() + unit - 1) / unit * unit;
        const std::align_val_t alignment{unit};
        items_ = {static_cast<T*>(::operator new(padded, alignment)), Release{alignment}};
        if (unit == kHugePage) madvise(items_.get(), padded, MADV_HUGEPAGE);
    }

    T* data() const { return items_.get(); }
    T& operator[](size_t index) const { return data()[index]; }
    std::span<T> span() const { return {data(), size_}; }
    size_t size() const { return size_; }
    size_t bytes() const { return size_ * sizeof(T); }

private:
    struct Release {
        std::align_val_t alignment;
        void operator()(T* items) const { ::operator delete(items, alignment); }
    };

    std::unique_ptr<T, Release> items_;
    size_t size_ = 0;
};

}  // namespace dewdrop::trace
