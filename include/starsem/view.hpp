#pragma once

#include <cstddef>
#include <type_traits>

#include "starsem/portable.hpp"

namespace starsem {

/// A contiguous array in the memory of the device that runs the variant. It owns nothing.
template <class T>
struct View {
  T* data = nullptr;
  std::size_t size = 0;

  STARSEM_INLINE T& operator[](std::size_t i) const { return data[i]; }
  STARSEM_INLINE bool empty() const { return size == 0; }
  STARSEM_INLINE T* begin() const { return data; }
  STARSEM_INLINE T* end() const { return data + size; }

  STARSEM_INLINE View slice(std::size_t first, std::size_t count) const {
    return {data + first, count};
  }
  STARSEM_INLINE View last(std::size_t count) const { return slice(size - count, count); }

  /// The same memory as items of another type, such as vectors as their components.
  template <class U>
  STARSEM_INLINE View<U> as() const {
    return {reinterpret_cast<U*>(data), size * sizeof(T) / sizeof(U)};
  }

  template <class U, class = std::enable_if_t<std::is_same_v<U, const T>>>
  STARSEM_INLINE operator View<U>() const {
    return {data, size};
  }
};

/// A view of a container in host memory.
template <class Container>
auto view_of(Container& container) {
  return View<std::remove_pointer_t<decltype(container.data())>>{container.data(),
                                                                 container.size()};
}

}  // namespace starsem
