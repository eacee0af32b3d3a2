#pragma once

#include <functional>
#include <utility>

namespace starsem::runtime {

/// While it lasts, every loop of tasks tells it how far it is, once a window and on all ranks.
/// Its function stops the loop by throwing, which it must do on all ranks together.
class Watcher {
 public:
  using Function = std::function<void(double share_done)>;

  explicit Watcher(Function function) : outer_(std::exchange(current, std::move(function))) {}
  ~Watcher() { current = std::move(outer_); }
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;

  static void tell(double share_done) {
    if (current) current(share_done);
  }

 private:
  static inline Function current;

  Function outer_;
};

}  // namespace starsem::runtime
