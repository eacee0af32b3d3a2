// StarPU's idle workers spin. That is quickest on a core of their own, but on a shared one it holds
// up the very thread that they wait for, by a whole time slice.
#pragma once

namespace starsem::runtime {

/// While this exists, idle CPU workers take naps: at once if the rank is short of cores, and
/// otherwise when they have had no task for a while. Naps grow with the wait, so that they
/// seldom interrupt the threads of a set-up. Before its first, a worker only yields its core to any
/// thread that wants it.
class Idling {
 public:
  explicit Idling(bool is_cramped);
  ~Idling();
  Idling(const Idling&) = delete;
  Idling& operator=(const Idling&) = delete;

  /// A worker calls it after each task.
  static void note_work();

 private:
  bool is_cramped_;
  int hook_;
};

}  // namespace starsem::runtime
