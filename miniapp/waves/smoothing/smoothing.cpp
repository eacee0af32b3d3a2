// With the mesh measured in units of the two lengths, diffusion for a time ½ turns a spike into a
// Gaussian of width 1. That is exp(−A/2), with A = M⁻¹K from the force of a fluid of density 1.
// Each term of its series needs one force and one exchange of halos, and no sum over the mesh:
//   u_0 = the values,  u_1 = B u_0,  u_{k+1} = 2B u_k − u_{k−1},  with B = I − 2A/bound.
// The error of that recurrence grows as k², so it is in FP64 whatever the waves' precision.
#include "miniapp/waves/smoothing/smoothing.hpp"

#include <fmt/format.h>

#include <bit>
#include <deque>

#include "codelets/transport/nodal.hpp"
#include "mesh/geometry/quadrature.hpp"
#include "miniapp/runtime/comm/halo.hpp"
#include "miniapp/runtime/graph/watcher.hpp"
#include "miniapp/runtime/machine/free_memory.hpp"
#include "miniapp/waves/domain/material.hpp"
#include "miniapp/waves/smoothing/series.hpp"
#include "starsem/error.hpp"
#include "starsem/operations/force_acoustic.hpp"

namespace starsem::waves {
namespace {

/// Its series has some 30,000 terms.
constexpr double largest_bound = 1e8;
constexpr std::size_t terms_per_window = 100;

/// Measures a vector at x in units of the lengths.
Point stretched(const Domain& domain, const SmoothingLengths& lengths, const Point& x,
                const Point& vector) {
  const bool is_radial = !domain.region.levels.empty() && dot(x, x) > 0;
  const Point up = is_radial ? (1 / mesh::length(x)) * x : Point{0, 0, 1};
  const Point vertical = dot(vector, up) * up;
  return (1 / lengths.horizontal) * (vector - vertical) + (1 / lengths.vertical) * vertical;
}

/// Diffusion within one matter.
class Diffusion {
 public:
  Diffusion(const Domain& domain, Matter matter, const SmoothingLengths& lengths)
      : domain_(domain), matter_(matter), lengths_(lengths) {
    for (std::size_t b = 0; b < domain.blocks.size(); ++b) {
      const auto declare = [&](const char* name) {
        return &fields_.declare<double>(name, Role::constant, domain.at_nodes(matter, b));
      };
      blocks_.push_back({declare("own_mass"),
                         declare("inverse_mass"),
                         declare("impulse"),
                         declare("sum"),
                         {declare("even_term"), declare("odd_term")}});
    }
    for (Group group : domain.groups) {
      if (group.matter() != matter) continue;
      group.is_curved |= !domain.region.levels.empty();
      blocks_[group.block].parts.push_back({{domain, group, fields_}});
    }
    const auto bytes = static_cast<double>(fields_.bytes(Role::constant));
    runtime::require_free(domain.engine, "smoothing",
                          {2 * bytes, domain.engine.uses(Device::gpu) ? bytes : 0});
    if (domain.dealing.blocks > 1)
      halo_.emplace(domain.engine, domain.halo_plans[matter], domain.codelet<Assemble<double>>(), 1,
                    1);
  }

  /// Replaces the values at this matter's points.
  void apply(std::span<double> values) {
    const double bound = domain_.engine.world().max(start(values));
    if (!(bound <= largest_bound)) {
      throw InputError(
          fmt::format("smoothing: lengths of {} m and {} m span too many of the smallest elements; "
                      "make them {:.2g} times shorter",
                      lengths_.horizontal, lengths_.vertical, std::sqrt(bound / largest_bound)));
    }
    const std::vector<double> weights = chebyshev_weights(bound);
    for (std::size_t k = 0; k < weights.size(); ++k) {
      if (k > 0) submit_force(k, bound);
      submit_term(k, weights[k]);
      if (k % terms_per_window != terms_per_window - 1) continue;
      runtime::Graph::wait();
      runtime::Watcher::tell(static_cast<double>(k) / static_cast<double>(weights.size()));
    }
    for (const Block& block : blocks_) {
      if (block.parts.empty()) continue;
      const std::vector<double> sum = block.sum->download();
      for (const Part& part : block.parts) {
        std::ranges::transform(part.cells.node_of_point.on_host(), &values[part.first_point()],
                               [&](LocalId node) { return sum[node]; });
      }
    }
  }

