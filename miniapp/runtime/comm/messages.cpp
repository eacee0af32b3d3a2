// The part of the task graph that crosses ranks.
#include <fmt/format.h>
#include <starpu_mpi.h>

#include <atomic>
#include <thread>

#include "miniapp/runtime/gpu/backend.hpp"
#include "miniapp/runtime/graph/graph.hpp"

namespace starsem::runtime {
namespace {

std::atomic<std::int64_t> messages_in_flight = 0;
MPI_Comm message_ranks = MPI_COMM_NULL;

struct Message {
  const Trace* trace;
  TraceEvent* event;

  static void finish(void* argument) {
    const std::unique_ptr<Message> message(static_cast<Message*>(argument));
    if (message->event != nullptr) message->event->end = message->trace->now();
    --messages_in_flight;
  }
};

/// A message that comes before its receive waits in host memory, and this then moves it to the
/// inbox. StarPU's own function is a memcpy, though a GPU-aware MPI has the inbox on a card.
int deliver_early_message(Handle inbox, unsigned node, void* message, std::size_t bytes) {
  void* contents = starpu_data_handle_to_pointer(inbox, node);
  if (starpu_node_get_kind(node) == STARPU_CPU_RAM) {
    std::memcpy(contents, message, bytes);
  } else {
    gpu_backend::copy_to_card(starpu_memory_node_get_devid(node), contents, message, bytes);
  }
  return 0;
}

}  // namespace

void Graph::start_messages(int communicator) {
  // By default only ten sends are under way at a time, and a rank may have 26 neighbours.
  setenv("STARPU_MPI_NDETACHED_SEND", "0", 0);
  starpu_interface_variable_ops.peek_data = deliver_early_message;
  message_ranks = MPI_Comm_f2c(communicator);
  starpu_mpi_init_comm(nullptr, nullptr, 0, message_ranks);
}

void Graph::send(const Buffer& buffer, int rank, std::int64_t channel) {
  post(TraceEvent::Kind::send, buffer, rank, channel);
}

void Graph::receive(Buffer& buffer, int rank, std::int64_t channel) {
  inboxes_.insert(buffer.handle());
  post(TraceEvent::Kind::receive, buffer, rank, channel);
}

void Graph::post(TraceEvent::Kind kind, const Buffer& buffer, int rank, std::int64_t channel) {
  flush();
  const bool sends = kind == TraceEvent::Kind::send;
  auto message = std::make_unique<Message>(Message{trace, nullptr});
  if (trace != nullptr) {
    const Task::Access access{buffer.handle(), sends ? Task::Mode::read : Task::Mode::write};
    message->event = trace->add({.kind = kind,
                                 .name = sends ? "send" : "receive",
                                 .lane = fmt::format("MPI {} rank {}", sends ? "to" : "from", rank),
                                 .peer = rank,
                                 .bytes = starpu_data_get_size(buffer.handle())},
                                {&access, 1});
  }
  ++messages_in_flight;
  const auto start = sends ? starpu_mpi_isend_detached : starpu_mpi_irecv_detached;
  if (start(buffer.handle(), rank, channel, message_ranks, Message::finish, message.release()) !=
      0) {
    throw std::runtime_error("StarPU-MPI refused a message");
  }
}

void Graph::wait_for_messages() {
  while (messages_in_flight > 0) std::this_thread::sleep_for(std::chrono::microseconds(20));
}

}  // namespace starsem::runtime
