#include "miniapp/waves/run/memory.hpp"

#include "codelets/registry/builtin.hpp"
#include "miniapp/waves/kernels/kernel_sums.hpp"

namespace starsem::waves {
namespace {

/// The bytes of what is declared over a sketch of the domain.
struct Declared {
  double constants, fields, sums;
};

template <class Real>
Declared declared_over(const Domain& sketch, bool is_adjoint) {
  const auto bytes = [](const FieldSet& set, std::initializer_list<Role> roles) {
    double total = 0;
    for (const Role role : roles) total += static_cast<double>(set.bytes(role));
    return total;
  };
  const Body<Real> body(sketch);
  const Wavefield<Real> field(
      body, {.dt = 1, .saved = is_adjoint ? Saved::velocity : Saved::tracked_motion});
  const double constants = bytes(body.constants, {Role::constant});
  const double one = bytes(field.fields, {Role::constant, Role::state, Role::scratch});
  if (!is_adjoint) return {constants, one, 0};
  const KernelSums<Real> sums(field, field, /*wants_anisotropy=*/false);
  return {constants,
          2 * one + bytes(field.fields, {Role::result}) + bytes(sums.carried, {Role::state}) +
              bytes(sums.fields, {Role::state, Role::scratch}),
          bytes(sums.fields, {Role::state})};
}

}  // namespace

runtime::PerDevice<double> MemoryEstimate::of_traces(std::int64_t steps) const {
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
          uses.gpu ? table + (is_adjoint ? 3 * real * receivers * samples : 0) : 0};
}

double MemoryEstimate::of_wavelets() const {
  std::map<const void*, std::size_t> held;
  for (const Source& source : problem.sources) source.wavelet.samples.count_bytes(held);
  double total = 0;
  for (const auto& [address, bytes] : held) total += static_cast<double>(bytes);
  return total;
}

runtime::PerDevice<double> MemoryEstimate::total(std::int64_t steps) const {
  runtime::Engine plain = engine;
  plain.selection = codelets::Selection(codelets::builtin_variants());
  const double elements = static_cast<double>(problem.mesh->element_count()) / ranks;
  const Domain sketch(plain, problem, elements);
  const bool is_single = precision == Precision::fp32;
  const auto [constants, fields, sums] =
      (is_single ? declared_over<float> : declared_over<double>)(sketch, kind == RunKind::adjoint);

  // Beside those there are the mesh, the kernels in double, and what the default variants prepare.
  const double real = is_single ? 4 : 8;
  const double points = elements * sketch.basis.points_per_element();
  const auto solid = static_cast<double>(sketch.nodes.solid[0].node_count);
  const double nodes = solid + static_cast<double>(sketch.nodes.fluid[0].node_count);
  const double mesh = elements * sizeof(mesh::Element) + 4 * points + nodes * (5 + real);
  const double metrics =
      uses.cpu && !problem.gravity ? problem.curved_share * 10 * real * points : 0;
  const bool is_ordered = engine.selection.is_deterministic();
  const auto [host_traces, gpu_traces] = of_traces(steps);
  // For GPUs the host has some groups in hand, with their points' masses, and sums those in double.
  const double in_hand = is_ordered ? 1 : std::min(1.0, elements_on_host / elements);
  const double workers = uses.cpu ? constants + fields + 3 * real * points
                                  : in_hand * (constants + real * points) + 8 * nodes;
  return {host_traces + of_wavelets() + mesh + metrics + sums * 8 / real + workers,
          uses.gpu ? gpu_traces + constants + fields : 0};
}

}  // namespace starsem::waves
