#pragma once

#include "codelets/elements/element_point.hpp"
#include "miniapp/waves/stepping/frame.hpp"
#include "miniapp/waves/stepping/wavefield.hpp"

namespace starsem::waves {

/// Brings a movie's frames home. A frame is handed over only when the next is due, so that
/// submission does not wait for it. The field must track all nodes.
template <class Real>
class Camera {
 public:
  Camera(const Body<Real>& body, const Movie& movie, double dt)
      : body_(body), movie_(movie), dt_(dt), snapshot_(body, /*is_forward=*/false) {}

  /// For the step to fill, if it is wanted.
  Snapshot<Real>* snapshot_for(std::int64_t step) {
    return movie_.wants && movie_.wants(step) ? &snapshot_ : nullptr;
  }

  void step_submitted(std::int64_t step, Wavefield<Real>& field) {
    if (snapshot_for(step) == nullptr) return;
    flush();
    step_ = step;
    for (std::size_t b = 0; b < snapshot_.blocks.size(); ++b) {
      for (const Matter matter : matters) {
        const auto& saved = snapshot_.blocks[b][matter];
        for (const Array<Real>* array :
             {&saved.field, &std::as_const(field.block(b)[matter].velocity), &saved.acceleration}) {
          arriving_.push_back(array->download_later());
        }
      }
      for (const Array<Real>& kept : field.block(b).coriolis)
        arriving_.push_back(kept.download_later());
    }
  }

  void flush() {
    if (!step_) return;
    Frame frame{*step_, std::vector<PerMatter<Frame::Motion>>(snapshot_.blocks.size()), {}, dt_};
    step_.reset();
    auto next = arriving_.begin();
    for (PerMatter<Frame::Motion>& block : frame.blocks) {
      for (const Matter matter : matters) {
        for (std::vector<double>& reals : block[matter])
          std::ranges::copy(next++->get(), std::back_inserter(reals));
        // The field's velocity is half a step ahead.
        for (std::size_t i = 0; i < block[matter][1].size(); ++i)
          block[matter][1][i] -= dt_ / 2 * block[matter][2][i];
      }
      frame.coriolis.push_back(coriolis_of(frame.coriolis.size(), next));
    }
    arriving_.clear();
    movie_.take(frame);
  }

 private:
  /// From the planes of the block's runs, which are the next to arrive.
  std::vector<Pair<double>> coriolis_of(std::size_t b, auto& next) const {
    std::vector<Pair<double>> all;
    const int points = body_.domain().basis.points_per_element();
    for (const ElementRun<Real>& run : body_.blocks()[b].runs) {
      const std::vector<Real> reals = next++->get();
      if (reals.empty()) continue;
      all.resize(run.first * points);
      for (std::size_t i = 0; i < run.points(); ++i) {
        const std::size_t item = codelets::point_in_run(i, points).index(0, 1);
        all.push_back({reals[2 * item], reals[2 * item + 1]});
      }
    }
    return all;
  }

  const Body<Real>& body_;
  const Movie& movie_;
  double dt_;
  Snapshot<Real> snapshot_;
  std::optional<std::int64_t> step_;
  std::vector<std::future<std::vector<Real>>> arriving_;
  runtime::WaitForTasks wait_;
};

}  // namespace starsem::waves
