#pragma once

#include "miniapp/waves/stepping/frame.hpp"
#include "miniapp/waves/stepping/wavefield.hpp"

namespace starsem::waves {

/// The term that gathers a movie's frames on the workers, and brings them home. The movie takes a
/// frame only when the steps up to a later one have been submitted, so those go on meanwhile.
template <class Real>
class Camera {
 public:
  /// All ranks make the same calls.
  Camera(Wavefield<Real>& field, Movie movie);

  /// Returns whether the step has a frame. Its forces and its update must then be kept apart.
  bool before_step(std::int64_t step);
  void step_submitted(std::int64_t step);
  /// Hands over all the frames of the steps submitted.
  void flush();
  /// For a checkpoint to rely on those.
  void secure();

 private:
  /// The movie's nodes in one matter of one block.
  struct Part {
    std::size_t block;
    Matter matter;
    int orders;                                    ///< of Frame::Motion
    std::vector<const runtime::Buffer*> frames{};  ///< which the steps fill in turn
    typename Wavefield<Real>::Action gather{};
  };
  struct Shipment {
    std::int64_t step;
    std::vector<std::future<std::vector<Real>>> parts{};
    std::map<std::size_t, std::future<std::vector<Real>>> coriolis{};  ///< by group
  };

  std::size_t nodes_in(std::size_t block, Matter matter) const;
  int orders_in(Matter matter) const;
  std::size_t frames_under_way() const;
  template <class Own>
  void add_term(Wavefield<Real>& field, const Own& own);
  void hand_over_oldest();

  const Wavefield<Real>& field_;
  const Domain& domain_ = field_.domain;
  Movie movie_;
  std::size_t depth_ = frames_under_way();
  FieldSet fields_{domain_.engine};
  std::deque<Part> parts_;
  std::deque<Shipment> arriving_;
  runtime::WaitForTasks wait_;
};

}  // namespace starsem::waves
