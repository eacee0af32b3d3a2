#include "miniapp/runtime/graph/graph.hpp"

#include <starpu.h>

#include <algorithm>
#include <utility>

#include "miniapp/runtime/comm/world.hpp"
#include "miniapp/runtime/fields/strands.hpp"
#include "miniapp/runtime/graph/fusion.hpp"

namespace starsem::runtime {
namespace {

static_assert(static_cast<int>(Task::Mode::read) == STARPU_R &&
              static_cast<int>(Task::Mode::write) == STARPU_W &&
              static_cast<int>(Task::Mode::modify) == STARPU_RW);

constexpr std::size_t most_recorded = 4096;

Graph* the_graph = nullptr;

Chain& chain_of(void* argument) { return *static_cast<Chain*>(argument); }

template <class Work>
void or_abort(const Work& work) {
  try {
    work();
  } catch (const std::exception& error) {
    World::abort(error);
  }
}

void execute(void** interfaces, void* chain) {
  or_abort([&] { chain_of(chain).run(interfaces); });
}

void start_transfer(void* task) {
  auto* own = static_cast<starpu_task*>(task);
  or_abort([&] {
    chain_of(own->cl_arg).links()[0].transfer([own] { starpu_task_end_dep_release(own); });
  });
}

starpu_task* task_for(Chain& chain, starpu_codelet& codelet) {
  starpu_task* task = starpu_task_create();
  task->cl = &codelet;
  task->cl_arg = &chain;
  // An earlier step goes first, so that no block falls behind and then holds its neighbours up.
  const std::vector<Link>& links = chain.links();
  task->priority =
      static_cast<int>(std::ranges::max_element(links, {}, &Link::priority)->priority) -
      2 * static_cast<int>(links.back().step % (1 << 29));
  const std::vector<Task::Access>& accesses = chain.accesses();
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
  if (links[0].transfer) {
    task->prologue_callback_pop_func = start_transfer;
    task->prologue_callback_pop_arg = task;
    starpu_task_end_dep_add(task, 1);
  }
  return task;
}

constexpr const char* transfer_name = "messages";

}  // namespace

Worker worker_numbered(int id) {
  return {id, starpu_worker_get_type(id) == STARPU_CPU_WORKER ? Device::cpu : Device::gpu};
}

/// The StarPU codelet for the tasks of one name. All go through the policy, which a pinned task
/// leaves one worker to choose from.
struct Graph::Kind {
  explicit Kind(std::string_view task_name) : name(task_name) {
    starpu_codelet_init(&codelet);
    codelet.name = name.c_str();
    codelet.nbuffers = STARPU_VARIABLE_NBUFFERS;
    if (name == transfer_name) {
      codelet.where = STARPU_NOWHERE;
      return;
    }
    model.type = STARPU_PER_WORKER;
    model.worker_cost_function = [](starpu_task* task, unsigned worker, unsigned /*variant*/) {
      return 1 + 1e6 * chain_of(task->cl_arg).cost_on(static_cast<int>(worker));
    };
    codelet.model = &model;
    codelet.can_execute = [](unsigned worker, starpu_task* task, unsigned variant) -> int {
      return variant == 0 && chain_of(task->cl_arg).can_run_on(static_cast<int>(worker)) ? 1 : 0;
    };
    codelet.cpu_funcs[0] = execute;
    gpu_backend::implement(codelet, execute);
  }

  std::string name;
  starpu_perfmodel model{};
  starpu_codelet codelet{};
  Account account;
};

Graph::Graph() { the_graph = the_graph != nullptr ? the_graph : this; }

Graph::~Graph() { the_graph = the_graph != this ? the_graph : nullptr; }

Graph::Kind& Graph::kind_of(std::string_view name) {
  auto found = kinds_.find(name);
  if (found == kinds_.end()) found = kinds_.emplace(name, std::make_unique<Kind>(name)).first;
  return *found->second;
}

void Graph::submit(const std::string& name, const Place& place, Body body, Priority priority) {
  Kind& kind = kind_of(name);
  Link link{.task{kind.name, place.worker.device},
            .body = std::move(body),
            .place = place,
            .priority = priority,
            .account = &kind.account,
            .step = step_,
            .strand = Strands::current(),
            .trace = trace};
  link.body(link.task);
  if (trace != nullptr) {
    const auto events = trace->add({{.name = name, .block = place.block}}, link.task.accesses());
    link.event = events.empty() ? nullptr : events[0];
  }
  // Timing the other strands too would stop them from overlapping.
  link.is_timed = (link.strand == 0 && kind.account.is_to_time(step_)) || link.event != nullptr;
  record(std::move(link));
}

void Graph::submit(const Task::Access& access, Transfer transfer) {
  Link link{.task{transfer_name, Device::cpu}, .transfer = std::move(transfer)};
  link.task.claim(access.handle, access.mode);
  record(std::move(link));
}

void Graph::record(Link link) {
  recorded_.push_back(std::move(link));
  if (recorded_.size() == most_recorded) hand_over();
}

void Graph::end_step() {
  ++step_;
  if (trace != nullptr) trace->end_step();
}

void Graph::hand_over() {
  std::vector<Link> links = std::exchange(recorded_, {});
  Program program = fuses ? fuse(std::move(links), starpu_worker_get_count() == 1, ledger)
                          : keep_apart(std::move(links), ledger);
  std::vector<starpu_task*> tasks;
  std::map<const Stint*, starpu_task*> latest;
  for (Chain* chain : program.chains) {
    const std::vector<Link>& own = chain->links();
    starpu_task* task =
        task_for(*chain, kind_of(own.size() > 1 ? "chain" : own[0].task.name()).codelet);
    if (starpu_task* before = std::exchange(latest[&chain->stint], task))
      starpu_task_declare_deps_array(task, 1, &before);
    tasks.push_back(task);
  }
  for (std::unique_ptr<Stint>& stint : program.stints) {
    starpu_task* last = latest[stint.get()];
    last->callback_arg = stint.release();
    last->callback_func = [](void* ended) {
      const std::lock_guard lock(the_graph->ended_mutex_);
      the_graph->ended_.emplace_back(static_cast<Stint*>(ended));
    };
  }
  for (starpu_task* task : tasks) {
    if (starpu_task_submit(task) != 0) World::abort(std::runtime_error("StarPU refused a task"));
  }
  report_ended();
}

void Graph::flush() {
  if (the_graph != nullptr && !the_graph->recorded_.empty()) the_graph->hand_over();
}

/// The submitting thread does this, so that no worker stands still for it.
void Graph::report_ended() {
  std::vector<std::unique_ptr<Stint>> ended;
  {
    const std::lock_guard lock(ended_mutex_);
    ended.swap(ended_);
  }
  for (const std::unique_ptr<Stint>& stint : ended) {
    for (Chain& chain : stint->chains) chain.report();
  }
}

void Graph::wait() {
  flush();
  starpu_task_wait_for_all();
  if (the_graph != nullptr) the_graph->report_ended();
}

TaskTable Graph::take_totals() {
  wait();
  ++step_;
  TaskTable table;
  for (const auto& [name, kind] : kinds_) {
    Account& account = kind->account;
    account.steps_timed = 0;
    if (account.totals.cpu.count + account.totals.gpu.count > 0)
      table[name] = std::exchange(account.totals, {});
  }
  return table;
}

}  // namespace starsem::runtime
