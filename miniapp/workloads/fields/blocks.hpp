// This rank's blocks of a workload: their arrays, and their tasks.
#pragma once

#include "miniapp/runtime/comm/halo.hpp"
#include "miniapp/runtime/fields/field_set.hpp"

namespace starsem::workloads {

using runtime::Codelet;
using runtime::Task;

/// An array in each block.
template <class T>
struct PerBlock {
  runtime::Field<T>& operator[](std::size_t block) const { return *arrays[block]; }

  std::vector<runtime::Field<T>*> arrays;
};

/// Where the items of the blocks' arrays lie in a checkpoint's table; see runtime::Extent.
struct Layout {
  std::size_t rows = 0, depth = 1;
  std::function<void(std::size_t block, const runtime::Extent::Visit&)> for_each{};
};

/// For arrays that start with whole rows in the table's order. `range` gives the first and the
/// count.
Layout in_order(std::size_t rows, std::size_t depth,
                const std::function<std::pair<std::size_t, std::size_t>(std::size_t block)>& range);

template <class T>
T narrowed(const auto& value) {
  return static_cast<T>(static_cast<std::conditional_t<is_half<T>, float, T>>(value));
}

template <class To, class From>
std::vector<To> converted(const std::vector<From>& values) {
  return {values.begin(), values.end()};
}

class Blocks {
 public:
  using Body = std::function<void(Task&, std::size_t block)>;

  explicit Blocks(const runtime::Engine& where) : engine(where), fields(where) {}

  std::size_t size() const { return dealing.first_block(engine.world().rank() + 1) - id(0); }
  /// Among those of the whole mesh.
  int id(std::size_t block) const { return dealing.first_block(engine.world().rank()) + block; }

  /// Takes no memory before `fields` is reset. State without a layout is left out of checkpoints.
  template <class T>
  PerBlock<T> declare(const std::string& name, runtime::Role role,
                      const std::function<std::size_t(std::size_t block)>& items,
                      const Layout& layout = {},
                      const std::function<void(std::size_t block, View<T>)>& initial = {}) {
    PerBlock<T> all;
    for (std::size_t b = 0; b < size(); ++b) {
      const runtime::Extent extent{items(b),
                                   engine.place_of(b),
                                   b,
                                   "",
                                   layout.rows,
                                   layout.depth,
                                   std::bind_front(layout.for_each, b)};
      std::function<void(View<T>)> fill;
      if (initial) fill = std::bind_front(initial, b);
      all.arrays.push_back(&fields.declare<T>(name, role, extent, fill));
    }
    saved_bytes +=
        static_cast<double>(layout.rows * layout.depth) * std::max(sizeof(T), sizeof(float));
    return all;
  }

  /// A copy of what `items` gives for each block now.
  template <class T>
  PerBlock<T> constant(const std::string& name, const auto& items) {
    PerBlock<T> all;
    for (std::size_t b = 0; b < size(); ++b) {
      const auto& given = items(b);
      const runtime::Extent extent{std::ranges::size(given), engine.place_of(b), b};
      all.arrays.push_back(&fields.declare<T>(name, runtime::Role::constant, extent));
      std::ranges::transform(given, all[b].fill().begin(), [](auto x) { return narrowed<T>(x); });
    }
    return all;
  }

  /// Throws InputError unless there is room for the arrays declared so far, and for so many more
  /// bytes of the whole mesh on the host and on the workers. `origin` names the case.
  void require_memory(const std::string& origin, double on_host, double on_workers = 0) const;

  /// A task for each block.
  void submit(const char* name, const Body& body,
              runtime::Priority priority = runtime::Priority::normal) const;

  template <class Operation>
  Codelet<Operation> codelet(int degree = 4, bool is_needed = true) const {
    return {engine.selection.with_fallback("tensor"),
            std::span(engine.workers).first(is_needed ? engine.workers.size() : 0), degree};
  }

  const runtime::Engine& engine;
  mesh::Dealing dealing{0, 1};  ///< is set before any array is declared
  runtime::FieldSet fields;
  double saved_bytes = 0;  ///< of the whole mesh's tables in a checkpoint
};

/// Saves or restores numbers that all ranks have alike, as a table of one row.
template <class... Number>
void exchange_row(runtime::Archive& archive, const std::string& name, Number&... numbers) {
  runtime::Table table{name, 1, sizeof...(numbers)};
  table.pieces[0] = {static_cast<double>(numbers)...};
  archive.exchange(table);
  const double* next = table.pieces[0].data();
  ((numbers = static_cast<Number>(*next++)), ...);
}

}  // namespace starsem::workloads
