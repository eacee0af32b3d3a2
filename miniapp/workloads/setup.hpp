// What the solvers of the workloads are built from.
#pragma once

#include "codelets/fd2d/points.hpp"
#include "miniapp/runtime/comm/dealing.hpp"
#include "miniapp/runtime/comm/halo.hpp"
#include "miniapp/workloads/solver.hpp"

namespace starsem::workloads {

using runtime::Array;
using runtime::Codelet;
using runtime::Task;

/// `bytes` are the whole mesh's arrays on the workers, and `host_bytes` what the set-up adds.
void require_memory(const runtime::Engine& engine, const Problem& problem, double bytes,
                    double host_bytes);

/// For a constant step, which shrinks so as to end on a duration. Throws InputError if the
/// problem's is above the limit.
TimeAxis constant_axis(const Problem& problem, double stability_limit);

using BlockBody = std::function<void(Task&, std::size_t block)>;

/// A task for each of this rank's blocks.
void submit_to_blocks(const runtime::Engine& engine, const char* name, std::size_t blocks,
                      const BlockBody& body,
                      runtime::Priority priority = runtime::Priority::normal);

template <class Operation>
Codelet<Operation> codelet_for(const runtime::Engine& engine, int degree = 4,
                               bool is_needed = true) {
  return {engine.selection.with_fallback("tensor"),
          std::span(engine.workers).first(is_needed ? engine.workers.size() : 0), degree};
}

/// Is moved to the worker now, rather than in the first step.
template <class T>
Array<T> array_on(const runtime::Place& place, const std::vector<T>& items) {
  Array<T> array{std::span(items)};
  array.allocate_on(place.worker);
  return array;
}

template <class To, class From>
std::vector<To> converted(const std::vector<From>& values) {
  return {values.begin(), values.end()};
}

template <template <class> class Kind, class Own>
std::unique_ptr<Solver> solver_in(Precision precision, const runtime::Engine& engine,
                                  const Own& problem) {
  if (precision == Precision::fp32) return std::make_unique<Kind<float>>(engine, problem);
  return std::make_unique<Kind<double>>(engine, problem);
}

/// Looks through one array of each block for a number that is not finite.
template <class Real>
class OverflowWatch {
 public:
  OverflowWatch(const runtime::Engine& engine, bool has_halves)
      : engine_(engine), has_halves_(has_halves) {}

  std::future<bool> submit(std::size_t blocks,
                           const std::function<View<const std::byte>(Task&, std::size_t)>& field) {
    while (found_.size() < blocks) found_.emplace_back(std::vector{0});
    submit_to_blocks(engine_, "find_overflow", blocks, [this, field](Task& task, std::size_t b) {
      task.run(find_, {has_halves_, field(task, b), task.modify(found_[b])});
    });
    std::vector<std::future<std::vector<int>>> answers;
    answers.reserve(blocks);
    for (const Array<int>& found : found_) answers.push_back(found.download_later());
    return std::async(std::launch::deferred, [answers = std::move(answers)]() mutable {
      return std::ranges::none_of(answers, [](auto& answer) { return answer.get()[0] != 0; });
    });
  }

 private:
  using Find = codelets::fd2d::FindOverflow<Real>;

  const runtime::Engine& engine_;
  bool has_halves_;
  Codelet<Find> find_ = codelet_for<Find>(engine_);
  std::vector<Array<int>> found_;
};

}  // namespace starsem::workloads
