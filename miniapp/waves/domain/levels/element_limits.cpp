#include "miniapp/waves/domain/levels/element_limits.hpp"

#include <Eigen/Eigenvalues>

#include "codelets/registry/builtin.hpp"
#include "mesh/geometry/scramble.hpp"
#include "miniapp/waves/domain/body.hpp"
#include "miniapp/waves/domain/levels/springs.hpp"

namespace starsem::waves {
namespace {

/// They leave the step 0.2% too large on average, and seldom more than 2%.
constexpr int element_iterations = 10;
/// So many elements fill the lanes of a CPU's force, and stay in its cache.
constexpr std::size_t elements_at_once = 16;

/// The Lanczos recurrence for M^(−½) K M^(−½), in each of some elements apart.
template <class Real>
class ElementModes {
 public:
  ElementModes(const Domain& domain, std::size_t block, std::span<const LocalId> elements)
      : springs_(domain, block, elements), count_(std::ssize(elements)) {
    const int points = springs_.basis.points_per_element();
    for (Eigen::Index i = 0; i < vector_.size(); ++i) {
      const Eigen::Index point = i / layout_.components;
      const mesh::Turn turn = domain.blocks[block].elements[elements[point / points]].turn;
      const int place = turn.old_place(static_cast<int>(point % points), springs_.basis.size());
      scale_(i) = 1 / std::sqrt(springs_.mass[point]);
      // The highest modes lie where the masses are least.
      vector_(i) = scale_(i) * static_cast<Real>(mesh::noise(3 * place + i % layout_.components));
    }
  }

  std::vector<double> largest_eigenvalues(const codelets::Selection& selection) {
    with_spring_force<Real>(
        springs_.matter, springs_.elements(), view_of(springs_.stiffness), view_of(value_),
        view_of(impulse_), 1, [&]<class Force>(const Force& force) {
          static std::mutex one_at_a_time;
          std::unique_lock lock(one_at_a_time);
          const Variant& variant = selection.pick({Force::name, Device::cpu, precision_of<Real>,
                                                   springs_.basis.degree, springs_.is_curved});
          lock.unlock();
          const Prepared prepared = variant.prepare(force);
          const mesh::RawVector<std::byte> data(prepared.data.begin(), prepared.data.end());
          iterate(
              [&] { variant.run(force, {nullptr, view_of(data), view_of(prepared.notes), {}}); });
        });
    std::vector<double> largest(count_);
    Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
    for (Eigen::Index e = 0; e < count_; ++e) {
      solver.computeFromTridiagonal(diagonal_.col(e), lengths_.col(e).tail(element_iterations - 1),
                                    Eigen::EigenvaluesOnly);
      largest[e] = solver.eigenvalues().maxCoeff();
    }
    return largest;
  }

 private:
  /// A column for each element.
  using Columns = Eigen::Array<Real, Eigen::Dynamic, Eigen::Dynamic>;

  void iterate(const std::function<void()>& run_force) {
    Columns before = Columns::Zero(rows_, count_);
    Columns product(rows_, count_);
    for (int step = 0; step < element_iterations; ++step) {
      for (Eigen::Index e = 0; e < count_; ++e) {
        const Real length = vector_.col(e).matrix().stableNorm();
        lengths_(step, e) = length;
        if (length > 0) vector_.col(e) *= 1 / length;
      }
      Columns::Map(value_.data(), rows_, count_) = scale_ * vector_;
      std::ranges::fill(impulse_, 0);
      run_force();
      const auto nodes = std::ssize(springs_.mass);
      Columns::Map(product.data(), layout_.components, nodes) =
          Columns::Map(impulse_.data(), layout_.stride, nodes).topRows(layout_.components);
      product *= -scale_;
      for (Eigen::Index e = 0; e < count_; ++e) {
        const Real alpha = (product.col(e) * vector_.col(e)).sum();
        diagonal_(step, e) = alpha;
        before.col(e) = product.col(e) - alpha * vector_.col(e) -
                        static_cast<Real>(lengths_(step, e)) * before.col(e);
      }
      vector_.swap(before);
    }
  }

