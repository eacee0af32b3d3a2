#pragma once

#include "miniapp/transport/space.hpp"

namespace starsem::transport {

/// The sources, the velocity and the Dirichlet values that a problem prescribes. The host evaluates
/// them, and again in each step if they depend on time, so checkpoints need not hold them.
template <class Real>
class Conditions {
 public:
  using Field = typename Space<Real>::Field;
  using Fields = typename Space<Real>::Fields;

  explicit Conditions(const Space<Real>& space) : space_(space), problem_(space.problem) {
    for (int c = 0; c < problem_.components(); ++c)
      sources.push_back(space.declare("source", Role::state, problem_.source[c].at ? 1 : 0));
    for (int a = 0; a < 3 && !problem_.is_flow; ++a)
      velocity.push_back(space.declare("velocity", Role::state));
    given = space.declare("given", Role::state, problem_.is_flow ? 0 : 1);
  }

  /// The sources and the velocity.
  void load_explicit(double time) {
    const auto load = [&](Field& field, const workloads::Formula& formula) {
      if (formula.at && !(has_explicit_ && formula.is_steady)) space_.upload(field, formula, time);
    };
    for (std::size_t c = 0; c < sources.size(); ++c) load(sources[c], problem_.source[c]);
    for (std::size_t a = 0; a < velocity.size(); ++a) load(velocity[a], problem_.velocity[a]);
    has_explicit_ = true;
  }

  void load_given(double time) {
    const auto is_due = [&](const auto& face) {
      return face.at && !(has_given_ && face.is_steady);
    };
    if (std::ranges::none_of(problem_.dirichlet, is_due)) return;
    space_.upload(given, [&](const Piece& piece) { return piece.given_values(problem_, time); });
    has_given_ = true;
  }

  /// The largest Σ |c_i|/Δx_i, with the least distances between points. In a flow, c is `unknown`.
  double courant_rate(const Fields& unknown) {
    const bool is_steady = std::ranges::all_of(problem_.velocity, &workloads::Formula::is_steady);
    if (rate_ && is_steady && !problem_.is_flow) return *rate_;
    const Basis<double> basis = mesh::gll_basis(problem_.degree);
    mesh::Point inverse{};
    for (int a = 0; a < 3; ++a) {
      inverse[a] = 2 * static_cast<double>(problem_.box.elements[a]) / problem_.box.size[a] /
                   (basis.point[1] - basis.point[0]);
    }
    const Fields& c = problem_.is_flow ? unknown : velocity;
    space_.blocks.submit("transport_courant", [this, inverse, &c](Task& task, std::size_t b) {
      task.run(courant_, {space_.read_vector(task, b, c), inverse, task.write(rates_[b])});
    });
    double rate = 0;
    for (const auto* array : rates_.arrays) {
      for (const auto& largest : array->download()) rate = std::max(rate, largest.value);
    }
    return rate_.emplace(space_.blocks.engine.world().max(rate));
  }

  Fields sources;  ///< their arrays are empty where there is none
  Fields velocity;
  Field given;

 private:
  using Courant = codelets::transport::CourantRate<Real>;
  using Largest = codelets::transport::Largest;

  const Space<Real>& space_;
  const Problem& problem_;
  Codelet<Courant> courant_ = space_.blocks.template codelet<Courant>();
  PerBlock<Largest> rates_ = space_.template declare_by_chunk<Largest>("rates");
  std::optional<double> rate_;
  bool has_explicit_ = false, has_given_ = false;
};

}  // namespace starsem::transport
