#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace starsem::runtime {

/// All ranks throw it together, once they have saved their work. The program exits with status 75.
class Stopped : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The MPI ranks of a run; without a launcher, one. A process makes a single World, which starts
/// MPI unless the program has. Every rank must make the same calls in the same order, except where
/// noted.
class World {
 public:
  /// With this variable set to 1, a process is the only rank whatever started it, and calls no MPI.
  static constexpr const char* alone_variable = "STARSEM_ALONE";

  World();
  ~World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return rank_ == 0; }
  int rank_on_node() const { return rank_on_node_; }

  /// Throws InputError if a launcher started several processes, and each came up as the only rank.
  void refuse_lone_copies() const;

  void barrier() const;
  std::vector<double> sum(std::vector<double> values) const;
  std::vector<std::int64_t> min(std::vector<std::int64_t> values) const;
  double sum(double value) const { return sum(std::vector{value})[0]; }
  double max(double value) const;
  double min(double value) const { return -max(-value); }

  /// Every rank's text, in order of rank.
  std::vector<std::string> gather(const std::string& text) const;
  std::vector<std::string> gather_on_node(const std::string& text) const;

  /// Runs work that needs no communication. If it throws on any rank, all throw that error.
  void together(const std::function<void()>& work) const;

  /// The same, for work that rank 0 does alone.
  void on_root(const std::function<void()>& work) const;

  /// The same, for work that the ranks do one after another.
  void in_turn(const std::function<void()>& work) const;

  /// Runs a whole program, and returns its exit status. An error is printed once. One that the
  /// ranks do not share ends them all on the spot, because unwinding would wait for the others.
  int run(const std::function<void()>& program) const;

  /// Prints an error and ends all ranks now. Any thread may call it.
  [[noreturn]] static void abort(const std::exception& error);

 private:
  struct Communicators;

  int fail(const std::exception& error) const;

  std::unique_ptr<Communicators> communicators_;
  bool started_mpi_ = false;
  int rank_ = 0;
  int size_ = 1;
  int rank_on_node_ = 0;
};

}  // namespace starsem::runtime
