#include "miniapp/waves/adjoint/memory.hpp"

#include "miniapp/runtime/machine/free_memory.hpp"

namespace starsem::waves {
namespace {

/// What the sources and receivers need for a run. They may all be on one rank.
runtime::PerDevice<double> trace_bytes(const Hardware& hardware, const Problem& problem,
                                       Precision precision, RunKind kind, std::int64_t steps) {
  const double real = precision == Precision::fp32 ? 4 : 8;
  const auto samples = static_cast<double>(steps);
  const auto sources = static_cast<double>(problem.sources.size());
  const auto receivers = static_cast<double>(problem.receivers.size());
  const double loads = std::pow(problem.degree + 1, 3) * 4 * real;
  const double table = sources * (samples * real + loads);
  // The loads are sorted in a list of their own, and one source at a time is sampled in double.
  const double set_up = sources * 1.5 * loads + 24 * samples;
  const bool is_adjoint = kind == RunKind::adjoint;
  return {table + set_up + receivers * samples * (is_adjoint ? 224 : 128),
          hardware.uses.gpu ? table + (is_adjoint ? 3 * real * receivers * samples : 0) : 0};
}

/// The problem holds these on every rank, from the moment that it is read.
double wavelet_bytes(const Problem& problem) {
  std::map<const void*, std::size_t> held;
  for (const Source& source : problem.sources) source.wavelet.samples.count_bytes(held);
  double total = 0;
  for (const auto& [address, bytes] : held) total += static_cast<double>(bytes);
  return total;
}

runtime::PerDevice<double> element_bytes(const Hardware& hardware, const Problem& problem,
                                         Precision precision, bool is_adjoint, Kind kind) {
  const double real = precision == Precision::fp32 ? 4 : 8;
  const double points = std::pow(problem.degree + 1, 3);
  const double nodes = 1.05 * std::pow(problem.degree, 3);  // with those on the block's surface
  const double components = kind == Kind::fluid ? 1 : 3;
  const bool is_plain = kind == Kind::fluid || problem.force_of(kind) == Force::elastic;
  const double stored = hardware.storage == Storage::fp16 && !is_plain ? 2 : real;

  const double material =
      kind == Kind::fluid ? 1 : 2 + (attenuates(kind) ? 2 : 0) + (is_anisotropic(kind) ? 22 : 0);
  // The elastic force keeps nine terms of its own beside the metric's ten.
  const double geometry = !problem.stores_metrics()                  ? 0
                          : problem.force_of(kind) == Force::elastic ? 19
                          : problem.gravity && kind != Kind::fluid   ? 16
                                                                     : 10;
  const double constants = points * (4 + material * stored + geometry * real) + 24 * real;
  const bool rotates = problem.rotation != 0;
  // A wavefield has its unknown, impulse and mass, and may have a velocity and two histories.
  const double vectors = problem.scheme == Scheme::stormer3 ? 5 : is_adjoint || rotates ? 3 : 2;
  const double memory = attenuates(kind) ? 6 * problem.attenuation.settings().solids * stored + real
                        : kind == Kind::fluid && rotates ? 2 * real
                                                         : 0;
  const double wavefield = real * nodes * (vectors * components + 1) + points * memory;
  const auto share = [&](Kind of) { return problem.kind_shares[static_cast<int>(of)]; };
  const bool has_anisotropy = share(Kind::anisotropic) + share(Kind::attenuating_anisotropic) > 0;
  const double sums = (kind == Kind::fluid ? 4
                       : has_anisotropy    ? 35
                       : attenuates(kind)  ? 8
                                           : 2) +
                      (problem.gravity ? 2 : 0) + (rotates ? 1 : 0);
  const double fields =
      is_adjoint ? 2 * wavefield + real * (3 * components * nodes + sums * points) : wavefield;

  const double mesh = sizeof(mesh::Element) + 4 * points + nodes * (5 + 5 * real);
  const double scratch_reals =
      components * (precision == Precision::fp32 && problem.degree == 4 ? 1 : 4);
  const double ordering =
      hardware.is_deterministic ? points * (4 + scratch_reals * real) + 8 * nodes : 0;
  const double results = is_adjoint ? 8 * (sums * points + 3 * nodes) : 0;
  return {mesh + constants + results +
              (hardware.uses.cpu ? fields + material * stored * points : 7 * real * nodes),
          hardware.uses.gpu ? constants + fields + ordering : 0};
}

}  // namespace

Hardware hardware_of(const runtime::Engine& engine) {
  return {engine.world().size(),
          {engine.uses(Device::cpu), engine.uses(Device::gpu)},
          engine.selection.is_deterministic(),
          engine.storage};
}

runtime::PerDevice<double> estimate_memory(const Hardware& hardware, const Problem& problem,
                                           Precision precision, RunKind kind, std::int64_t steps) {
  const double elements = static_cast<double>(problem.mesh->element_count()) / hardware.ranks;
  runtime::PerDevice<double> total = trace_bytes(hardware, problem, precision, kind, steps);
  total.cpu += wavelet_bytes(problem);
  for (std::size_t k = 0; k < problem.kind_shares.size(); ++k) {
    const auto bytes =
        element_bytes(hardware, problem, precision, kind == RunKind::adjoint, static_cast<Kind>(k));
    total.cpu += elements * problem.kind_shares[k] * bytes.cpu;
    total.gpu += elements * problem.kind_shares[k] * bytes.gpu;
  }
  return total;
}

void require_memory(const runtime::Engine& engine, const Problem& problem, Precision precision,
                    RunKind kind, std::int64_t steps) {
  auto needed = estimate_memory(hardware_of(engine), problem, precision, kind, steps);
  needed.cpu -= wavelet_bytes(problem);  // They are taken from the free memory already.
  runtime::require_free(engine, problem.origin, needed);
}

void require_trace_memory(const runtime::Engine& engine, const Problem& problem,
                          Precision precision, RunKind kind, std::int64_t steps) {
  runtime::require_free(engine, problem.origin,
                        trace_bytes(hardware_of(engine), problem, precision, kind, steps));
}

}  // namespace starsem::waves
