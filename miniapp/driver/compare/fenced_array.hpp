#pragma once

#include <algorithm>
#include <cstring>
#include <random>

#include "miniapp/runtime/graph/task.hpp"

namespace starsem::compare {

/// An array of a trial between two fences, which show whether a variant wrote outside it.
class FencedArray {
 public:
  /// Arrays with different seeds have different fences.
  FencedArray(const std::vector<std::byte>& contents, std::size_t seed)
      : initial_(between_fences(contents, seed)), array_(initial_) {}

  std::size_t size() const { return initial_.size() - 2 * fence_bytes; }
  /// The contents that it starts with, in host memory.
  View<std::byte> initial() { return view_of(initial_).slice(fence_bytes, size()); }
  View<std::byte> in(runtime::Task& task) {
    const View<std::byte> all = task.modify(array_);
    return {all.data == nullptr ? nullptr : all.data + fence_bytes, size()};
  }

  /// Puts those contents and the fences back.
  void reset() { array_.upload(initial_); }

  /// What the tasks have made of the contents. If they wrote where they must not, it says so in
  /// `trespass`.
  std::vector<std::byte> inspect(const std::string& name, bool is_input,
                                 std::string& trespass) const {
    const std::vector<std::byte> all = array_.download();
    const auto differs = [&](std::size_t first, std::size_t count) {
      return std::memcmp(&all[first], &initial_[first], count) != 0;
    };
    if (is_input && differs(fence_bytes, size())) trespass = "changes " + name;
    if (differs(0, fence_bytes)) trespass = "writes before the start of " + name;
    if (differs(fence_bytes + size(), fence_bytes)) trespass = "writes past the end of " + name;
    return {&all[fence_bytes], &all[fence_bytes + size()]};
  }

 private:
  static constexpr std::size_t fence_bytes = 64 << 10;

  /// Read as reals of any precision, a fence holds tiny numbers, which any sum changes. It also
  /// shows a copy from another array's fence.
  static std::vector<std::byte> between_fences(const std::vector<std::byte>& contents,
                                               std::size_t seed) {
    static const std::vector<std::byte> pattern = [] {
      std::vector<std::byte> bytes(3 * fence_bytes);
      std::ranges::generate(bytes, [generator = std::minstd_rand()]() mutable {
        return static_cast<std::byte>(8 + generator() % 16);
      });
      return bytes;
    }();
    const std::byte* fences = &pattern[seed % fence_bytes];
    std::vector<std::byte> all(contents.size() + 2 * fence_bytes);
    std::copy_n(fences, fence_bytes, all.data());
    std::ranges::copy(contents, &all[fence_bytes]);
    std::copy_n(fences + fence_bytes, fence_bytes, &all[fence_bytes + contents.size()]);
    return all;
  }

  std::vector<std::byte> initial_;  ///< with the fences
  runtime::Array<std::byte> array_;
};

}  // namespace starsem::compare
