// A strand is the tasks of one of several problems that run side by side on the same constants,
// such as shots. A GPU gives each a stream, and each has its own scratch for the variants.
#pragma once

#include "miniapp/runtime/fields/array.hpp"

namespace starsem::runtime {

/// So many strands go through a window's steps together. They fill a GPU, while much of their state
/// stays in its cache.
inline constexpr int strands_per_turn = 4;

/// Holds the strands' scratch. There is one at a time.
class Strands {
 public:
  Strands() = default;
  ~Strands();
  Strands(const Strands&) = delete;
  Strands& operator=(const Strands&) = delete;

  /// While it lasts, this thread's tasks belong to a strand. All others belong to strand 0.
  class Scope {
   public:
    explicit Scope(int strand);
    ~Scope();
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
  };

  static int current();
  /// The current strand's counterpart of an array whose contents no task relies on.
  static const Array<std::byte>& own(const Array<std::byte>& scratch);
  static void own(const Array<std::byte>&& scratch) = delete;
};

}  // namespace starsem::runtime
