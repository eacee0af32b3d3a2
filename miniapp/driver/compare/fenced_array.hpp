#pragma once

#include "miniapp/runtime/graph/task.hpp"

namespace starsem::compare {

/// An array of a trial between two fences, which show whether a variant wrote outside it.
class FencedArray {
 public:
  /// Arrays with different seeds have different fences.
  FencedArray(const std::vector<std::byte>& contents, std::size_t seed);

  std::size_t size() const;
  /// The contents that it starts with, in host memory.
  View<std::byte> initial();
  View<std::byte> in(runtime::Task& task);

  /// Puts those contents and the fences back.
  void reset() { array_.upload(initial_); }

  struct Outcome {
    std::vector<std::byte> contents;
    bool is_changed, is_written_before, is_written_past;
  };

  /// What the tasks have made of it.
  Outcome outcome() const;

 private:
  std::vector<std::byte> initial_;  ///< with the fences
  runtime::Array<std::byte> array_;
};

}  // namespace starsem::compare
