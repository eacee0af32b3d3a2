// Asks the cache for what the next batch reads, a little at a time, while this one is computed.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "starsem/view.hpp"

namespace starsem::codelets {

inline constexpr int cache_line = 64;

/// Into the second-level cache, since the first is full of the batch at hand.
STARSEM_INLINE void prefetch(const void* address) { __builtin_prefetch(address, 0, 2); }

/// For a loop that prefetches once in each iteration.
struct Stream {
  const std::byte* at;
  std::size_t step;
};

/// A queue of stretches of memory.
class Lookahead {
 public:
  void clear() { next_ = end_ = bytes_ = 0; }

  template <class T>
  void add(View<T> stretch) {
    if (stretch.empty() || end_ == stretches_.size()) return;
    stretches_[end_] = stretch.template as<const std::byte>();
    bytes_ += stretches_[end_++].size;
  }

  std::size_t bytes() const { return bytes_; }

  /// Leaves some of it to a loop, with at most `step` bytes for each iteration.
  Stream take(std::size_t iterations, std::size_t step) {
    const View<const std::byte> part = pop(iterations * step);
    if (part.size == iterations * step) return {part.data, step};
    return {part.data, part.empty() ? 0 : part.size / iterations};
  }

  void fetch(std::size_t bytes) {
    while (bytes > 0 && next_ < end_) {
      const View<const std::byte> part = pop(bytes);
      for (std::size_t i = 0; i < part.size; i += cache_line) prefetch(part.data + i);
      bytes -= part.size;
    }
  }

 private:
  View<const std::byte> pop(std::size_t most) {
    if (next_ == end_) return {reinterpret_cast<const std::byte*>(this), 0};
    View<const std::byte>& stretch = stretches_[next_];
    const View<const std::byte> part = stretch.slice(0, std::min(most, stretch.size));
    stretch = stretch.last(stretch.size - part.size);
    if (stretch.empty()) ++next_;
    return part;
  }

  std::array<View<const std::byte>, 24> stretches_;
  std::size_t next_ = 0, end_ = 0, bytes_ = 0;
};

}  // namespace starsem::codelets
