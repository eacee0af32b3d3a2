#include "miniapp/driver/compare/trial_run.hpp"

#include <algorithm>
#include <limits>

#include "mesh/blocks/block.hpp"
#include "mesh/geometry/gll.hpp"

namespace starsem::compare {
namespace {

template <class Real>
std::vector<double> widened(const std::vector<std::byte>& bytes) {
  const View<const Real> reals = view_of(bytes).as<const Real>();
  return {reals.begin(), reals.end()};
}

}  // namespace

codelets::TrialMesh trial_mesh(const mesh::GridIndex& elements, int degree) {
  const auto jitter = [](const mesh::Point& vertex) {
    std::ranlux24_base generator(std::lround(1 + dot(vertex, mesh::Point{1, 1e3, 1e6})));
    std::uniform_real_distribution<double> draw(-0.15, 0.15);
    return vertex + mesh::Point{draw(generator), draw(generator), draw(generator)};
  };
  const mesh::Point size =
      cast<double>(Vec3<mesh::GlobalId>{elements[0], elements[1], elements[2]});
  const mesh::Block block =
      mesh::make_block(mesh::BoxMesh({{}, size, elements, {}}, jitter), degree, 0, 1);
  codelets::TrialMesh trial{mesh::gll_basis(degree),
                            {block.node_of_point.begin(), block.node_of_point.end()},
                            {},
                            block.node_count};
  for (const mesh::Element& element : block.elements) trial.shapes.push_back(element.shape);
  return trial;
}

double relative_difference(const Results& got, const Results& expected) {
  double worst = 0;
  for (std::size_t a = 0; a < expected.size(); ++a) {
    double difference = 0;
    double size = std::numeric_limits<double>::min();
    for (std::size_t i = 0; i < expected[a].size(); ++i) {
      if (!std::isfinite(got[a][i] - expected[a][i])) return HUGE_VAL;
      difference = std::max(difference, std::abs(got[a][i] - expected[a][i]));
      size = std::max(size, std::abs(expected[a][i]));
    }
    worst = std::max(worst, difference / size);
  }
  return worst;
}

double bias(const Results& got, const Results& expected) {
  double excess = 0;
  double size = 0;
  for (std::size_t a = 0; a < expected.size(); ++a) {
    for (std::size_t i = 0; i < expected[a].size(); ++i) {
      excess += (got[a][i] - expected[a][i]) * expected[a][i];
      size += expected[a][i] * expected[a][i];
    }
  }
  return excess / size;
}

TrialRun::TrialRun(runtime::Graph& graph, const runtime::Worker& worker, const Variant& variant,
                   const codelets::TrialMesh& mesh, const VariantInfo* candidate)
    : graph_(graph),
      worker_(worker),
      variant_(variant),
      mesh_(mesh),
      candidate_(candidate != nullptr ? *candidate : variant) {
  play(nullptr);
}

void TrialRun::play(runtime::Task* task) {
  task_ = task;
  next_slot_ = next_call_ = 0;
  const codelets::TrialFunctions& functions = codelets::trials().at(variant_.operation);
  if (variant_.precision == Precision::fp32) {
    codelets::Trial<float> trial(*this);
    functions.fp32(trial);
  } else {
    codelets::Trial<double> trial(*this);
    functions.fp64(trial);
  }
}

View<std::byte> TrialRun::array(Role role, const std::function<std::vector<std::byte>()>& make) {
  if (task_ != nullptr) return slots_[next_slot_++].array.in(*task_);
  return slots_.emplace_back(Slot{role, {make(), slots_.size()}}).array.initial();
}

void TrialRun::call(const std::function<void(const Variant&, const Launch&)>& run,
                    const std::function<Prepared(const Variant&)>& prepare) {
  if (task_ == nullptr) {
    const Prepared prepared = prepare(variant_);
    // No call may count on what its scratch space holds, so that starts as NaNs.
    const std::vector scratch(prepared.scratch_bytes, std::byte{0xff});
    preparations_.push_back(
        {{prepared.data, slots_.size()}, {scratch, slots_.size() + 1}, prepared.notes});
    return;
  }
  Private& own = preparations_[next_call_++];
  const View<const std::byte> data = own.data.in(*task_);
  const View<std::byte> scratch = own.scratch.in(*task_);
  if (const auto launch = task_->launch(variant_, {}))
    run(variant_, {launch->stream, data, view_of(own.notes), scratch});
}

double TrialRun::run_once() {
  graph_.take_totals();
  graph_.submit("trial", {worker_}, [this](runtime::Task& task) { play(&task); });
  return graph_.take_totals()["trial"][worker_.device].seconds;
}

Results TrialRun::results() {
  for (Slot& slot : slots_) slot.array.reset();
  run_once();
  for (const Private& own : preparations_) {
    own.data.inspect("its prepared data", /*is_input=*/true, trespass_);
    own.scratch.inspect("its scratch space", /*is_input=*/false, trespass_);
  }
  Results results;
  for (const Slot& slot : slots_) {
    const bool is_input = slot.role == Role::read;
    const std::vector<std::byte> contents =
        slot.array.inspect(is_input ? "an input" : "a result", is_input, trespass_);
    if (is_input || slot.role == Role::unjudged) continue;
    const auto widen = variant_.precision == Precision::fp32 ? widened<float> : widened<double>;
    results.push_back((slot.role == Role::halves ? widened<Half> : widen)(contents));
  }
  return results;
}

double TrialRun::storage_tolerance() const {
  constexpr double half_round_off = 1.0 / 2048;
  return std::ranges::count(slots_, Role::halves, &Slot::role) > 0 ? 4 * half_round_off : 0;
}

double TrialRun::seconds(int repeats) {
  double least = HUGE_VAL;
  for (int i = 0; i < repeats; ++i) least = std::min(least, run_once());
  return least;
}

double TrialRun::bytes() const {
  std::size_t total = 0;
  for (const Slot& slot : slots_)
    total += slot.array.size() * (slot.role >= Role::modified ? 2 : 1);
  return static_cast<double>(total);
}

}  // namespace starsem::compare
