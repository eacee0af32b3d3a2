#include "codelets/elements/slots.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <unordered_set>

#include "mesh/host/parallel.hpp"

namespace starsem::codelets {
namespace {

struct NumberedElements {
  View<const LocalId> node_of_point;
  std::size_t n, points = n * n * n;
  LocalId count = static_cast<LocalId>(node_of_point.size / points);

  View<const LocalId> nodes_of(LocalId first, LocalId elements = 1) const {
    return node_of_point.slice(first * points, elements * points);
  }
  LocalId shift(LocalId from, LocalId to) const { return nodes_of(to)[0] - nodes_of(from)[0]; }
  bool are_alike(LocalId a, LocalId b) const {
    return std::ranges::equal(nodes_of(a), nodes_of(b),
                              [by = shift(a, b)](LocalId x, LocalId y) { return y - x == by; });
  }
  bool meets_previous(LocalId e) const {
    for (std::size_t row = 0; e > 0 && row < points; row += n) {
      if (nodes_of(e - 1)[row + n - 1] != nodes_of(e)[row]) return false;
    }
    return e > 0;
  }
};

/// A slot for each element, whose model is the first one like it.
std::vector<Slot> describe_elements(const NumberedElements& elements,
                                    const std::function<int(std::size_t)>& traits_of) {
  std::vector<Slot> slots(elements.count);
  // Most elements are like the one before, which all cores can find out.
  mesh::for_each_in_parallel(slots.size(), [&](std::size_t index) {
    const auto e = static_cast<LocalId>(index);
    slots[e] = {.element = e,
                .model = e > 0 && elements.are_alike(e - 1, e) ? e - 1 : e,
                .shift = 0,
                .meets_previous = elements.meets_previous(e),
                .meets_next = false,
                .is_real = true,
                .traits = static_cast<std::uint8_t>(traits_of(index))};
  });
  const auto hash = [&](LocalId element) {
    const View<const LocalId> nodes = elements.nodes_of(element);
    std::size_t sum = 0;
    for (const LocalId node : nodes) sum = 31 * sum + (node - nodes[0]);
    return sum;
  };
  const auto are_alike = [&](LocalId a, LocalId b) { return elements.are_alike(a, b); };
  std::unordered_set<LocalId, decltype(hash), decltype(are_alike)> models(0, hash, are_alike);
  for (LocalId e = 0; e < elements.count; ++e) {
    slots[e].model = slots[e].model < e ? slots[e - 1].model : *models.insert(e).first;
    slots[e].shift = elements.shift(slots[e].model, e);
  }
  return slots;
}

/// Successive elements that meet, and share nothing else.
struct Row {
  LocalId first, size;
};

struct Rows {
  std::vector<Row> all;
  bool meets_itself = false;
};

Rows find_rows(const NumberedElements& elements, const std::vector<Slot>& slots, int longest,
               std::size_t nodes) {
  Rows rows;
  std::vector<LocalId> last_element(nodes, -1);
  for (LocalId e = 0; e < elements.count; ++e) {
    const LocalId first = rows.all.empty() ? e : rows.all.back().first;
    std::size_t in_row = 0;
    for (const LocalId node : elements.nodes_of(e)) {
      rows.meets_itself |= last_element[node] == e;
      in_row += last_element[node] >= first ? 1 : 0;
      last_element[node] = e;
    }
    const bool joins =
        slots[e].meets_previous && e - first < longest && in_row == elements.n * elements.n;
    if (!joins) rows.all.push_back({e, 0});
    ++rows.all.back().size;
  }
  return rows;
}

/// Greedily, eight colours at a time.
std::vector<std::vector<Row>> colour_rows(const NumberedElements& elements, std::vector<Row> rows,
                                          std::size_t nodes) {
  constexpr int at_once = 8;
  std::vector<std::vector<Row>> colours;
  while (!rows.empty()) {
    std::array<std::vector<Row>, at_once + 1> found;
    std::vector<std::uint8_t> at_node(nodes);
    for (const Row& row : rows) {
      const View<const LocalId> own = elements.nodes_of(row.first, row.size);
      std::uint8_t taken = 0;
      for (const LocalId node : own) taken |= at_node[node];
      const int colour = std::countr_one(taken);
      for (const LocalId node : own) at_node[node] |= 1U << colour;
      found[colour].push_back(row);
    }
    std::copy_if(found.begin(), found.end() - 1, std::back_inserter(colours),
                 [](const std::vector<Row>& own) { return !own.empty(); });
    rows = std::move(found.back());
  }
  return colours;
}

void complete_batch(std::vector<Slot>& slots, std::size_t per_batch) {
  while (slots.size() % per_batch != 0) {
    Slot filler = slots.back();
    filler.is_real = filler.meets_previous = false;
    slots.push_back(filler);
  }
}

void settle_batch(View<Slot> batch) {
  const bool is_affine = std::ranges::all_of(batch, &Slot::is_affine);
  batch[0].meets_previous = false;
  for (std::size_t i = 0; i < batch.size; ++i) {
    if (batch[i].meets_previous) batch[i - 1].meets_next = true;
    if (!is_affine) batch[i].traits &= ~Slot::affine;
  }
}

/// No row is cut between two batches.
std::vector<Slot> in_colours(const NumberedElements& elements, const std::vector<Slot>& listed,
                             int per_batch, std::vector<std::int64_t>& notes) {
  const std::size_t nodes = listed.empty() ? 0 : std::ranges::max(elements.node_of_point) + 1;
  const Rows rows = find_rows(elements, listed, per_batch, nodes);
  notes[0] = rows.meets_itself ? 1 : 0;
  std::vector<Slot> slots;
  for (const std::vector<Row>& colour : colour_rows(elements, rows.all, nodes)) {
    const std::size_t before = slots.size();
    for (const Row& row : colour) {
      if (std::ssize(slots) % per_batch + row.size > per_batch) complete_batch(slots, per_batch);
      slots.insert(slots.end(), &listed[row.first], &listed[row.first] + row.size);
      slots.end()[-row.size].meets_previous = false;
    }
    complete_batch(slots, per_batch);
    notes.push_back(static_cast<std::int64_t>(slots.size() - before) / per_batch);
  }
  return slots;
}

}  // namespace

Prepared fill_slots(View<const LocalId> node_of_point, int degree, int per_batch, SlotOrder order,
                    const std::function<int(std::size_t)>& traits_of) {
  const NumberedElements elements{node_of_point, static_cast<std::size_t>(degree + 1)};
  std::vector<Slot> slots = describe_elements(elements, traits_of);
  std::vector<std::int64_t> notes{
      0, 2 * std::ranges::count_if(slots, &Slot::is_uniform) > elements.count ? 1 : 0};
  if (order == SlotOrder::coloured) {
    slots = in_colours(elements, slots, per_batch, notes);
  } else {
    complete_batch(slots, per_batch);
    notes.push_back(std::ssize(slots) / per_batch);
  }
  for (std::size_t first = 0; first < slots.size(); first += per_batch)
    settle_batch(view_of(slots).slice(first, per_batch));
  const View<std::byte> bytes = view_of(slots).as<std::byte>();
  return {{bytes.begin(), bytes.end()}, notes};
}

}  // namespace starsem::codelets
