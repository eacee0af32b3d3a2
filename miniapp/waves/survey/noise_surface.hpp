#pragma once

#include "miniapp/waves/domain/body.hpp"

namespace starsem::waves {

/// What a field does with the record of a NoiseSurface, at its step n of N + 1.
enum class NoiseRole : std::uint8_t {
  records,     ///< frame n takes ν·u
  correlates,  ///< the same, after the products have gained that times the old frame
  replays,     ///< the surface is loaded by σ ν times frame N − n
};

/// The nodes at which a problem's noise acts, and a record of their motion at every step.
template <class Real>
class NoiseSurface {
 public:
  /// Throws InputError on all ranks if the surface is not all of solid, or the record is too large.
  NoiseSurface(const Body<Real>& body, const TimeAxis& axis);

  /// The loads are so many times too large, which keeps the field within the range of FP32.
  double scale() const { return scale_; }

  /// Within a task, before the block's halo leaves.
  void take_part(Task& task, std::size_t b, std::int64_t step, NoiseRole role,
                 View<const Real> displacement, View<Real> impulse);

  /// `weight` times the products, for each of a block's solid nodes.
  std::vector<double> products(std::size_t b, double weight) const;

 private:
  struct Block {
    Array<codelets::NoiseNode<Real>> nodes;
    Array<Real> frames, products;
  };

  const Body<Real>& body_;
  TimeAxis axis_;
  Chosen<codelets::RecordNoise<Real>> record_{body_.domain()};
  Chosen<codelets::AddNoise<Real>> add_{body_.domain()};
  std::vector<Block> blocks_;
  double scale_ = 1;
  runtime::WaitForTasks wait_;
};

template <class Real>
struct NoisePart {
  NoiseSurface<Real>* surface = nullptr;
  NoiseRole role{};
};

}  // namespace starsem::waves
