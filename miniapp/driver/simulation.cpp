#include "miniapp/driver/simulation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "miniapp/waves/stepping/stability.hpp"

namespace starsem::driver {
namespace {

/// Refuses a mesh that is too large before any of it is built.
const waves::Problem& fitting_problem(const runtime::Engine& engine, const io::Case& input,
                                      Precision precision, waves::RunKind kind) {
  waves::require_memory(engine, input.problem, precision, kind, input.time.steps);
  return input.problem;
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace

void note_idle_storage(io::Case& input, Storage storage) {
  const bool has_halves = !input.losses.empty() || input.problem.scheme != waves::Scheme::newmark ||
                          input.problem.kind_shares[static_cast<int>(waves::Kind::anisotropic)] > 0;
  if (storage == Storage::fp16 && !has_halves) {
    input.warnings.emplace_back(
        "--storage fp16 changes nothing without attenuation, anisotropy or stormer3.");
  }
}

template <class Real>
Simulation<Real>::Simulation(const runtime::Engine& engine, const io::Case& input,
                             waves::RunKind kind)
    : body(engine, fitting_problem(engine, input, precision_of<Real>, kind)),
      stability_limit(waves::stability_limit(body)),
      axis(io::time_axis(input, io::stable_step(input.time, stability_limit))) {
  waves::require_trace_memory(engine, input.problem, precision_of<Real>, kind, axis.steps);
}

template <class Real>
std::string Simulation<Real>::description() const {
  const waves::Domain& domain = body.domain();
  const runtime::Engine& engine = body.engine();
  return fmt::format("{} in {}, {} of {} s\nOn {} of {}: {}\n",
                     counted(domain.problem.mesh->element_count(), "element"),
                     counted(domain.dealing.blocks, "block"), counted(axis.steps, "step"), axis.dt,
                     counted(engine.world().size(), "rank"),
                     counted(std::ssize(engine.workers), "worker"),
                     fmt::join(engine.runtime.device_names(), ", "));
}

template struct Simulation<float>;
template struct Simulation<double>;

}  // namespace starsem::driver
