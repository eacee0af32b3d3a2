// One step of Adams-Bashforth 3, for each block:
//
//   assemble (ghost edges) ──▶ rot, div ──▶ laplacian ──▶ makeext ──▶ update ── halo ──▶
//
// rot and div are recomputed around the block, so that only u is exchanged.
#include <numeric>

#include "miniapp/icon/patch.hpp"
#include "miniapp/workloads/setup.hpp"
#include "starsem/operations/icon.hpp"
#include "starsem/operations/makeext.hpp"

namespace starsem::icon {
namespace {

using namespace workloads;

template <class Real>
class Diffusion : public Solver {
 public:
  Diffusion(const runtime::Engine& engine, const Problem& problem)
      : engine_(engine), problem_(problem) {
    const GlobalId cells = problem.grid->cell_count();
    elements = cells * problem.levels;
    unknowns = 1.5 * static_cast<double>(elements);
    cost = static_cast<double>(elements) / 50;
    const double values = static_cast<double>(cells) * stride_;
    require_memory(engine, problem, 11 * sizeof(Real) * values + 120.0 * static_cast<double>(cells),
                   32 * values + 600.0 * static_cast<double>(cells));
    // A block's words of four levels, and its edges, are counted in 32 bits.
    const mesh::Dealing dealing =
        deal_blocks(engine, cost, 1 + cells * std::max(stride_, 8) / 2'000'000'000, cells);
    blocks = dealing.blocks;
    const int rank = engine.world().rank();
    for (int id = dealing.first_block(rank); id < dealing.first_block(rank + 1); ++id)
      patches_.emplace_back(problem, id, blocks);
    const double length = number_edges();
    const double fastest = problem.grid->spectral_bound() / (length * length);
    axis = constant_axis(problem, 6.0 / 11 / (problem.viscosity * fastest));

    engine.world().together([&] {
      for (std::size_t b = 0; b < patches_.size(); ++b) parts_.push_back(make_part(b));
    });
    if (blocks == 1) return;
    const std::vector<mesh::Loans> loans(patches_.begin(), patches_.end());
    halo_ = std::make_unique<runtime::Halo<Real>>(engine, mesh::plan_ghosts(loans, dealing),
                                                  codelet_for<Assemble<Real>>(engine), stride_,
                                                  stride_);
    submit("assemble", [this](Task& task, std::size_t b) { publish(task, b); });
    halo_->exchange();
  }

  void submit_step() override {
    submit_laplacian();
    constexpr Real weights[3][3] = {
        {1, 0, 0}, {1.5, -0.5, 0}, {Real{23} / 12, Real{-16} / 12, Real{5} / 12}};
    const Real* e = weights[std::min<std::int64_t>(steps_done, 2)];
    const Extrapolation<Real> w{e[0], e[1], e[2], static_cast<Real>(problem_.viscosity * axis.dt)};
    submit("makeext_scalar", [this, w, n = steps_done](Task& task, std::size_t b) {
      Part& part = parts_[b];
      task.run(makeext_, {w, task.modify(part.laplacian), task.read(part.history[(n + 1) % 2]),
                          task.modify(part.history[n % 2])});
    });
    submit("icon_update", [this](Task& task, std::size_t b) {
      Part& part = parts_[b];
      task.run(update_,
               {task.read(part.laplacian), task.modify(part.u).slice(0, part.laplacian.size())});
      if (halo_) publish(task, b);
    });
    if (halo_) halo_->exchange();
    ++steps_done;
  }

  std::future<bool> submit_check() override {
    return watch_.submit(parts_.size(), [this](Task& task, std::size_t b) {
      return task.read(parts_[b].u).template as<const std::byte>();
    });
  }

  std::vector<double> state() const override {
    std::vector<double> all;
    for (const Part& part : parts_) {
      const std::vector<Real> u = part.u.download();
      all.insert(all.end(), u.begin(), u.begin() + part.laplacian.size());
    }
    return all;
  }

  void tabulate(const TableSink& sink) override {
    runtime::Graph::wait();
    for (Part& part : parts_) {
      for (Array<Real>* term : {&part.t1, &part.t2}) *term = Array<Real>(part.laplacian.size());
    }
    submit_laplacian();
    const auto of = [this](Array<Real> Part::* array) {
      return
          [this, array](std::size_t b) { return converted<double>((parts_[b].*array).download()); };
    };
    icon::tabulate(problem_, patches_,
                   {stride_, of(&Part::u), of(&Part::rot), of(&Part::div), of(&Part::t1),
                    of(&Part::t2), of(&Part::laplacian)},
                   sink);
  }

  /// The norm has the weights l d.
  Figures figures() override {
    if (!problem_.is_exact) return {};
    std::vector<double> sums(2);
    engine_.world().together([&] {
      for (std::size_t b = 0; b < parts_.size(); ++b) {
        const std::vector<double> exact =
            patches_[b].sample(problem_, axis.at(steps_done), stride_);
        const std::vector<Real> u = parts_[b].u.download();
        for (std::size_t i = 0; i < exact.size(); ++i) {
          const mesh::EdgeGeometry& edge = patches_[b].geometry.edges[i / stride_];
          sums[0] += edge.length * edge.dual_length * std::pow(u[i] - exact[i], 2);
          sums[1] += edge.length * edge.dual_length * std::pow(exact[i], 2);
        }
      }
    });
    sums = engine_.world().sum(sums);
    return {{"relative_error", sums[0] == 0 ? 0 : std::sqrt(sums[0] / sums[1])}};
  }

 private:
  struct Part {
    Array<LocalId> vertex_edge, cell_edge, edge_vertex, edge_cell;
    Array<Real> rot_factors, div_factors, edge_factors;
    Array<Real> u;  ///< on its own edges, and then on the ghosts
    Array<Real> rot, div, laplacian;
    std::array<Array<Real>, 2> history;
    Array<Real> t1{}, t2{};  ///< only for the results
  };

  /// Gives each patch its first edge, and returns the edges' mean length.
  double number_edges() {
    std::vector<double> counts(blocks + 1);
    double length = 0;
    for (const Patch& patch : patches_) {
      counts[patch.id + 1] = static_cast<double>(patch.own_edges);
      for (std::size_t e = 0; e < patch.own_edges; ++e) length += patch.geometry.edges[e].length;
    }
    counts = engine_.world().sum(counts);
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    for (Patch& patch : patches_) patch.first_edge = std::llround(counts[patch.id]);
    // Rounded, so that the order of the sum cannot change the default step.
    return static_cast<float>(engine_.world().sum(length) / counts.back());
  }

  Part make_part(std::size_t b) const {
    const Patch& patch = patches_[b];
    const runtime::Place place = engine_.place_of(b);
    const auto table = [&](const auto& rows, std::size_t count) {
      const auto entries = view_of(rows).slice(0, count).template as<const LocalId>();
      return array_on(place, std::vector(entries.begin(), entries.end()));
    };
    const auto zeros = [&](std::size_t items) {
      return array_on(place, std::vector<Real>(items * stride_));
    };
    std::vector<Real> edge_factors;
    for (const mesh::EdgeGeometry& edge : std::span(patch.geometry.edges).first(patch.own_edges)) {
      edge_factors.push_back(edge.orientation / edge.length);
      edge_factors.push_back(1 / edge.dual_length);
    }
    std::vector<Real> u = converted<Real>(patch.sample(problem_, axis.start, stride_));
    u.resize(patch.edge_cell.size() * stride_);
    return {table(patch.vertex_edge, patch.vertex_edge.size()),
            table(patch.cell_edge, patch.cell_edge.size()),
            table(patch.edge_vertex, patch.own_edges),
            table(patch.edge_cell, patch.own_edges),
            array_on(place, converted<Real>(patch.geometry.rot_factors)),
            array_on(place, converted<Real>(patch.geometry.div_factors)),
            array_on(place, edge_factors),
            array_on(place, u),
            zeros(patch.vertex_edge.size()),
            zeros(patch.cell_edge.size()),
            zeros(patch.own_edges),
            {zeros(patch.own_edges), zeros(patch.own_edges)}};
  }

  void submit(const char* name, const BlockBody& body) {
    submit_to_blocks(engine_, name, parts_.size(), body);
  }

  void publish(Task& task, std::size_t b) { halo_->publish(task, b, task.read(parts_[b].u)); }

  void submit_laplacian() {
    if (halo_) {
      submit("assemble", [this](Task& task, std::size_t b) {
        Part& part = parts_[b];
        halo_->assemble(task, b, task.modify(part.u).last(part.u.size() - part.laplacian.size()));
      });
    }
    submit("icon_rot", [this](Task& task, std::size_t b) {
      Part& part = parts_[b];
      task.run(rot_, {{stride_, task.read(part.vertex_edge), task.read(part.rot_factors),
                       task.read(part.u), task.write(part.rot)}});
    });
    submit("icon_div", [this](Task& task, std::size_t b) {
      Part& part = parts_[b];
      task.run(div_, {{stride_, task.read(part.cell_edge), task.read(part.div_factors),
                       task.read(part.u), task.write(part.div)}});
    });
    submit("icon_laplacian", [this](Task& task, std::size_t b) {
      Part& part = parts_[b];
      task.run(laplacian_, {stride_, task.read(part.edge_vertex).template as<const Pair<LocalId>>(),
                            task.read(part.edge_cell).template as<const Pair<LocalId>>(),
                            task.read(part.edge_factors).template as<const Pair<Real>>(),
                            task.read(part.rot), task.read(part.div), task.write(part.laplacian),
                            task.write(part.t1), task.write(part.t2)});
    });
  }

  const runtime::Engine& engine_;
  const Problem& problem_;
  /// Levels of zeros fill the last word of four, unless there are only a few.
  int stride_ = problem_.levels < 3 ? problem_.levels : (problem_.levels + 3) / 4 * 4;
  Codelet<IconRot<Real>> rot_ = codelet_for<IconRot<Real>>(engine_);
  Codelet<IconDiv<Real>> div_ = codelet_for<IconDiv<Real>>(engine_);
  Codelet<IconLaplacian<Real>> laplacian_ = codelet_for<IconLaplacian<Real>>(engine_);
  Codelet<MakeextScalar<Real>> makeext_ = codelet_for<MakeextScalar<Real>>(engine_);
  Codelet<IconUpdate<Real>> update_ = codelet_for<IconUpdate<Real>>(engine_);
  std::vector<Patch> patches_;
  std::vector<Part> parts_;
  std::unique_ptr<runtime::Halo<Real>> halo_;
  OverflowWatch<Real> watch_{engine_, false};
  runtime::WaitForTasks wait_;
};

}  // namespace

std::unique_ptr<workloads::Solver> Problem::set_up(const runtime::Engine& engine,
                                                   Precision precision) const {
  return workloads::solver_in<Diffusion>(precision, engine, *this);
}

}  // namespace starsem::icon
