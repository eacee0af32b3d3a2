#include "miniapp/runtime/comm/world.hpp"

#include <fmt/format.h>
#include <mpi.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

#include <chrono>
#include <cstdlib>
#include <numeric>
#include <thread>

#include "starsem/error.hpp"

namespace starsem::runtime {
namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;

constexpr int other_status = 1;
constexpr int input_status = 2;
constexpr int numerical_status = 3;
constexpr int stopped_status = 75;

/// A failure, other than of the input or the numerics, that all ranks throw together.
class SharedError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

int status_of(const std::exception& error) {
  if (dynamic_cast<const InputError*>(&error) != nullptr) return input_status;
  return dynamic_cast<const NumericalError*>(&error) != nullptr ? numerical_status : other_status;
}

const char* message_of(const std::exception& error) {
  const bool out_of_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  return out_of_memory ? "out of memory; use more nodes or a smaller mesh" : error.what();
}

void print(const std::exception& error) {
  std::fflush(stdout);
  fmt::print(stderr, "starsem: error: {}\n", message_of(error));
}

/// Sleeps while it waits, because MPI's own wait would spin on a core that a worker needs.
bool wait(MPI_Request& request,
          steady_clock::time_point deadline = steady_clock::time_point::max()) {
  for (int done = 0;; std::this_thread::sleep_for(20us)) {
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    if (done != 0 || steady_clock::now() > deadline) return done != 0;
  }
}

template <class T>
std::vector<T> reduce(std::vector<T> values, MPI_Datatype type, MPI_Op op, MPI_Comm ranks) {
  if (ranks == MPI_COMM_NULL) return values;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), type, op, ranks,
                 &request);
  wait(request);
  return values;
}

std::vector<std::string> gather_over(MPI_Comm ranks, const std::string& text) {
  if (ranks == MPI_COMM_NULL) return {text};
  int size = 0;
  MPI_Comm_size(ranks, &size);
  const int length = static_cast<int>(text.size());
  std::vector<int> lengths(size);
  MPI_Allgather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, ranks);
  std::vector<int> offsets(size);
  std::exclusive_scan(lengths.begin(), lengths.end(), offsets.begin(), 0);
  std::string all(offsets.back() + lengths.back(), ' ');
  MPI_Allgatherv(text.data(), length, MPI_CHAR, all.data(), lengths.data(), offsets.data(),
                 MPI_CHAR, ranks);
  std::vector<std::string> texts(size);
  for (int rank = 0; rank < size; ++rank) texts[rank] = all.substr(offsets[rank], lengths[rank]);
  return texts;
}

bool is_asked_to_run_alone() {
  const char* value = std::getenv(World::alone_variable);
  return value != nullptr && value == std::string_view("1");
}

/// The processes that the innermost launcher says it started: Open MPI's, MPICH's, or Slurm's.
long launched_copies() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* count = std::getenv(name)) return std::strtol(count, nullptr, 10);
  }
  return 1;
}

}  // namespace

/// StarPU-MPI has MPI_COMM_WORLD to itself. A process that runs alone has none of them.
struct World::Communicators {
  MPI_Comm all = MPI_COMM_NULL;
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm failure = MPI_COMM_NULL;
};

World::World() : communicators_(std::make_unique<Communicators>()) {
  if (is_asked_to_run_alone()) return;
  // Without a launcher, Open MPI would otherwise start a daemon that nothing here needs.
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  // Such runs all share one session folder, and one that ends removes it under one that starts.
  if (launched_copies() < 2) setenv("OMPI_MCA_orte_create_session_dirs", "0", 0);
#if defined(STARSEM_CUDA) && defined(MPIX_CUDA_AWARE_SUPPORT) && OMPI_MAJOR_VERSION == 4
  // StarPU hands MPI addresses on the GPU if it says this, which Open MPI 4 does even where a
  // site's file turns the support off, as conda-forge's does.
  if (MPIX_Query_cuda_support() != 0) setenv("OMPI_MCA_opal_cuda_support", "1", 0);
#endif
  int threading = 0;
  int is_started = 0;
  MPI_Initialized(&is_started);
  started_mpi_ = is_started == 0;
  if (started_mpi_) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &threading);
  MPI_Query_thread(&threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
  if (size_ > 1 && threading < MPI_THREAD_MULTIPLE) {
    abort(std::runtime_error("MPI must provide MPI_THREAD_MULTIPLE, and be started with it"));
  }
  MPI_Comm_dup(MPI_COMM_WORLD, &communicators_->all);
  MPI_Comm_dup(MPI_COMM_WORLD, &communicators_->failure);
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL,
                      &communicators_->node);
  MPI_Comm_rank(communicators_->node, &rank_on_node_);
}

