#include "miniapp/waves/checks/fixtures.hpp"

#include "miniapp/waves/domain/levels/levels.hpp"
#include "miniapp/waves/stepping/local_steps.hpp"
#include "starsem/error.hpp"

namespace starsem::verification {

Problem rock_box(const mesh::GridIndex& elements, const std::array<bool, 3>& periodic) {
  const auto side = [&](int axis) { return 1000 * static_cast<double>(elements[axis]); };
  const mesh::Box box{{}, {side(0), side(1), side(2)}, elements, periodic};
  return {{.origin = "the check",
           .mesh = std::make_shared<mesh::BoxMesh>(box, mesh::ripple(box)),
           .model = [](const mesh::Element&, const Point&) { return rock; }},
          {}};
}

Problem small_problem(Scheme scheme) {
  Problem problem = rock_box({3, 3, 3});
  problem.model = [](const mesh::Element&, const Point& x) {
    return waves::Medium{rock.density * (1 + 0.1 * std::sin(x.x / 900)),
                         rock.kappa * (1 - 0.1 * std::sin(x.y / 1100)),
                         rock.mu * (1 - 0.1 * std::sin(x.z / 1300))};
  };
  problem.boundaries = {waves::absorbing({0, 1, 2, 3, 4})};
  problem.scheme = scheme;
  problem.sources = {{.position = {850, 1300, 1150},
                      .force = {3e11, -2e11, 5e11},
                      .wavelet = {.delay = 0.5, .frequency = 2.5}}};
  problem.receivers = {{"XX.TOP", {2300, 1700, 3000}},
                       {"XX.NODE", problem.mesh->element(13).shape.centre}};
  return problem;
}

Problem marine_problem(Scheme scheme) {
  Problem problem = small_problem(scheme);
  problem.model = [base = problem.model](const mesh::Element& element, const Point& x) {
    const double variation = 1 + 0.1 * std::sin((x.x + 2 * x.y) / 1700);
    if (element.shape.centre.z > 2000)
      return waves::Medium{variation * water.density, water.kappa / variation, 0};
    waves::Medium medium = element.id % 4 < 2 ? base(element, x) : shale;
    if (element.id % 2 == 0) medium.loss = {variation / 60, variation / 25};
    return medium;
  };
  problem.attenuation = {{0.2, 5}, 1.0 / 20};
  problem.sources[0].wavelet = {.delay = 0.8, .frequency = 1.5};
  problem.receivers = {{"XX.ROCK", {marine_receivers_x, 1700, 1600}},
                       {"XX.SEA", {marine_receivers_x, 1300, 2350}}};
  return problem;
}

Problem graded_problem(int across) {
  Problem problem = marine_problem();
  const mesh::Box box{.origin = {0, 0, -1600},
                      .size = {1000.0 * across, 1000.0 * across, 4600},
                      .elements = {across, across, 9},
                      .levels = {-1600, -800, 0, 800, 1550, 1900, 2000, 2050, 2500, 3000}};
  problem.mesh = std::make_shared<mesh::BoxMesh>(box, mesh::ripple(box));
  if (across < 3) static_cast<waves::Shot&>(problem) = {};
  return problem;
}

void add_levels(Scene<double>& scene, double dt) {
  if (!waves::fit_levels(scene.body, dt) || scene.body.levels->counts.size() < 3)
    throw NumericalError("the check has fewer than three stable levels");
}

std::vector<waves::Trace> traces_of(const std::vector<waves::Seismogram>& seismograms,
                                    const std::vector<int>& components) {
  std::vector<waves::Trace> traces;
  for (std::size_t r = 0; r < seismograms.size(); ++r) {
    for (const int c : components) traces.push_back({r, c, waves::component_of(seismograms[r], c)});
  }
  return traces;
}

double relative_error(const Signal& got, const Signal& expected) {
  double difference = 0;
  double size = 0;
  for (std::size_t n = 0; n < expected.size(); ++n) {
    difference += dot(got[n] - expected[n], got[n] - expected[n]);
    size += dot(expected[n], expected[n]);
  }
  return std::sqrt(difference / size);
}

}  // namespace starsem::verification
