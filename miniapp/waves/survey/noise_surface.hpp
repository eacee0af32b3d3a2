#pragma once

#include "codelets/waves/points/noise.hpp"
#include "miniapp/waves/stepping/wavefield.hpp"
#include "miniapp/waves/survey/survey.hpp"

namespace starsem::waves {

/// What a field does with the record of a NoiseSurface, at its step n of N + 1.
enum class NoiseRole : std::uint8_t {
  records,     ///< frame n takes ν·u
  correlates,  ///< the same, after the products have gained that times the old frame
  replays,     ///< the surface is loaded by σ ν times frame N − n
};

/// Those of its faces in a block, but for a PML's, which is no part of the model.
void for_each_noise_point(const Domain& domain, const Noise& noise, std::size_t b, Matter matter,
                          const std::function<void(const FacePoint&)>& visit);

/// The nodes at which a shot's noise acts, and a record of their motion at every step.
template <class Real>
class NoiseSurface {
 public:
  /// Throws InputError on all ranks if the surface is not all of solid, or the record is too large.
  explicit NoiseSurface(const Experiment<Real>& experiment);

  /// The loads are so many times too large, which keeps the field within the range of FP32.
  double scale() const { return scale_; }
  void add_term(Wavefield<Real>& field, NoiseRole role) const;
  /// `weight` times the products, for each of a block's solid nodes.
  std::vector<double> products(std::size_t b, double weight) const;

  FieldSet fields;

 private:
  struct Block {
    Field<codelets::NoiseNode<Real>>& nodes;
    Field<Real>&frames, &products;
  };

  const Domain& domain_;
  std::int64_t steps_;
  std::vector<Block> blocks_;
  double scale_ = 1;
};

}  // namespace starsem::waves
