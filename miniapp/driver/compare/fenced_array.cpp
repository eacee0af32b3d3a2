#include "miniapp/driver/compare/fenced_array.hpp"

#include <random>

namespace starsem::compare {
namespace {

constexpr std::size_t fence_bytes = 64 << 10;

/// Read as reals of any precision, a fence holds tiny numbers, which any sum changes. It also shows
/// a copy from another array's fence.
std::vector<std::byte> between_fences(const std::vector<std::byte>& contents, std::size_t seed) {
  std::vector<std::byte> all(contents.size() + 2 * fence_bytes);
  std::minstd_rand generator(seed + 1);
  for (std::size_t i = 0; i < fence_bytes; ++i)
    all[i] = all[all.size() - 1 - i] = static_cast<std::byte>(8 + generator() % 16);
  std::copy(contents.begin(), contents.end(), &all[fence_bytes]);
  return all;
}

}  // namespace

FencedArray::FencedArray(const std::vector<std::byte>& contents, std::size_t seed)
    : initial_(between_fences(contents, seed)), array_(initial_) {}

std::size_t FencedArray::size() const { return initial_.size() - 2 * fence_bytes; }

View<std::byte> FencedArray::initial() { return view_of(initial_).slice(fence_bytes, size()); }

View<std::byte> FencedArray::in(runtime::Task& task) {
  const View<std::byte> all = task.modify(array_);
  return {all.data == nullptr ? nullptr : all.data + fence_bytes, size()};
}

FencedArray::Outcome FencedArray::outcome() const {
  const std::vector<std::byte> all = array_.download();
  const auto differs = [&](std::size_t first, std::size_t count) {
    return std::memcmp(&all[first], &initial_[first], count) != 0;
  };
  return {.contents = {&all[fence_bytes], &all[fence_bytes + size()]},
          .is_changed = differs(fence_bytes, size()),
          .is_written_before = differs(0, fence_bytes),
          .is_written_past = differs(fence_bytes + size(), fence_bytes)};
}

}  // namespace starsem::compare
