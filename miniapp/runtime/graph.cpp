#include "miniapp/runtime/graph.hpp"

#include <starpu.h>

#include <algorithm>
#include <array>

#include "miniapp/runtime/gpu/backend.hpp"
#include "miniapp/runtime/idling.hpp"
#include "miniapp/runtime/world.hpp"

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

namespace starsem::runtime {
namespace {

static_assert(static_cast<int>(Task::Mode::read) == STARPU_R &&
              static_cast<int>(Task::Mode::write) == STARPU_W &&
              static_cast<int>(Task::Mode::modify) == STARPU_RW);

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

std::string worker_name(int worker) {
  std::array<char, 128> name{};
  starpu_worker_get_name(worker, name.data(), name.size());
  return name.data();
}

}  // namespace

/// The StarPU codelet for the tasks of one name.
struct Graph::Kind {
  /// Each worker counts by itself, in a cache line of its own.
  struct alignas(64) Tally {
    const Variant* variant = nullptr;
    std::int64_t count = 0;
    double seconds = 0;
  };

  Kind(std::string task_name, std::uint32_t (*footprint)(starpu_task*))
      : name(std::move(task_name)),
        model_name("starsem_" + name),
        tallies(starpu_worker_get_count()) {
    model.type = STARPU_HISTORY_BASED;
    model.symbol = model_name.c_str();
    model.footprint = footprint;
    starpu_codelet_init(&codelet);
    codelet.name = name.c_str();
    codelet.model = &model;
    codelet.nbuffers = STARPU_VARIABLE_NBUFFERS;
    codelet.cpu_funcs[0] = execute;
    gpu_backend::implement(codelet, execute);
  }

  std::string name, model_name;
  starpu_perfmodel model{};
  starpu_codelet codelet{};
  std::vector<Tally> tallies;
};

/// One submitted task. It lives until StarPU reports the task finished.
struct Graph::Job {
  Kind* kind;
  Body body;
  Task task;
  Trace* trace = nullptr;
  TraceEvent* event = nullptr;
  int worker = 0;
  gpu_backend::Stopwatch stopwatch{};
  double seconds = 0;

  void run(void** interfaces) {
    worker = starpu_worker_get_id();
    task.device_ = starpu_worker_get_type(worker) == STARPU_CPU_WORKER ? Device::cpu : Device::gpu;
    task.is_running_ = true;
    task.interfaces_ = interfaces;
    if (event != nullptr) event->start = trace->now();
    if (task.device_ == Device::gpu) {
      task.stream_ = gpu_backend::stream();
      stopwatch.start();
      body(task);
      stopwatch.stop();
    } else {
      flush_denormals();
      const auto start = Clock::now();
      body(task);
      seconds = std::chrono::duration<double>(Clock::now() - start).count();
      Idling::note_work();
    }
  }

  static void finish(void* argument) {
    const std::unique_ptr<Job> job(static_cast<Job*>(argument));
    if (job->task.device_ == Device::gpu) job->seconds = job->stopwatch.seconds();
    Kind::Tally& tally = job->kind->tallies[job->worker];
    tally.variant = job->task.main_variant_;
    tally.count += 1;
    tally.seconds += job->seconds;
    if (job->event == nullptr) return;
    job->event->lane = worker_name(job->worker);
    job->event->variant = tally.variant->name;
    job->event->end = job->event->start + job->seconds;
  }

  /// StarPU's models keep one mean time for each size of the arrays and each choice of variants.
  static std::uint32_t footprint(starpu_task* task) {
    const Job& job = *static_cast<Job*>(task->cl_arg);
    return starpu_hash_crc32c_be(job.task.signature_, starpu_task_data_footprint(task));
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

void Graph::submit(const std::string& name, const Place& place, Body body, Priority priority) {
  std::unique_ptr<Kind>& kind = kinds_[name];
  if (!kind) kind = std::make_unique<Kind>(name, Job::footprint);
  auto job = std::make_unique<Job>(
      Job{kind.get(), std::move(body), Task(kind->name, place.worker.device), trace});
  job->body(job->task);
  if (trace != nullptr)
    job->event = trace->add({.name = name, .block = place.block}, job->task.accesses_);

  starpu_task* task = starpu_task_create();
  task->cl = &kind->codelet;
  attach(task, job->task.accesses_);
  task->execute_on_a_specific_worker = place.may_move ? 0 : 1;
  task->workerid = place.worker.id;
  task->priority = static_cast<int>(priority);
  task->callback_func = Job::finish;
  task->cl_arg = task->callback_arg = job.release();
  if (starpu_task_submit(task) != 0) throw std::runtime_error("StarPU refused the task " + name);
}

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
