// A problem as the arrays of starsem/operations/fd2d.hpp, scaled so that halves can hold it.
#pragma once

#include "miniapp/fd2d/problem.hpp"

namespace starsem::fd2d {

/// Numbers in halves, floats or doubles, of `size` bytes each.
struct Numbers {
  Numbers(std::size_t count, int number_size) : size(number_size), bytes(count * number_size) {}
  Numbers(std::vector<std::byte> contents, int number_size)
      : size(number_size), bytes(std::move(contents)) {}

  void set(std::size_t i, double value);
  double operator[](std::size_t i) const;

  int size;
  std::vector<std::byte> bytes;
};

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
  /// All ranks call it, with their own strips. It chooses the time step and the scaling.
  Grid(const runtime::Engine& engine, const Problem& problem, const std::vector<Strip>& strips,
       int number_size);

  const workloads::TimeAxis& axis() const { return axis_; }
  /// Stored numbers over true ones.
  double scale(Field field) const { return field == stress ? scale_ : scale_ / stiffening_; }

  std::array<Tap, 4> taps(const Both<double>& position, const Component& component) const;
  std::int64_t place(const Strip& strip, const Component& component, int i, int k) const;

  Numbers initial(const Strip& strip, Field field) const;
  /// By field.
  std::array<Numbers, 2> materials(const Strip& strip) const;
  Numbers damping(int axis, int first, int count) const;
  Injection injection(const Strip& strip, Field field) const;

 private:
  using Visit = std::function<void(const Component&, int i, int k, double value)>;

  /// Both visit true values. The first asks for a Visit on each of several threads.
  void visit_initial(const Strip& strip, const std::function<Visit()>& visitor) const;
  void visit_sources(const std::function<void(const Component&, const Tap&, double factor,
                                              const std::vector<double>& series)>& visit) const;

  const Problem& problem_;
  int number_size_;
  workloads::TimeAxis axis_;
  double fastest_ = 0;
  double stiffening_ = 1;  ///< 2^e_v, which brings the largest (λ + 2μ) Δt/h near 1
  double scale_ = 1;       ///< 2^e_s, which does that to the largest term of a source
};

}  // namespace starsem::fd2d
