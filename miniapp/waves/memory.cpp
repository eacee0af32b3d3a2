#include "miniapp/waves/memory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "starsem/error.hpp"

namespace starsem::waves {
namespace {

bool uses(const runtime::Engine& engine, Device device) {
  return std::ranges::count(engine.workers, device, &runtime::Worker::device) > 0;
}

/// The sources and receivers may all be on one rank.
double trace_bytes(const Problem& problem, RunKind kind, std::int64_t steps) {
  const std::size_t per_receiver = kind == RunKind::adjoint ? 176 : 80;
  return static_cast<double>(steps) *
         static_cast<double>(16 * problem.sources.size() + per_receiver * problem.receivers.size());
}

void require(const runtime::Engine& engine, const Problem& problem,
             const runtime::PerDevice<double>& needed) {
  engine.world().together([&] {
    for (const Device device : {Device::gpu, Device::cpu}) {
      const auto free = static_cast<double>(engine.runtime.free_memory(device));
      if (needed[device] <= free) continue;
      throw InputError(fmt::format(
          "{}: each rank needs about {} of {} memory, but has {}; use more nodes, or fewer "
          "elements or steps",
          problem.origin, bytes_text(needed[device]), device == Device::cpu ? "host" : "GPU",
          bytes_text(free)));
    }
  });
}

}  // namespace

Hardware hardware_of(const runtime::Engine& engine) {
  return {engine.world().size(),
          {uses(engine, Device::cpu), uses(engine, Device::gpu)},
          engine.selection.is_deterministic()};
}

runtime::PerDevice<double> estimate_memory(const Hardware& hardware, const Problem& problem,
                                           Precision precision, RunKind kind, std::int64_t steps) {
  const double real = precision == Precision::fp32 ? 4 : 8;
  const double points = std::pow(problem.degree + 1, 3);
  const double nodes = 1.05 * std::pow(problem.degree, 3);  // with those on the block's surface
  const bool is_adjoint = kind == RunKind::adjoint;

  // Per element. A wavefield has displacement and impulse, and may have velocity and two histories.
  const double constants = points * (4 + 2 * real) + 24 * real;
  const double wavefield_reals = problem.scheme == Scheme::stormer3 ? 16 : is_adjoint ? 10 : 7;
  const double fields = is_adjoint ? real * (nodes * (2 * wavefield_reals + 9) + 2 * points)
                                   : real * nodes * wavefield_reals;
  const double mesh = sizeof(mesh::Element) + 4 * points + nodes * 5 * real;
  const double scratch_reals = precision == Precision::fp32 && problem.degree == 4 ? 3 : 12;
  const double ordering =
      hardware.is_deterministic ? points * (4 + scratch_reals * real) + 8 * nodes : 0;
  const double results = is_adjoint ? 8 * (2 * points + 3 * nodes) : 0;
  const double host = mesh + constants + results +
                      (hardware.uses.cpu ? fields + 2 * real * points : 7 * real * nodes);

  const double ranks = hardware.ranks;
  const double elements = static_cast<double>(problem.mesh->element_count()) / ranks;
  return {elements * host + trace_bytes(problem, kind, steps),
          hardware.uses.gpu ? elements * (constants + fields + ordering) : 0};
}

void require_memory(const runtime::Engine& engine, const Problem& problem, Precision precision,
                    RunKind kind, std::int64_t steps) {
  require(engine, problem, estimate_memory(hardware_of(engine), problem, precision, kind, steps));
}

void require_trace_memory(const runtime::Engine& engine, const Problem& problem, RunKind kind,
                          std::int64_t steps) {
  require(engine, problem, {trace_bytes(problem, kind, steps), 0});
}

double free_memory(const runtime::Engine& engine) {
  engine.world().barrier();  // Ranks that share memory must all have taken theirs.
  double free = std::numeric_limits<double>::infinity();
  for (const Device device : {Device::gpu, Device::cpu}) {
    if (!uses(engine, device)) continue;
    free = std::min(free, static_cast<double>(engine.runtime.free_memory(device)));
  }
  return engine.world().min(free);
}

std::string bytes_text(double bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  // Rounded up, so that a budget of the printed size is enough.
  return fmt::format("{:.1f} {}", std::ceil(10 * bytes) / 10, units[unit]);
}

}  // namespace starsem::waves
