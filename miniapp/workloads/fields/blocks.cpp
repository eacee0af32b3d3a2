#include "miniapp/workloads/fields/blocks.hpp"

#include <numeric>

#include "miniapp/runtime/machine/free_memory.hpp"

namespace starsem::workloads {

Layout in_order(std::size_t rows, std::size_t depth,
                const std::function<std::pair<std::size_t, std::size_t>(std::size_t)>& range) {
  return {rows, depth, [depth, range](std::size_t b, const runtime::Extent::Visit& visit) {
            const auto [first, count] = range(b);
            const std::size_t at_once = 1 + 65536 / depth;  // keeps the list of items short
            for (std::size_t row = 0; row < count; row += at_once) {
              std::vector<std::int64_t> items(std::min(at_once, count - row) * depth);
              std::iota(items.begin(), items.end(), row * depth);
              visit(first + row, items);
            }
          }};
}

/// A GPU's arrays may have copies on the host.
void Blocks::require_memory(const std::string& origin, double on_host, double on_workers) const {
  const int ranks = engine.world().size();
  double bytes = on_workers / ranks;
  using runtime::Role;
  for (const Role role : {Role::constant, Role::state, Role::scratch, Role::result})
    bytes += static_cast<double>(fields.bytes(role));
  runtime::require_free(engine, origin,
                        {bytes + on_host / ranks, engine.uses(Device::gpu) ? bytes : 0});
}

void Blocks::submit(const char* name, const Body& body, runtime::Priority priority) const {
  for (std::size_t b = 0; b < size(); ++b)
    engine.graph().submit(
        name, engine.place_of(b), [body, b](Task& task) { body(task, b); }, priority);
}

}  // namespace starsem::workloads
