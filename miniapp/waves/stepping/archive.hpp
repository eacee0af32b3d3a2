#pragma once

#include "miniapp/waves/domain/body.hpp"
#include "miniapp/waves/stepping/restart.hpp"

namespace starsem::waves {

/// Moves arrays into a saved state, or out of one, so that one list of them serves both ways.
/// A table has zeros for the nodes or elements that its arrays do not cover.
template <class Real>
class Archive {
 public:
  struct Table {
    std::string name;
    std::size_t columns;
    bool in_halves = false;
    std::size_t planes = 0;  ///< if the arrays are in planes, whose padding is then left out
  };
  /// These give the array of a block, or of a run in it.
  using OfBlock = std::function<Array<Real>&(std::size_t)>;
  using OfRun = std::function<Array<Real>&(std::size_t, std::size_t)>;

  static Archive saving(const Body<Real>& body, SavedState& state) { return {body, state, &state}; }
  static Archive restoring(const Body<Real>& body, const SavedState& state) {
    return {body, state, nullptr};
  }

  bool is_saving() const { return target_ != nullptr; }

  void at_nodes(const Table& table, Matter matter, const OfBlock& array);
  /// An empty array is skipped.
  void at_points(const Table& table, const OfRun& array);

  /// The rows of one block, in the order of the matter's nodes.
  void put_rows(const Table& table, Matter matter, std::size_t b, const std::vector<double>& rows);
  std::vector<double> get_rows(const Table& table, Matter matter, std::size_t b) const;

 private:
  Archive(const Body<Real>& body, const SavedState& state, SavedState* target)
      : body_(body), state_(state), target_(target) {}

  const Body<Real>& body_;
  const SavedState& state_;
  SavedState* target_;
};

}  // namespace starsem::waves
