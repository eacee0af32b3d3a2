#include "miniapp/runtime/graph/graph.hpp"

#include <starpu.h>

#include <utility>

#include "miniapp/runtime/comm/world.hpp"
#include "miniapp/runtime/graph/chain.hpp"

namespace starsem::runtime {
namespace {

static_assert(static_cast<int>(Task::Mode::read) == STARPU_R &&
              static_cast<int>(Task::Mode::write) == STARPU_W &&
              static_cast<int>(Task::Mode::modify) == STARPU_RW);

constexpr std::size_t longest_chain = 2048;

Graph* the_graph = nullptr;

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

void execute(void** interfaces, void* chain) {
  try {
    static_cast<Chain*>(chain)->run(interfaces);
  } catch (const std::exception& error) {
    World::abort(error);
  }
}

/// StarPU's models keep one mean time for each size of the arrays and each choice of variants.
std::uint32_t footprint(starpu_task* task) {
  return starpu_hash_crc32c_be(static_cast<Chain*>(task->cl_arg)->front().task.signature(),
                               starpu_task_data_footprint(task));
}

}  // namespace

/// The StarPU codelet for the tasks of one name.
struct Graph::Kind {
  explicit Kind(std::string task_name) : name(std::move(task_name)), model_name("starsem_" + name) {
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
  PerDevice<TaskTotals> totals;
};

Graph::Graph() { the_graph = the_graph != nullptr ? the_graph : this; }

Graph::~Graph() { the_graph = the_graph != this ? the_graph : nullptr; }

Graph::Kind& Graph::kind_of(const std::string& name) {
  std::unique_ptr<Kind>& kind = kinds_[name];
  if (!kind) kind = std::make_unique<Kind>(name);
  return *kind;
}

/// Only a rank's one worker gets longer chains. Between several, a task would wait for all that
/// its chain waits for, and nothing would overlap. For that reason a message also ends a chain, and
/// a task that needs one starts another.
void Graph::submit(const std::string& name, const Place& place, Body body, Priority priority) {
  Kind& kind = kind_of(name);
  Task task(kind.name, place.worker.device);
  body(task);
  TraceEvent* event =
      trace != nullptr ? trace->add({.name = name, .block = place.block}, task.accesses_) : nullptr;
  std::size_t messages = 0;
  for (const Task::Access& access : task.accesses_) messages += inboxes_.erase(access.handle);
  const bool joins = !place.may_move && starpu_worker_get_count() == 1;
  if (messages > 0 || !joins) flush();

  if (!open_) open_ = std::make_unique<Chain>();
  open_->add({std::move(body), std::move(task), &kind.totals, trace, event});
  if (!joins || open_->size() == longest_chain) hand_over(place, priority);
}

void Graph::hand_over(const Place& place, Priority priority) {
  starpu_task* task = starpu_task_create();
  task->cl = &kind_of(open_->size() > 1 ? "chain" : std::string(open_->front().task.name_)).codelet;
  attach(task, open_->accesses());
  task->execute_on_a_specific_worker = place.may_move ? 0 : 1;
  task->workerid = place.worker.id;
  task->priority = static_cast<int>(priority);
  task->callback_func = [](void* chain) {
    const std::lock_guard lock(the_graph->ended_mutex_);
    the_graph->ended_.emplace_back(static_cast<Chain*>(chain));
  };
  task->cl_arg = task->callback_arg = open_.release();
  if (starpu_task_submit(task) != 0) World::abort(std::runtime_error("StarPU refused a task"));
  report_ended();
}

void Graph::flush() {
  if (the_graph != nullptr && the_graph->open_) the_graph->hand_over({}, Priority::normal);
}

/// The submitting thread does this, so that no worker stands still for it.
void Graph::report_ended() {
  std::vector<std::unique_ptr<Chain>> ended;
  {
    const std::lock_guard lock(ended_mutex_);
    ended.swap(ended_);
  }
  for (const std::unique_ptr<Chain>& chain : ended) chain->report();
}

void Graph::wait() {
  flush();
  starpu_task_wait_for_all();
  wait_for_messages();
  if (the_graph != nullptr) the_graph->report_ended();
}

TaskTable Graph::take_totals() {
  wait();
  TaskTable table;
  for (const auto& [name, kind] : kinds_) {
    if (kind->totals.cpu.count + kind->totals.gpu.count > 0)
      table[name] = std::exchange(kind->totals, {});
  }
  return table;
}

}  // namespace starsem::runtime
