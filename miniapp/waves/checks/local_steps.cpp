// Local steps: their order, their energy, and their agreement with global ones.
#include <fmt/format.h>

#include <numeric>

#include "mesh/generators/listed_mesh.hpp"
#include "miniapp/waves/checks/fixtures.hpp"

namespace starsem::verification {
namespace {

using waves::Wavefield;

/// The displacement at both receivers of graded_problem(), at every `parts`-th of so many steps.
Signal graded_signal(const Scene<double>& scene, int parts) {
  const TimeAxis axis{0, graded_axis.dt / parts, graded_axis.steps * parts};
  const Seismograms seismograms = waves::run_forward(scene.over(axis));
  Signal coarse;
  for (const std::size_t receiver : {0, 1}) {
    const Signal fine = signal_at(scene, seismograms, axis, receiver);
    for (std::size_t n = 0; n < fine.size(); n += parts) coarse.push_back(fine[n]);
  }
  return coarse;
}

/// The levels stay as they are while Δt is halved.
Findings convergence(const runtime::Engine& engine) {
  Problem problem = graded_problem();
  problem.sources[0].wavelet = {.delay = 1.4, .frequency = 1};
  Scene<double> scene(engine, problem);
  const Signal global = graded_signal(scene, 8);
  add_levels(scene, graded_axis.dt);
  const Signal coarse = graded_signal(scene, 1);
  const Signal middle = graded_signal(scene, 2);
  const double ratio =
      relative_error(coarse, middle) / relative_error(graded_signal(scene, 4), middle);
  return {{"four levels with global steps, under water", relative_error(coarse, global), 2e-3},
          {"their order in time with 2", std::abs(std::log2(ratio) - 2), 0.15}};
}

Point rough(const Point& x) {
  const auto wave = [&](const Point& k) { return std::sin(1e4 * std::sin(dot(k, x) / 1000)); };
  return {wave({1, 2, 3}), wave({3, 1, 2}), wave({2, 3, 1})};
}

constexpr int columns = 50;
constexpr double column_spacing = 2000;

/// Free columns of rock that do not touch, and whose elements get thinner towards the top. Their
/// speeds differ, so that one run is that of one column at 50 values of Δt.
Problem sweep_problem() {
  mesh::Listing listing{
      .origin = "the check", .vertices{}, .cells{}, .curves{}, .regions{}, .surfaces{}};
  for (int column = 0; column < columns; ++column) {
    for (const double z : {0, 1000, 2000, 3000, 3400, 3500}) {
      const auto first = static_cast<mesh::VertexId>(listing.vertices.size());
      for (const Point corner : {Point{0, 0, 0}, {1000, 50, 10}, {30, 1000, 0}, {950, 900, -10}})
        listing.vertices.push_back(corner + Point{column * column_spacing, 0, z});
      if (z == 0) continue;
      mesh::Listing::Cell& cell = listing.cells.emplace_back(std::ssize(listing.cells));
      std::iota(cell.corners.begin(), cell.corners.end(), first - 4);
    }
  }
  Problem problem = rock_box({1, 1, 1});
  problem.mesh = std::make_shared<mesh::ListedMesh>(std::move(listing));
  problem.model = [](const mesh::Element& element, const Point& /*x*/) {
    const double column = std::floor(element.shape.centre.x / column_spacing);
    const double speed = 0.42 * std::pow(2.6, column / columns);
    return waves::Medium::from_speeds(rock.density, speed * rock.vp(), speed * rock.vs());
  };
  return problem;
}

using Values = std::vector<std::vector<Point>>;  ///< at the nodes of each block

/// x·K y in each column.
std::vector<double> stiffness_products(Wavefield<double>& probe, const Values& x, const Values& y) {
  for (std::size_t b = 0; b < y.size(); ++b) probe.solids[b].value.upload(y[b]);
  probe.submit_recombine(1, 0, 0);
  probe.submit_forces();
  std::vector<double> products(columns);
  for (std::size_t b = 0; b < x.size(); ++b) {
    const auto impulse = probe.solids[b].impulse.download();
    const std::vector<Point> positions = mesh::node_positions(probe.domain.blocks[b]);
    const mesh::NodeSubset& nodes = probe.domain.nodes.solid[b];
    const std::vector<std::uint8_t> owns_shared = mesh::owned_shared_nodes(nodes);
    const codelets::Ownership ownership{nodes.first_shared(), view_of(owns_shared)};
    for (std::size_t i = 0; i < positions.size(); ++i) {
      const LocalId node = nodes.of_node[i];
      if (!ownership.owns(node)) continue;
      products[static_cast<int>(positions[i].x / column_spacing + 0.25)] -=
          dot(x[b][node], impulse[node].sum);
    }
  }
  return probe.domain.engine.world().sum(products);
}

/// With d = uⁿ⁺¹ − uⁿ, the scheme keeps d·K d − uⁿ⁺¹·K (d − dⁿ⁻¹). That is the discrete energy of
/// the velocity, in a form that needs no mass. This takes two steps to find it in each column.
std::vector<double> energies(Wavefield<double>& field, Wavefield<double>& probe, int& step) {
  const auto values = [&] {
    Values all;
    for (const auto& solid : field.solids) all.push_back(solid.value.download());
    return all;
  };
  const auto minus = [](Values a, const Values& b) {
    for (std::size_t i = 0; i < a.size(); ++i)
      std::ranges::transform(a[i], b[i], a[i].begin(), [](auto x, auto y) { return x - y; });
    return a;
  };
  const Values before = values();
  field.submit_step({step++});
  const Values now = values();
  field.submit_step({step++});
  const Values after = values();
  const Values change = minus(after, now);
  std::vector<double> energy = stiffness_products(probe, change, change);
  std::ranges::transform(energy,
                         stiffness_products(probe, after, minus(change, minus(now, before))),
                         energy.begin(), std::minus());
  return energy;
}

/// A mode that grew would keep that sum too, but not the size of the field.
Findings energy_over(const runtime::Engine& engine, int steps) {
  constexpr double dt = 0.012;
  Scene<double> scene(engine, sweep_problem());
  add_levels(scene, dt);
  Wavefield<double> field(scene.body, {.dt = dt, .initial = {rough}});
  Wavefield<double> probe(scene.body, {.dt = 1, .omega = 0});
  field.start();
  probe.start();
  const double first_size = field.products().displacement;
  int step = 0;
  const std::vector<double> first = energies(field, probe, step);
  double drift = 0;
  double size = 0;
  for (int part = 1; part <= 20; ++part) {
    while (step < steps / 20 * part) {
      field.submit_step({step++});
      if (step % 100 == 0) size = worse(size, field.products().displacement);
    }
    const std::vector<double> energy = energies(field, probe, step);
    for (int c = 0; c < columns; ++c) drift = worse(drift, std::abs(energy[c] / first[c] - 1));
  }
  return {{fmt::format("the energy at 50 values of dt, over {} steps", steps), drift, 1e-9},
          {"the field's size with its first", size / first_size, 4}};
}

/// From a rough field. The largest ∫ρu² of the second half over that of the first.
Finding growth_of(const runtime::Engine& engine, const char* what, const Problem& problem) {
  constexpr int steps = 200'000;
  Scene<double> scene(engine, problem);
  add_levels(scene, graded_axis.dt);
  Wavefield<double> field(scene.body, {.dt = graded_axis.dt, .initial = {rough}});
  field.start();
  std::array<double, 2> size{};
  for (int n = 0; n < steps; ++n) {
    field.submit_step({n});
    if (n % 100 == 0)
      size[2 * n / steps] = worse(size[2 * n / steps], field.products().displacement);
  }
  return {fmt::format("later steps with earlier ones, {}", what), size[1] / size[0], 1.2};
}

Findings briefly(const runtime::Engine& engine) {
  Findings findings = convergence(engine);
  std::ranges::copy(energy_over(engine, 400), std::back_inserter(findings));
  return findings;
}

Findings at_length(const runtime::Engine& engine) {
  Findings findings = convergence(engine);
  std::ranges::copy(energy_over(engine, 200'000), std::back_inserter(findings));
  Problem sea = graded_problem(/*across=*/1);
  findings.push_back(growth_of(engine, "with losses", sea));
  sea.model = [lossy = sea.model](const mesh::Element& element, const Point& x) {
    waves::Medium medium = lossy(element, x);
    medium.loss = {};
    return medium;
  };
  findings.push_back(growth_of(engine, "with absorbing faces", sea));
  sea.boundaries = {waves::rigid({4})};
  findings.push_back(growth_of(engine, "in a closed sea", sea));
  sea.boundaries = {waves::pml_back({4})};
  // The column's sides are free, so it needs the friction that a case would give a plate.
  sea.pml = {
      .speed = rock.vp(),
      .frequency = 1.5,
      .friction = waves::Pml::friction_for_backwardness * waves::Pml::backwardness_of_plates};
  sea.pml.line(4, 1600, sea.mesh->bounds());
  findings.push_back(growth_of(engine, "over a PML", sea));
  return findings;
}

const CheckList level_checks(3, {{"lts-order", in_fp64<briefly>},
                                 {"lts", in_fp64<at_length>, /*is_long=*/true}});

}  // namespace
}  // namespace starsem::verification
