// The part of the task graph that crosses ranks.
#include <fmt/format.h>
#include <starpu_mpi.h>

#include <atomic>
#include <thread>

#include "miniapp/runtime/graph.hpp"

namespace starsem::runtime {
namespace {

std::atomic<std::int64_t> messages_in_flight = 0;

struct Message {
  const Trace* trace;
  TraceEvent* event;

  static void finish(void* argument) {
    const std::unique_ptr<Message> message(static_cast<Message*>(argument));
    if (message->event != nullptr) message->event->end = message->trace->now();
    --messages_in_flight;
  }
};

}  // namespace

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
  if (start(buffer.handle(), rank, channel, MPI_COMM_WORLD, Message::finish, message.release()) !=
      0) {
    throw std::runtime_error("StarPU-MPI refused a message");
  }
}

void Graph::wait_for_messages() {
  while (messages_in_flight > 0) std::this_thread::sleep_for(std::chrono::microseconds(20));
}

}  // namespace starsem::runtime
