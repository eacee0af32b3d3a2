#include "miniapp/runtime/graph.hpp"

#include <starpu.h>
#include <starpu_mpi.h>

#include <algorithm>
#include <chrono>

#include "miniapp/runtime/gpu/backend.hpp"
#include "miniapp/runtime/world.hpp"

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

namespace starsem::runtime {
namespace {

static_assert(static_cast<int>(Task::Mode::read) == STARPU_R &&
              static_cast<int>(Task::Mode::write) == STARPU_W &&
              static_cast<int>(Task::Mode::modify) == STARPU_RW);

void check(int status, const char* call) {
  if (status != 0) throw std::runtime_error(std::string(call) + ": " + std::strerror(-status));
}

/// The field ahead of a wavefront is full of denormal numbers, which would slow a core manyfold.
void flush_denormals() {
#ifdef __x86_64__
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  _MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
#endif
}

void attach(starpu_task* task, const std::vector<Task::Access>& accesses) {
  task->nbuffers = static_cast<int>(accesses.size());
  if (task->nbuffers > STARPU_NMAXBUFS) {
    // StarPU frees these with the task.
    task->dyn_handles = static_cast<Handle*>(std::calloc(accesses.size(), sizeof(Handle)));
    task->dyn_modes = static_cast<starpu_data_access_mode*>(
        std::calloc(accesses.size(), sizeof(starpu_data_access_mode)));
  }
  for (int i = 0; i < task->nbuffers; ++i) {
    STARPU_TASK_SET_HANDLE(task, accesses[i].handle, i);
    STARPU_TASK_SET_MODE(task, static_cast<starpu_data_access_mode>(accesses[i].mode), i);
  }
}

}  // namespace

void* Task::access(const Buffer& buffer, Mode mode) {
  if (buffer.handle() == nullptr) return nullptr;
  const auto known = std::ranges::find(accesses_, buffer.handle(), &Access::handle);
  if (is_running_) {
    if (known == accesses_.end()) throw std::logic_error("a task used an undeclared array");
    // NOLINTNEXTLINE(performance-no-int-to-ptr): StarPU keeps addresses as integers
    return reinterpret_cast<void*>(STARPU_VARIABLE_GET_PTR(interfaces_[known - accesses_.begin()]));
  }
  if (known == accesses_.end()) {
    accesses_.push_back({buffer.handle(), mode});
  } else if (known->mode != mode) {
    known->mode = Mode::modify;
  }
  return nullptr;
}

std::optional<Launch> Task::launch(const Variant& variant, const Preparation& preparation) {
  const Array<std::byte>& scratch = preparation.scratch[device_];
  const Launch launch{stream_,
                      read(preparation.data[device_]),
                      view_of(preparation.notes[device_]),
                      {static_cast<std::byte*>(access(scratch, Mode::write)), scratch.size()}};
  if (!is_running_) return std::nullopt;
  if (main_variant_ == nullptr || name_ == variant.operation) main_variant_ = &variant;
  return launch;
}

/// The StarPU codelet for the tasks of one name.
struct Graph::Kind {
  /// Each worker counts by itself, in a cache line of its own.
  struct alignas(64) Tally {
    const Variant* variant = nullptr;
    std::int64_t count = 0;
    double seconds = 0;
  };

  explicit Kind(std::string task_name)
      : name(std::move(task_name)), tallies(starpu_worker_get_count()) {
    starpu_codelet_init(&codelet);
    codelet.name = name.c_str();
    codelet.nbuffers = STARPU_VARIABLE_NBUFFERS;
    codelet.cpu_funcs[0] = execute;
    gpu_backend::implement(codelet, execute);
  }

  std::string name;
  starpu_codelet codelet{};
  std::vector<Tally> tallies;
};

/// One submitted task. It lives until StarPU reports the task finished.
struct Graph::Job {
  Kind* kind;
  Body body;
  Task task;
  gpu_backend::Stopwatch stopwatch{};
  double seconds = 0;

  void run(void** interfaces) {
    task.is_running_ = true;
    task.interfaces_ = interfaces;
    if (task.device_ == Device::gpu) {
      task.stream_ = gpu_backend::stream();
      stopwatch.start();
      body(task);
      stopwatch.stop();
    } else {
      flush_denormals();
      const auto start = std::chrono::steady_clock::now();
      body(task);
      seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
  }

  static void finish(void* argument) {
    const std::unique_ptr<Job> job(static_cast<Job*>(argument));
    Kind::Tally& tally = job->kind->tallies[starpu_worker_get_id()];
    tally.variant = job->task.main_variant_;
    tally.count += 1;
    tally.seconds += job->task.device_ == Device::gpu ? job->stopwatch.seconds() : job->seconds;
  }
};

Graph::Graph() = default;

Graph::~Graph() = default;

void Graph::execute(void** interfaces, void* job) {
  try {
    static_cast<Job*>(job)->run(interfaces);
  } catch (const std::exception& error) {
    World::abort(error);
  }
}

void Graph::submit(const std::string& name, const Worker& worker, Body body, Priority priority) {
  std::unique_ptr<Kind>& kind = kinds_[name];
  if (!kind) kind = std::make_unique<Kind>(name);
  auto job =
      std::make_unique<Job>(Job{kind.get(), std::move(body), Task(kind->name, worker.device)});
  job->body(job->task);

  starpu_task* task = starpu_task_create();
  task->cl = &kind->codelet;
  attach(task, job->task.accesses_);
  task->execute_on_a_specific_worker = 1;
  task->workerid = worker.id;
  task->priority = static_cast<int>(priority);
  task->callback_func = Job::finish;
  task->cl_arg = task->callback_arg = job.release();
  check(starpu_task_submit(task), "starpu_task_submit");
}

void Graph::send(const Buffer& buffer, int rank, std::int64_t channel) {
  check(starpu_mpi_isend_detached(buffer.handle(), rank, channel, MPI_COMM_WORLD, nullptr, nullptr),
        "starpu_mpi_isend_detached");
}

void Graph::receive(Buffer& buffer, int rank, std::int64_t channel) {
  check(starpu_mpi_irecv_detached(buffer.handle(), rank, channel, MPI_COMM_WORLD, nullptr, nullptr),
        "starpu_mpi_irecv_detached");
}

void Graph::wait() { starpu_task_wait_for_all(); }

TaskTable Graph::take_totals() {
  wait();
  TaskTable table;
  for (const auto& [name, kind] : kinds_) {
    for (Kind::Tally& tally : kind->tallies) {
      if (tally.variant == nullptr) continue;
      TaskTotals& totals = table[name][tally.variant->device];
      totals.variant = tally.variant->name;
      totals.count += tally.count;
      totals.seconds += tally.seconds;
      tally = {};
    }
  }
  return table;
}

}  // namespace starsem::runtime
