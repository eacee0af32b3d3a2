#include "miniapp/waves/stepping/archive.hpp"

#include <algorithm>

namespace starsem::waves {
namespace {

template <class Real>
void download(const Array<Real>& array, bool in_halves, std::span<double> numbers) {
  const std::vector<Real> reals = array.download();
  const View<const Half> halves = view_of(reals).template as<const Half>();
  for (std::size_t i = 0; i < numbers.size(); ++i)
    numbers[i] = in_halves ? Real{halves[i]} : reals[i];
}

template <class Real>
void upload(Array<Real>& array, bool in_halves, std::span<const double> numbers) {
  std::vector<Real> reals(array.size());
  const View<Half> halves = view_of(reals).template as<Half>();
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (in_halves) {
      halves[i] = Half(static_cast<float>(numbers[i]));
    } else {
      reals[i] = static_cast<Real>(numbers[i]);
    }
  }
  array.upload(reals);
}

/// Calls visit(place in the block's table, place in the matter's rows) for the first of each row.
template <class Visit>
void for_each_row(const mesh::NodeSubset& nodes, std::size_t columns, const Visit& visit) {
  for (std::size_t node = 0; node < nodes.of_node.size(); ++node) {
    if (nodes.of_node[node] != mesh::NodeSubset::absent)
      visit(node * columns, nodes.of_node[node] * columns);
  }
}

}  // namespace

template <class Real>
void Archive<Real>::put_rows(const Table& table, Matter matter, std::size_t b,
                             const std::vector<double>& rows) {
  SavedTable& saved = target_->at_nodes[table.name];
  saved.columns = table.columns;
  std::vector<double>& all =
      saved.blocks.emplace_back(table.columns * body_.domain().blocks[b].node_count);
  for_each_row(
      body_.domain().nodes[matter][b], table.columns,
      [&](std::size_t to, std::size_t from) { std::copy_n(&rows[from], table.columns, &all[to]); });
}

template <class Real>
std::vector<double> Archive<Real>::get_rows(const Table& table, Matter matter,
                                            std::size_t b) const {
  const std::vector<double>& all = state_.at_nodes.at(table.name).blocks[b];
  std::vector<double> rows(table.columns * body_.blocks()[b][matter].nodes());
  for_each_row(
      body_.domain().nodes[matter][b], table.columns,
      [&](std::size_t from, std::size_t to) { std::copy_n(&all[from], table.columns, &rows[to]); });
  return rows;
}

template <class Real>
void Archive<Real>::at_nodes(const Table& table, Matter matter, const OfBlock& array) {
  for (std::size_t b = 0; b < body_.blocks().size(); ++b) {
    if (!is_saving()) {
      upload(array(b), table.in_halves, get_rows(table, matter, b));
      continue;
    }
    std::vector<double> rows(table.columns * body_.blocks()[b][matter].nodes());
    download(array(b), table.in_halves, rows);
    put_rows(table, matter, b, rows);
  }
}

template <class Real>
void Archive<Real>::at_points(const Table& table, const OfRun& array) {
  const int points = body_.domain().basis.points_per_element();
  const std::size_t per_element = table.columns * points;
  const std::size_t planes = std::max<std::size_t>(table.planes, 1);
  const std::size_t length = per_element / planes;
  const std::size_t stride = table.planes > 0 ? length / points * plane_size(points) : length;
  SavedTable* saved = is_saving() ? &(target_->at_points[table.name] = {table.columns}) : nullptr;
  for (std::size_t b = 0; b < body_.blocks().size(); ++b) {
    if (is_saving())
      saved->blocks.emplace_back(per_element * body_.domain().blocks[b].elements.size());
    for (std::size_t r = 0; r < body_.blocks()[b].runs.size(); ++r) {
      if (array(b, r).empty()) continue;
      const ElementRun<Real>& run = body_.blocks()[b].runs[r];
      const std::size_t first = run.first * per_element;
      std::vector<double> numbers(run.shape.size() * planes * stride);
      if (is_saving()) download(array(b, r), table.in_halves, numbers);
      for (std::size_t plane = 0; plane < run.shape.size() * planes; ++plane) {
        if (is_saving()) {
          std::copy_n(&numbers[plane * stride], length, &saved->blocks[b][first + plane * length]);
        } else {
          std::copy_n(&state_.at_points.at(table.name).blocks[b][first + plane * length], length,
                      &numbers[plane * stride]);
        }
      }
      if (!is_saving()) upload(array(b, r), table.in_halves, numbers);
    }
  }
}

template class Archive<float>;
template class Archive<double>;

}  // namespace starsem::waves
