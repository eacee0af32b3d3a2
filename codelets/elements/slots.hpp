// The plan by which a GPU goes through a run of elements. A block of threads takes one *batch* of
// *slots*, each of which holds an element.
#pragma once

#include <functional>

#include "starsem/fields.hpp"
#include "starsem/variant.hpp"

namespace starsem::codelets {

struct alignas(16) Slot {
  LocalId element;
  /// Its nodes are those of element `model`, plus `shift`. In a structured mesh there are few
  /// models, whose numbers stay in a cache.
  LocalId model, shift;
  /// Neighbours in a batch meet if the first's face ξ = 1 is the second's ξ = −1, point by point.
  bool meets_previous, meets_next;
  bool is_real;  ///< if not, it only fills its batch, and must write nothing
  std::uint8_t traits;

  enum Trait : std::uint8_t { uniform = 1, affine = 2 };
  /// It has one material at all its points.
  STARSEM_INLINE bool is_uniform() const { return (traits & uniform) != 0; }
  /// It is a parallelepiped, and so are the others of its batch.
  STARSEM_INLINE bool is_affine() const { return (traits & affine) != 0; }
};

/// The batches of one *colour* have no node in common. Nor have the elements of one batch, but on
/// the faces where they meet. Elements `as_listed` count as one colour, whatever they share.
enum class SlotOrder : std::uint8_t { as_listed, coloured };

struct SlotNotes {
  View<const std::int64_t> all;

  /// Coloured slots tell whether some element has a node twice, as across a periodic axis.
  bool meets_itself() const { return all[0] != 0; }
  bool is_mostly_uniform() const { return all[1] != 0; }
  View<const std::int64_t> batches_of_colours() const { return all.last(all.size - 2); }
};

/// The data are the slots, colour by colour. Several threads call `traits_of` at once.
Prepared fill_slots(View<const LocalId> node_of_point, int degree, int per_batch, SlotOrder order,
                    const std::function<int(std::size_t)>& traits_of);

}  // namespace starsem::codelets