 private:
  /// A group, with the stretched geometry.
  struct Part {
    Cells<double> cells;
    Field<double>& ones = cells.declare<double>("ones", cells.domain.at_points(cells.group));
    runtime::Preparation preparation{};

    std::size_t first_point() const {
      return cells.domain.first_point(cells.group.block, cells.group.first);
    }
  };
  struct Block {
    Field<double>*own_mass, *inverse_mass;  ///< the first before assembly
    Field<double>* impulse;                 ///< M u_k, likewise
    Field<double>* sum;
    std::array<Field<double>*, 2> terms;
    std::deque<Part> parts{};
  };

  /// Fills a part's geometry, and the volumes of its points. Returns its bound on A.
  double measure(Part& part, std::span<double> volumes) const {
    const Group& group = part.cells.group;
    const int points = domain_.basis.points_per_element();
    const View<LocalId> nodes = part.cells.node_of_point.fill();
    const View<Hexahedron<double>> shapes = part.cells.shape.fill();
    const View<Pair<double>> planes = part.cells.metrics.fill();
    const EigenvalueBound bound(domain_.basis);
    const auto bounds = mesh::generated(group.size, [&](std::size_t e) {
      const mesh::Element& element = domain_.blocks[group.block].elements[group.first + e];
      std::ranges::copy(domain_.nodes_of(group.block, group.first + e), &nodes[e * points]);
      shapes[e] = element.shape;
      for (Point& vector : shapes.slice(e, 1).as<Point>())
        vector = stretched(domain_, lengths_, element.shape.centre, vector);
      std::vector<Metric<double>> metrics(points);
      mesh::for_each_reference_point(domain_.basis, [&](int p, const Point& r, double weight) {
        const auto stretch =
            std::bind_front(stretched, std::cref(domain_), lengths_, element.position(r));
        const auto [xi, eta, zeta] = element.tangents(r);
        metrics[p] = metric_of<double>({stretch(xi), stretch(eta), stretch(zeta)});
        volumes[e * points + p] = weight * metrics[p].jacobian;
        if (group.is_curved)
          store_planes(planes, {e, p, points}, std::bit_cast<std::array<double, 10>>(metrics[p]));
      });
      return bound.of_element(metrics);
    });
    const View<double> ones = part.ones.fill();
    std::ranges::fill(ones, 1);
    part.preparation = part.cells.prepare(force_, {part.cells.on_host(), ones, {}, {}, 1});
    return std::ranges::max(bounds);
  }

  /// Fills the arrays, with M u_0 as the impulse. Returns this rank's bound on A.
  double start(std::span<const double> values) {
    double bound = 0;
    std::vector<std::vector<double>> shared_mass;
    for (Block& block : blocks_) {
      const View<double> mass = block.own_mass->fill();
      const View<double> impulse = block.impulse->fill();
      for (Field<double>* zeros : {block.sum, block.terms[0], block.terms[1]}) zeros->fill();
      for (Part& part : block.parts) {
        std::vector<double> volumes(part.ones.size());
        bound = std::max(bound, measure(part, volumes));
        for (std::size_t i = 0; const LocalId node : part.cells.node_of_point.on_host()) {
          mass[node] += volumes[i];
          impulse[node] += volumes[i] * values[part.first_point() + i];
          ++i;
        }
      }
      const View<double> shared = mass.last(shared_nodes(shared_mass.size()));
      shared_mass.emplace_back(shared.begin(), shared.end());
    }
    if (halo_) halo_->sum_on_host(shared_mass);
    for (std::size_t b = 0; b < blocks_.size(); ++b) {
      const View<double> inverse = blocks_[b].inverse_mass->fill();
      std::ranges::copy(blocks_[b].own_mass->on_host(), inverse.begin());
      std::ranges::copy(shared_mass[b], inverse.last(shared_nodes(b)).begin());
      for (double& mass : inverse) mass = 1 / mass;
    }
    fields_.allocate();
    return bound;
  }

