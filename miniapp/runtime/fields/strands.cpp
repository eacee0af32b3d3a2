#include "miniapp/runtime/fields/strands.hpp"

#include <map>
#include <mutex>

#include "miniapp/runtime/graph/graph.hpp"

namespace starsem::runtime {
namespace {

thread_local int strand_of_thread = 0;

std::mutex counterparts_mutex;
std::map<std::tuple<int, Handle, std::size_t>, Array<std::byte>> counterparts;

}  // namespace

Strands::~Strands() {
  Graph::wait();
  counterparts.clear();
}

Strands::Scope::Scope(int strand) { strand_of_thread = strand; }

Strands::Scope::~Scope() { strand_of_thread = 0; }

int Strands::current() { return strand_of_thread; }

const Array<std::byte>& Strands::own(const Array<std::byte>& scratch) {
  if (strand_of_thread == 0 || scratch.empty()) return scratch;
  const std::lock_guard lock(counterparts_mutex);
  return counterparts
      .try_emplace({strand_of_thread, scratch.handle(), scratch.size()}, scratch.size())
      .first->second;
}

}  // namespace starsem::runtime
