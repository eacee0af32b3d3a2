#pragma once

#include "codelets/fd2d/points.hpp"
#include "miniapp/workloads/fields/blocks.hpp"

namespace starsem::workloads {

/// Looks through one array of each block for a number that is not finite.
template <class Real>
class OverflowWatch {
 public:
  /// The answers start on the host, or the first check would stall the loop to pin memory for them.
  explicit OverflowWatch(Blocks& blocks)
      : blocks_(blocks),
        found_(blocks.declare<int>(
            "overflow", runtime::Role::scratch, [](std::size_t) { return 1; }, {},
            [](std::size_t, View<int> found) { found[0] = 0; })) {}

  template <class Stored>
  std::future<bool> submit(const PerBlock<Stored>& field) {
    blocks_.submit("find_overflow", [this, &field](Task& task, std::size_t b) {
      task.run(find_, {is_half<Stored>, task.read_bytes(field[b]), task.modify(found_[b])});
    });
    std::vector<std::future<std::vector<int>>> answers(blocks_.size());
    for (std::size_t b = 0; b < answers.size(); ++b) answers[b] = found_[b].download_later();
    return std::async(std::launch::deferred, [answers = std::move(answers)]() mutable {
      return std::ranges::none_of(answers, [](auto& answer) { return answer.get()[0] != 0; });
    });
  }

 private:
  using Find = codelets::fd2d::FindOverflow<Real>;

  const Blocks& blocks_;
  PerBlock<int> found_;
  Codelet<Find> find_ = blocks_.codelet<Find>();
};

}  // namespace starsem::workloads