  Springs<Real> springs_;
  Eigen::Index count_;
  codelets::NodalLayout layout_ = layouts[springs_.matter];
  Eigen::Index rows_ = layout_.components * springs_.basis.points_per_element();
  Columns scale_{rows_, count_}, vector_{rows_, count_};
  mesh::RawVector<Real> value_ = mesh::filled<Real>(vector_.size(), 0);
  mesh::RawVector<Real> impulse_ = mesh::filled<Real>(layout_.stride * springs_.mass.size(), 0);
  Eigen::MatrixXd diagonal_{element_iterations, count_}, lengths_{element_iterations, count_};
};

/// A halo can only add. But of a sum of a few powers of 32, the largest is the leading digit.
void take_largest_copies(const Domain& domain, Matter matter,
                         std::vector<mesh::RawVector<std::int16_t>>& at_nodes) {
  constexpr int bits = 5, lowest = -1000;
  std::vector<std::vector<double>> powers(at_nodes.size());
  const auto for_each_shared = [&](const auto& visit) {
    for (std::size_t b = 0; b < at_nodes.size(); ++b) {
      const mesh::NodeSubset& own = domain.nodes[matter][b];
      powers[b].resize(own.shared_ids.size());
      for (std::size_t node = domain.blocks[b].first_shared(); node < at_nodes[b].size(); ++node) {
        if (own.of_node[node] != mesh::NodeSubset::absent)
          visit(at_nodes[b][node], powers[b][own.of_node[node] - own.first_shared()]);
      }
    }
  };
  for_each_shared([](int value, double& power) { power = std::ldexp(1, bits * value + lowest); });
  const runtime::Codelet<Assemble<double>> add(codelets::Selection(codelets::builtin_variants()),
                                               domain.engine.workers, domain.region.degree);
  runtime::Halo<double>(domain.engine, domain.halo_plans[matter], add, 1, 1).sum_on_host(powers);
  for_each_shared([](std::int16_t& value, double sum) {
    value = static_cast<std::int16_t>((std::ilogb(sum) - lowest) / bits);
  });
}

}  // namespace

template <class Real>
OfElements<Notch> element_limits(const Domain& domain, std::int64_t stride) {
  OfElements<Notch> limits;
  for (const mesh::Block& block : domain.blocks)
    limits.emplace_back(block.elements.size(), unmeasured);
  std::vector<std::pair<std::size_t, std::vector<LocalId>>> batches;
  for (const Group& group : domain.groups) {
    for (std::size_t e = group.first, taken = 0; e < group.first + group.size; ++e) {
      if (mesh::scramble(domain.blocks[group.block].elements[e].id) % stride != 0) continue;
      if (taken++ % elements_at_once == 0) batches.push_back({group.block, {}});
      batches.back().second.push_back(static_cast<LocalId>(e));
    }
  }
  const codelets::Selection selection(codelets::builtin_variants());
  const auto measure = [&](std::size_t i) {
    const auto& [block, elements] = batches[i];
    const std::vector<double> largest =
        ElementModes<Real>(domain, block, elements).largest_eigenvalues(selection);
    for (std::size_t e = 0; e < elements.size(); ++e)
      limits[block][elements[e]] = notch_below(2 / std::sqrt(largest[e]));
  };
  mesh::for_each_in_parallel(batches.size(), measure, /*least_worth_a_thread=*/2);
  return limits;
}

std::vector<mesh::RawVector<std::int16_t>> spread_to_nodes(const Domain& domain, Matter matter,
                                                           const OfElements<std::int16_t>& values) {
  const std::size_t points = domain.basis.points_per_element();
  std::vector<mesh::RawVector<std::int16_t>> at_nodes(domain.blocks.size());
  for (std::size_t b = 0; b < at_nodes.size(); ++b)
    at_nodes[b] = mesh::filled<std::int16_t>(domain.blocks[b].node_count, 0);
  for (const Group& group : domain.groups) {
    if (group.matter() != matter) continue;
    const std::int16_t* own = &values[group.block][group.first];
    mesh::for_each_point_by_node(
        std::span(domain.blocks[group.block].node_of_point)
            .subspan(group.first * points, group.size * points),
        points, [&, &largest = at_nodes[group.block]](std::size_t i, LocalId node) {
          largest[node] = std::max(largest[node], own[i / points]);
        });
  }
  if (domain.dealing.blocks > 1 && domain.has(matter))
    take_largest_copies(domain, matter, at_nodes);
  return at_nodes;
}

OfElements<Notch> raised_by_neighbours(const Domain& domain, OfElements<Notch> limits,
                                       int notches) {
  for (const Group& group : domain.groups) {
    if (group.matter() != Matter::solid || group.is_in_pml()) continue;
    for (std::size_t e = group.first; e < group.first + group.size; ++e) {
      const auto& faces = domain.blocks[group.block].elements[e].boundary;
      if (std::ranges::count(faces, mesh::no_boundary) >= 5)
        limits[group.block][e] = static_cast<Notch>(limits[group.block][e] + notches);
    }
  }
  return limits;
}

OfElements<Notch> with_buffers(const Domain& domain, OfElements<Notch> limits) {
  double least = unmeasured;
  for (const std::vector<Notch>& own : limits)
    least = std::min<double>(least, std::ranges::min(own));
  const int top = static_cast<int>(domain.engine.world().min(least)) + largest_spread;
  OfElements<std::int16_t> below_top = limits;
  for (std::vector<std::int16_t>& own : below_top) {
    for (std::int16_t& value : own) value = static_cast<std::int16_t>(std::max(0, top - value));
  }
  for (const Matter matter : matters) {
    const auto at_nodes = spread_to_nodes(domain, matter, below_top);
    for (const Group& group : domain.groups) {
      if (group.matter() != matter || group.is_in_pml()) continue;
      mesh::for_each_in_parallel(group.size, [&](std::size_t e) {
        std::int16_t most = 0;
        for (const LocalId node : domain.blocks[group.block].nodes_of(group.first + e))
          most = std::max(most, at_nodes[group.block][node]);
        limits[group.block][group.first + e] = static_cast<Notch>(top - most);
      });
    }
  }
  return limits;
}

template OfElements<Notch> element_limits<float>(const Domain&, std::int64_t);
template OfElements<Notch> element_limits<double>(const Domain&, std::int64_t);

}  // namespace starsem::waves
