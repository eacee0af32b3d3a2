// What the CPU force prepares: a record for each batch of elements, with all that it reads of them.
#pragma once

#include <functional>

#include "codelets/cpu/lookahead.hpp"
#include "codelets/cpu/node_rows.hpp"
#include "starsem/variant.hpp"

namespace starsem::codelets {

/// A batch has the most general one of its elements'.
enum class Mapping : std::uint8_t { affine, trilinear, curved };

/// The start of a record. The parts follow it, and those of numbers are in packs.
struct alignas(cache_line) Batch {
  /// In bytes from the start of the record.
  struct Part {
    std::uint32_t offset, size;
  };

  int degree, count;
  Mapping mapping;
  bool is_uniform;  ///< each element has one material throughout
  Part starts, strays;
  /// A node in each cache line of the next batch's impulses, in a multiple of `nodes_at_once`.
  Part next_nodes;
  /// A Metric if it is affine, or else a Hexahedron, or a Metric for each point. With a law in
  /// planes, only the first.
  Part shape;
  Part material;  ///< for each point, or only one if it is uniform

  static constexpr int nodes_at_once = 4;

  template <class T>
  View<const T> view(Part part) const {
    return View<const std::byte>{reinterpret_cast<const std::byte*>(this) + part.offset, part.size}
        .as<const T>();
  }
  NodeRows rows() const { return {degree, count, view<LocalId>(starts).data, view<Stray>(strays)}; }
};

/// What the records need to know of a law.
template <class Real>
struct BatchContent {
  int nodes_per_cache_line;
  std::function<bool(std::size_t element)> is_uniform;
  int material_reals = 0;  ///< 0 for a law in planes
  /// Gives those of an element's first few points.
  std::function<void(std::size_t element, int points, Real* reals)> material{};
  Mapping least_mapping = Mapping::affine;
};

/// The notes are where each record starts in the data, and then twice where the last one ends.
template <class Real>
Prepared prepare_batches(const Elements<Real>& elements, const BatchContent<Real>& content);

}  // namespace starsem::codelets