  /// impulse = M u_k, from the two terms before.
  void submit_force(std::size_t k, double bound) {
    submit("force_acoustic", [this, k, bound](Task& task, std::size_t b) {
      const Block& block = blocks_[b];
      const double factor = k == 1 ? 1 : 2;
      const View<const double> last = task.read(*block.terms[1 - k % 2]);
      const View<double> impulse = task.modify(*block.impulse);
      task.run(combine_, {.out = impulse,
                          .weight = task.read(*block.own_mass),
                          .terms = {{factor, last}, {1 - factor, task.read(*block.terms[k % 2])}},
                          .nodes = impulse.size});
      for (const Part& part : block.parts) {
        task.run(
            force_,
            {part.cells.elements(task), task.read(part.ones), last, impulse, 2 * factor / bound},
            part.preparation);
      }
    });
  }

  /// Assembles the impulse, takes u_k from it, and adds that to the sum.
  void submit_term(std::size_t k, double weight) {
    const auto side = static_cast<int>(k % 2);
    if (halo_) {
      submit("assemble", [this, side](Task& task, std::size_t b) {
        const View<const double> shared = task.read(*blocks_[b].impulse).last(shared_nodes(b));
        if (!shared.empty()) halo_->publish(task, b, shared, side);
      });
      halo_->exchange(side);
    }
    submit("smoothing_term", [this, side, weight](Task& task, std::size_t b) {
      const Block& block = blocks_[b];
      const View<double> impulse = task.modify(*block.impulse);
      const View<double> term = task.modify(*block.terms[side]);
      if (shared_nodes(b) > 0) halo_->assemble(task, b, impulse.last(shared_nodes(b)), side);
      task.run(combine_, {.out = term,
                          .weight = task.read(*block.inverse_mass),
                          .terms = {{1, impulse}},
                          .nodes = term.size});
      task.run(combine_, {.out = task.modify(*block.sum),
                          .keep = 1,
                          .terms = {{weight, term}},
                          .nodes = term.size});
    });
  }

  /// For each block that has nodes of the matter.
  void submit(const char* name, const std::function<void(Task&, std::size_t)>& body) const {
    for (std::size_t b = 0; b < blocks_.size(); ++b) {
      if (blocks_[b].sum->empty()) continue;
      domain_.engine.graph().submit(name, domain_.engine.place_of(b),
                                    [body, b](Task& task) { body(task, b); });
    }
  }

  std::size_t shared_nodes(std::size_t b) const {
    return domain_.nodes[matter_][b].shared_ids.size();
  }

  using Combine = codelets::transport::Combine<double>;

  const Domain& domain_;
  Matter matter_;
  SmoothingLengths lengths_;
  runtime::Codelet<ForceAcoustic<double>> force_ = domain_.codelet<ForceAcoustic<double>>();
  runtime::Codelet<Combine> combine_ = domain_.codelet<Combine>();
  FieldSet fields_{domain_.engine};
  std::deque<Block> blocks_;
  std::optional<runtime::Halo<double>> halo_;
  runtime::WaitForTasks wait_;
};

}  // namespace

std::vector<double> smooth(const Domain& domain, std::span<const double> values,
                           const SmoothingLengths& lengths) {
  const runtime::World& world = domain.engine.world();
  world.together([&] {
    const double volume = lengths.horizontal * lengths.horizontal * lengths.vertical;
    if (!std::isnormal(volume) || lengths.horizontal < 0 || lengths.vertical < 0)
      throw InputError("smoothing: both lengths must be finite and above 0");
    const std::size_t points = domain.first_point(domain.blocks.size(), 0);
    if (values.size() != points ||
        !std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
      throw InputError(fmt::format(
          "smoothing: needs a finite value for each of rank {}'s {} points", world.rank(), points));
    }
  });
  std::vector<double> smoothed(values.begin(), values.end());
  for (const Matter matter : matters) {
    if (domain.has(matter)) Diffusion(domain, matter, lengths).apply(smoothed);
  }
  return smoothed;
}

}  // namespace starsem::waves
