// The levels of local steps.
#include "miniapp/waves/domain/levels/levels.hpp"

#include <random>

#include "codelets/registry/builtin.hpp"
#include "mesh/partition/graph_partition.hpp"
#include "mesh/partition/recut_mesh.hpp"
#include "miniapp/waves/checks/fixtures.hpp"
#include "miniapp/waves/domain/levels/balance.hpp"
#include "miniapp/waves/stepping/local_steps.hpp"
#include "miniapp/waves/stepping/stability.hpp"
#include "tests/on_device.hpp"

namespace starsem::verification {
namespace {

STARSEM_DEVICE_SUITE(TimeLevels);
STARSEM_DEVICE_SUITE(TimeLevelsOnAnyRanks);

/// The limit of a free element is that of a mesh with no other.
TEST_P(TimeLevels, AnElementsLimitIsItsOwnStableStep) {
  std::mt19937 random(5);
  std::uniform_real_distribution<double> between(0.2, 1);
  for (int trial = 0; trial < 12; ++trial) {
    Problem problem = rock_box({1, 1, 1});
    const mesh::Box box{{}, {900 * between(random), 900 * between(random), 900}, {1, 1, 1}};
    problem.mesh = std::make_shared<mesh::BoxMesh>(box, [lean = between(random)](Point x) {
      return Point{x.x + lean * x.z, x.y * (1 + x.z / 3000), x.z};
    });
    problem.degree = 2 + trial % 5;
    problem.model = [vs = 4000 * between(random)](const mesh::Element&, const Point& x) {
      return waves::Medium::from_speeds(2000 + x.z, 6000, vs);
    };
    const Scene<double> scene(engine(), problem);
    const double own = waves::step_at(waves::element_limits<double>(scene.domain)[0][0]);
    EXPECT_NEAR(own / waves::stability_limit(scene.body), 1, 0.03) << trial;
  }
}

/// Each element has a speed of its own. A share is water, and some are lossy or anisotropic.
Problem patchwork(std::mt19937& random, double wet) {
  Problem problem = rock_box({4, 3, 4});
  problem.degree = 3;
  std::vector<waves::Medium> media;
  std::uniform_real_distribution<double> share(0, 1);
  for (mesh::GlobalId id = 0; id < problem.mesh->element_count(); ++id) {
    const double speed = 12'000 / std::pow(5, std::sqrt(share(random)));
    const double kind = share(random);
    media.push_back(kind < wet   ? water
                    : kind < 0.3 ? shale
                                 : waves::Medium::from_speeds(1800 + 1200 * share(random), speed,
                                                              0.6 * kind * speed));
    if (kind > 0.8) media.back().loss = {0.01, 0.02};
  }
  problem.model = [media](const mesh::Element& element, const Point&) { return media[element.id]; };
  problem.attenuation = {{0.05, 1}, 0.02};
  return problem;
}

TEST_P(TimeLevels, ThoseThatPassTheirTrialStayStable) {
  std::mt19937 random(11);
  int passed = 0;
  for (int trial = 0; trial < 12; ++trial) {
    Problem problem = patchwork(random, /*wet=*/trial % 3 * 0.1);
    if (trial % 2 == 0) problem.boundaries = {waves::absorbing({0, 1, 2, 3, 4})};
    Scene<double> scene(engine(), problem);
    const double dt = (2 + 0.9 * trial) * waves::stability_limit(scene.body);
    if (!waves::fit_levels(scene.body, dt)) continue;
    ++passed;
    const auto rough = [](const Point& x) { return Point{std::sin(x.y * x.z), std::sin(x.x), 0}; };
    waves::Wavefield<double> field(scene.body, {.dt = dt, .initial = {rough}});
    field.start();
    const double first = field.products().displacement;
    for (int step = 0; step < 1500; ++step) field.submit_step({step});
    // A fluid's potential may drift, which moves nothing.
    EXPECT_LT(field.products(/*fluid_weight=*/0).displacement, 10 * first) << trial;
  }
  EXPECT_GE(passed, 8);
}

TEST_P(TimeLevels, AStepThatIsTooLongFailsItsTrial) {
  Scene<double> scene(engine(), graded_problem());
  add_levels(scene, graded_axis.dt);
  EXPECT_FALSE(waves::passes_trial(scene.body, 1.6 * graded_axis.dt));
}

TEST_P(TimeLevelsOnAnyRanks, NeitherTheyNorTheResultDependOnTheBlocks) {
  const auto run = [&](int blocks, bool is_recut) {
    Problem problem = graded_problem();
    if (is_recut) {
      const mesh::Adjacency adjacency(*problem.mesh);
      problem.mesh = std::make_shared<mesh::RecutMesh>(
          problem.mesh, adjacency, mesh::partition_graph(adjacency.across, {}, blocks));
    }
    engine().blocks = blocks;
    engine().workers.resize(1);
    Scene<double> scene(engine(), problem);
    add_levels(scene, graded_axis.dt);
    const TimeAxis axis{0.4, graded_axis.dt, 50};
    return std::pair(scene.body.levels->counts,
                     signal_at(scene, waves::run_forward(scene.over(axis)), axis, 0));
  };
  const auto [counts, signal] = run(3, false);
  for (const auto& [other_counts, other] : {run(7, false), run(5, true)}) {
    EXPECT_EQ(other_counts, counts);
    EXPECT_LT(relative_error(other, signal), 1e-10);
  }
}

/// The levels of each block after a recut into four. Level 1 is a ball, with level 2 within it.
waves::OfElements<std::int16_t> after_recut(runtime::Engine& engine, const Point& centre,
                                            double radius) {
  Problem problem = rock_box({16, 16, 8});
  problem.degree = 1;
  engine.selection = codelets::Selection(codelets::builtin_variants(), {}, /*deterministic=*/true);
  engine.blocks = 4;
  const auto level_at = [&](const mesh::Element& element) {
    const double distance = mesh::length(element.shape.centre - centre) / radius;
    return static_cast<std::int16_t>(distance < 0.6 ? 2 : distance < 1 ? 1 : 0);
  };
  const auto levels_in = [&](const waves::Domain& domain) {
    waves::OfElements<std::int16_t> levels;
    for (const mesh::Block& block : domain.blocks)
      std::ranges::transform(block.elements, std::back_inserter(levels.emplace_back()), level_at);
    return levels;
  };
  const waves::Domain first(engine, problem);
  const auto recut = waves::balance_levels(first, levels_in(first), levels_in(first));
  if (!recut) throw std::runtime_error("the blocks are kept");
  problem.mesh = recut->mesh;
  const waves::Domain second(engine, problem);
  EXPECT_EQ(recut->limits_in(second), levels_in(second));
  return levels_in(second);
}

TEST_P(TimeLevels, ARecutGivesEachBlockItsShareOfALargeRegion) {
  const auto levels = after_recut(engine(), {3000, 4000, 8000}, 5000);
  for (const int level : {0, 1, 2}) {
    const auto count = [&](const auto& own) { return std::ranges::count(own, level); };
    const auto [least, most] = std::ranges::minmax(levels, {}, count);
    EXPECT_LT(count(most), 1.3 * static_cast<double>(count(least))) << level;
  }
}

TEST_P(TimeLevels, ARecutKeepsASmallRegionInOneBlockWithFewerElements) {
  std::vector<double> forces;
  int with_levels = 0;
  for (const auto& own : after_recut(engine(), {7000, 6000, 8000}, 3400)) {
    forces.push_back(0);
    for (const int level : own) forces.back() += 1 << level;
    with_levels += std::ranges::max(own) > 0 ? 1 : 0;
  }
  EXPECT_EQ(with_levels, 1);
  EXPECT_LT(std::ranges::max(forces), 1.1 * std::ranges::min(forces));
}

}  // namespace
}  // namespace starsem::verification
