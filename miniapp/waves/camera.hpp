#pragma once

#include "miniapp/waves/frame.hpp"
#include "miniapp/waves/wavefield.hpp"

namespace starsem::waves {

/// Brings a movie's frames home. A frame is handed over only when the next is due, so that
/// submission does not wait for it. The field must track all nodes.
template <class Real>
class Camera {
 public:
  Camera(const Body<Real>& body, const Movie& movie, double dt)
      : movie_(movie), dt_(dt), snapshot_(body, /*is_forward=*/false) {}

  /// For the step to fill, if it is wanted.
  Snapshot<Real>* snapshot_for(std::int64_t step) {
    return movie_.wants && movie_.wants(step) ? &snapshot_ : nullptr;
  }

  void step_submitted(std::int64_t step, Wavefield<Real>& field) {
    if (snapshot_for(step) == nullptr) return;
    flush();
    step_ = step;
    for (std::size_t b = 0; b < snapshot_.blocks.size(); ++b) {
      for (const Phase phase : phases) {
        const auto& saved = snapshot_.blocks[b][phase];
        for (const Array<Real>* array :
             {&saved.field, &std::as_const(field.block(b)[phase].velocity), &saved.acceleration}) {
          arriving_.push_back(array->download_later());
        }
      }
    }
  }

  void flush() {
    if (!step_) return;
    Frame frame{*step_, std::vector<PerPhase<Frame::Motion>>(snapshot_.blocks.size())};
    step_.reset();
    auto next = arriving_.begin();
    for (PerPhase<Frame::Motion>& block : frame.blocks) {
      for (const Phase phase : phases) {
        for (std::vector<double>& reals : block[phase])
          std::ranges::copy(next++->get(), std::back_inserter(reals));
        // The field's velocity is half a step ahead.
        for (std::size_t i = 0; i < block[phase][1].size(); ++i)
          block[phase][1][i] -= dt_ / 2 * block[phase][2][i];
      }
    }
    arriving_.clear();
    movie_.take(frame);
  }

 private:
  const Movie& movie_;
  double dt_;
  Snapshot<Real> snapshot_;
  std::optional<std::int64_t> step_;
  std::vector<std::future<std::vector<Real>>> arriving_;
  runtime::WaitForTasks wait_;
};

}  // namespace starsem::waves
