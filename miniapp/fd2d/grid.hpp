// A problem as the arrays of starsem/operations/fd2d.hpp, scaled so that halves can hold it.
#pragma once

#include "miniapp/fd2d/problem.hpp"

namespace starsem::fd2d {

/// The columns of one block.
struct Strip {
  int first, count;

  bool holds(int i) const { return first <= i && i < first + count; }
};

/// A grid point around a source or a receiver, with its weight in the bilinear interpolation.
struct Tap {
  int i, k;
  double weight;
};

/// What the sources add to one field of one strip.
struct Injection {
  std::vector<std::int64_t> places;
  std::vector<double> terms;  ///< step by step, for each place
};

class Grid {
 public:
  /// Sets a number of one of a strip's fields. Several threads call it at once.
  using Store = std::function<void(Field, std::size_t place, double value)>;

  /// All ranks call it, with their own strips. It chooses the time step and the scaling.
  Grid(const workloads::Blocks& blocks, const Problem& problem, const std::vector<Strip>& strips);

  const TimeAxis& axis() const { return axis_; }
  /// Stored numbers over true ones.
  double scale(Field field) const { return field == stress ? scale_ : scale_ / stiffening_; }

  std::array<Tap, 4> taps(const Both<double>& position, const Component& component) const;
  std::int64_t place(const Strip& strip, const Component& component, int i, int k) const;

  void initial(const Strip& strip, const Store& store) const;
  void materials(const Strip& strip, const Store& store) const;
  std::vector<double> damping(int axis, int first, int count) const;
  Injection injection(const Strip& strip, Field field) const;

 private:
  using Visit = std::function<void(const Component&, int i, int k, double value)>;

  /// Both visit true values. The first asks for a Visit on each of several threads.
  void visit_initial(const Strip& strip, const std::function<Visit()>& visitor) const;
  void visit_sources(const std::function<void(const Component&, const Tap&, double factor,
                                              const std::vector<double>& series)>& visit) const;

  const Problem& problem_;
  TimeAxis axis_;
  double fastest_ = 0;
  double stiffening_ = 1;  ///< 2^e_v, which brings the largest (λ + 2μ) Δt/h near 1
  double scale_ = 1;       ///< 2^e_s, which does that to the largest term of a source
};

}  // namespace starsem::fd2d