World::~World() {
  if (started_mpi_) MPI_Finalize();
}

void World::refuse_lone_copies() const {
  if (size_ > 1 || launched_copies() < 2 || is_asked_to_run_alone()) return;
  throw InputError(fmt::format(
      "the launcher started {} processes, but MPI has not joined them, so each would do the whole "
      "run. Give srun --mpi=pmix (srun --mpi=list shows what it has), or use the mpirun of the MPI "
      "that StarSEM was built with. If this process is meant to run by itself, set {}=1",
      launched_copies(), alone_variable));
}

void World::barrier() const { max(0); }

std::vector<double> World::sum(std::vector<double> values) const {
  return reduce(std::move(values), MPI_DOUBLE, MPI_SUM, communicators_->all);
}

std::vector<std::int64_t> World::min(std::vector<std::int64_t> values) const {
  return reduce(std::move(values), MPI_INT64_T, MPI_MIN, communicators_->all);
}

double World::max(double value) const {
  return reduce(std::vector{value}, MPI_DOUBLE, MPI_MAX, communicators_->all)[0];
}

std::vector<std::string> World::gather(const std::string& text) const {
  return gather_over(communicators_->all, text);
}

std::vector<std::string> World::gather_on_node(const std::string& text) const {
  return gather_over(communicators_->node, text);
}

void World::together(const std::function<void()>& work) const {
  std::string failure;  // the status as one character, then the message
  try {
    work();
  } catch (const std::exception& error) {
    failure = static_cast<char>(status_of(error)) + std::string(message_of(error));
  }
  const auto first = static_cast<int>(min(failure.empty() ? size_ : rank_));
  if (first == size_) return;
  failure = gather(rank_ == first ? failure : "")[first];
  if (failure[0] == input_status) throw InputError(failure.substr(1));
  if (failure[0] == numerical_status) throw NumericalError(failure.substr(1));
  throw SharedError(failure.substr(1));
}

void World::on_root(const std::function<void()>& work) const {
  together([&] {
    if (is_root()) work();
  });
}

void World::in_turn(const std::function<void()>& work) const {
  for (int turn = 0; turn < size_; ++turn) {
    together([&] {
      if (turn == rank_) work();
    });
  }
}

int World::run(const std::function<void()>& program) const {
  // An exception that nothing catches comes here before the stack is unwound.
  std::set_terminate([] {
    try {
      if (std::current_exception()) throw;
    } catch (const std::exception& error) {
      abort(error);
    }
    std::abort();
  });
  try {
    refuse_lone_copies();
    program();
  } catch (const Stopped& stopped) {
    if (is_root()) fmt::print("starsem: {}\n", stopped.what());
    std::fflush(stdout);
    return stopped_status;
  } catch (const InputError& error) {
    return fail(error);
  } catch (const NumericalError& error) {
    return fail(error);
  } catch (const SharedError& error) {
    return fail(error);
  }
  return 0;
}

int World::fail(const std::exception& error) const {
  MPI_Request everyone_failed = MPI_REQUEST_NULL;
  if (size_ > 1) MPI_Ibarrier(communicators_->failure, &everyone_failed);
  // Higher ranks wait longer, so that the lowest one that failed ends them before they print.
  if (size_ > 1 && !wait(everyone_failed, steady_clock::now() + 3s + 3000ms * rank_ / size_))
    abort(error);
  if (is_root()) print(error);
  return status_of(error);
}

void World::abort(const std::exception& error) {
  print(error);
  int ranks = 0;
  if (!is_asked_to_run_alone()) MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (ranks > 1) MPI_Abort(MPI_COMM_WORLD, status_of(error));
  std::_Exit(status_of(error));
}

}  // namespace starsem::runtime
