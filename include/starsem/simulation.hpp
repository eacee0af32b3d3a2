// Many shots and models on one mesh, all in memory. See docs/embedding.md.
#pragma once

#include <array>

#include "starsem/solver.hpp"

namespace starsem {
namespace driver {
class Session;
}

/// What makes waves, and what records them, in the mesh's coordinates and in SI units.
struct Shot {
  struct Source {
    Vec3<double> position{}, force{};
    Sym3<double> moment{};
    std::vector<double>
        amplitudes{};  ///< one for each step; they multiply the force and the moment
  };
  struct Receiver {
    std::string name;
    Vec3<double> position;
    /// The unit vectors of its three components.
    std::array<Vec3<double>, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  };

  std::vector<Source> sources;
  std::vector<Receiver> receivers;
};

/// The points of this rank's elements. Models and kernels have a value for each, in this order.
struct Points {
  std::vector<Vec3<double>> positions;
  std::vector<double> volumes;       ///< that they stand for in an integral
  std::vector<std::int64_t> rows{};  ///< their places in a model file, whatever the ranks
};

struct Model {
  std::vector<double> density, vp, vs;
};

struct Gradient {
  Result traces;
  double misfit = 0;
  /// δmisfit = Σ volume · kernel · δln value, over the points of all ranks.
  Model kernels;
  std::vector<double> hessian{};  ///< an approximate one, which can be negative
};

/// A case's mesh, boundaries and time axis, set up once on the workers.
///
/// All ranks make the same calls. After an InputError or a NumericalError it can still be used.
class Simulation {
 public:
  /// Starts workers of its own. Each override is the argument of a `--set`.
  explicit Simulation(const std::filesystem::path& case_file,
                      const std::vector<std::string>& overrides = {},
                      const Settings& settings = {});
  /// Uses those of a Solver, which must outlive it.
  Simulation(const Solver& solver, const std::filesystem::path& case_file,
             const std::vector<std::string>& overrides = {});
  ~Simulation();
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  int rank() const;
  /// The time of each step.
  std::vector<double> times() const;
  /// The case's own.
  Shot shot() const;

  Points points() const;
  Model model() const;
  /// Q stays as it is, and so does any anisotropy of the speeds. Throws InputError, and keeps the
  /// model that it had, if a fluid and a solid would change places, if the density would change
  /// under gravity, or if the time step would be unstable.
  void set_model(Model model);
  /// Diffuses values at the points, so that a spike becomes a Gaussian of those widths.
  std::vector<double> smooth(const std::vector<double>& values, double horizontal,
                             double vertical) const;

  Result forward(const Shot& shot) const;
  /// For the case's own shot.
  Result forward() const;
  /// Of ½ Δt Σ (computed − observed)². `observed` has an entry for each receiver, whose
  /// displacement and pressure count if they are not empty.
  Gradient gradient(const Shot& shot, const std::vector<Traces>& observed) const;

 private:
  std::unique_ptr<Solver> own_solver_;
  std::unique_ptr<driver::Session> session_;
};

}  // namespace starsem
