#pragma once

#include "codelets/registry/trial.hpp"
#include "mesh/generators/box.hpp"
#include "miniapp/driver/compare/fenced_array.hpp"
#include "miniapp/runtime/graph/graph.hpp"

namespace starsem::compare {

/// A box of elements about one unit wide, with every vertex moved at random.
codelets::TrialMesh trial_mesh(const mesh::GridIndex& elements, int degree);

/// The result arrays of a trial.
using Results = std::vector<std::vector<double>>;

/// The largest difference within any array, over that array's largest expected value.
/// It is infinite if a number in either is not finite.
double relative_difference(const Results& got, const Results& expected);

/// The share by which `got` is larger than `expected` on the whole. Rounding cancels in it.
double bias(const Results& got, const Results& expected);

/// One variant on its operation's trial, on one worker.
class TrialRun : private codelets::TrialHost {
 public:
  /// As the reference for a `candidate`, it gets the input of that one.
  TrialRun(runtime::Graph& graph, const runtime::Worker& worker, const Variant& variant,
           const codelets::TrialMesh& mesh, const VariantInfo* candidate = nullptr);

  /// Runs it once on the trial's input.
  Results results();

  /// Where results() has seen the variant write that it must not; empty if nowhere.
  const std::string& trespass() const { return trespass_; }

  /// How far apart rounding alone may put results that are stored in halves; 0 if none is.
  double storage_tolerance() const;

  /// The least time of several runs, by the device's own clock.
  double seconds(int repeats);

  /// What the operation must move if every array passes once through the memory bus.
  double bytes() const;

 private:
  struct Slot {
    Role role;
    FencedArray array;
  };

  /// What the variant prepared for one call.
  struct Private {
    FencedArray data, scratch;
    std::vector<std::int64_t> notes;
  };

  const codelets::TrialMesh& mesh() const override { return mesh_; }
  const VariantInfo& candidate() const override { return candidate_; }
  View<std::byte> array(Role role, const std::function<std::vector<std::byte>()>& make) override;
  void call(const std::function<void(const Variant&, const Launch&)>& run,
            const std::function<Prepared(const Variant&)>& prepare) override;

  void play(runtime::Task* task);
  double run_once();

  runtime::Graph& graph_;
  runtime::Worker worker_;
  const Variant& variant_;
  const codelets::TrialMesh& mesh_;
  const VariantInfo& candidate_;
  std::vector<Slot> slots_;
  std::vector<Private> preparations_;
  std::string trespass_;
  runtime::Task* task_ = nullptr;  ///< null while the arrays are made
  std::size_t next_slot_ = 0;
  std::size_t next_call_ = 0;
};

}  // namespace starsem::compare
