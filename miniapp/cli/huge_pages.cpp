// The program's allocator, which asks Linux for huge pages behind large arrays. They spare the
// set-up most of its page faults, and the CPU variants most of their TLB misses.
#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <new>

void* operator new(std::size_t bytes, std::align_val_t alignment) {
  constexpr std::size_t page = 4 << 10;
  constexpr std::size_t huge_page = 2 << 20;
  const bool is_large = bytes >= 2 * huge_page;
  const std::size_t least = is_large ? page : alignof(std::max_align_t);
  void* memory = nullptr;
  if (posix_memalign(&memory, std::max(least, static_cast<std::size_t>(alignment)), bytes) != 0) {
    throw std::bad_alloc();
  }
  if (is_large) madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

void* operator new(std::size_t bytes) { return operator new(bytes, std::align_val_t{1}); }

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
