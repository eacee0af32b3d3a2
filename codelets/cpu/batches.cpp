#include "codelets/cpu/batches.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "codelets/cpu/simd.hpp"
#include "codelets/elements/node_stretches.hpp"
#include "codelets/elements/uniform.hpp"
#include "mesh/host/parallel.hpp"

namespace starsem::codelets {
namespace {

template <class Real>
Real largest(const Vec3<Real>& v) {
  return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
}

/// Whether the stored metrics are those of the trilinear shape, but for its rounding.
template <class Real>
bool is_straight(const Elements<Real>& elements, std::size_t e) {
  constexpr Real tolerance = 4 * std::numeric_limits<Real>::epsilon();
  const auto agree = [](const Vec3<Real>& a, const Vec3<Real>& b) {
    return largest(a - b) <= tolerance * largest(a);
  };
  const Elements<Real> straight{elements.basis, elements.node_of_point, elements.shape};
  const std::size_t points = elements.basis.points_per_element();
  for (std::size_t index = e * points; index < (e + 1) * points; ++index) {
    const auto [a, jacobian] = ElementPoint(elements, index).geometry();
    const auto [b, straight_jacobian] = ElementPoint(straight, index).geometry();
    if (!agree(a.xi, b.xi) || !agree(a.eta, b.eta) || !agree(a.zeta, b.zeta) ||
        !agree({jacobian, 0, 0}, {straight_jacobian, 0, 0})) {
      return false;
    }
  }
  return true;
}

template <class Real>
Mapping mapping_of(const Elements<Real>& elements, std::size_t e) {
  if (!elements.curved.empty() && !is_straight(elements, e)) return Mapping::curved;
  return is_affine(elements.shape[e]) ? Mapping::affine : Mapping::trilinear;
}

std::vector<LocalId> one_in_each_line(View<const LocalId> nodes, int per_line) {
  std::vector<LocalId> firsts = stretches_of(nodes, per_line);
  for (LocalId& line : firsts) line *= per_line;
  while (firsts.size() % Batch::nodes_at_once != 0) firsts.push_back(firsts.back());
  return firsts;
}

/// Makes the records in two passes, of which the first finds their sizes.
template <class Real>
class Recorder {
 public:
  struct Draft {
    Batch head;
    std::vector<LocalId> starts, next_nodes;
    std::vector<Stray> strays;
    std::uint32_t bytes;
  };

  Recorder(const Elements<Real>& elements, const BatchContent<Real>& content)
      : elements_(elements), content_(content) {
    for (const LocalId node : elements.node_of_point) end_ = std::max(end_, node + 1);
  }

  std::size_t batches() const { return (elements_.size() + lanes_ - 1) / lanes_; }

  Draft draft(std::size_t b) const {
    Draft own{};
    Batch& head = own.head;
    head.degree = elements_.basis.degree;
    head.count = static_cast<int>(nodes_of(b).size / points_);
    head.mapping = content_.least_mapping;
    head.is_uniform = true;
    for (std::size_t e = b * lanes_; e < b * lanes_ + head.count; ++e) {
      if (head.mapping != Mapping::curved)
        head.mapping = std::max(head.mapping, mapping_of(elements_, e));
      head.is_uniform = head.is_uniform && content_.is_uniform(e);
    }
    own.starts.resize(points_ / elements_.basis.size() * lanes_);
    own.strays = find_rows(nodes_of(b), head.degree, lanes_, end_, own.starts.data());
    if (b + 1 < batches())
      own.next_nodes = one_in_each_line(nodes_of(b + 1), content_.nodes_per_cache_line);

    own.bytes = sizeof(Batch);
    const auto append = [&](std::size_t size) {
      const Batch::Part part{own.bytes, static_cast<std::uint32_t>(size)};
      own.bytes += (size + cache_line - 1) / cache_line * cache_line;
      return part;
    };
    head.starts = append(own.starts.size() * sizeof(LocalId));
    head.strays = append(own.strays.size() * sizeof(Stray));
    head.next_nodes = append(own.next_nodes.size() * sizeof(LocalId));
    head.shape = append(shape_bytes(head.mapping) * lanes_);
    head.material =
        append((head.is_uniform ? 1 : points_) * content_.material_reals * sizeof(Real) * lanes_);
    return own;
  }

  void write(std::size_t b, const Draft& own, std::byte* record) const {
    const Batch& head = own.head;
    const auto copy = [&](const auto& items, Batch::Part part) {
      if (part.size > 0) std::memcpy(record + part.offset, items.data(), part.size);
    };
    std::memcpy(record, &head, sizeof head);
    copy(own.starts, head.starts);
    copy(own.strays, head.strays);
    copy(own.next_nodes, head.next_nodes);
    // Spare lanes repeat the last element.
    const auto interleave = [&](Batch::Part part, const auto& numbers_of) {
      std::vector<Real> numbers(part.size / sizeof(Real) / lanes_);
      auto* packs = reinterpret_cast<Real*>(record + part.offset);
      for (int lane = 0; lane < lanes_ && !numbers.empty(); ++lane) {
        if (lane < head.count) numbers_of(b * lanes_ + lane, numbers.data());
        for (std::size_t i = 0; i < numbers.size(); ++i) packs[i * lanes_ + lane] = numbers[i];
      }
    };
    interleave(head.shape, [&](std::size_t e, Real* to) { write_shape(head.mapping, e, to); });
    interleave(head.material, [&](std::size_t e, Real* to) {
      content_.material(e, head.is_uniform ? 1 : static_cast<int>(points_), to);
    });
  }

 private:
  View<const LocalId> nodes_of(std::size_t b) const {
    const std::size_t count = std::min<std::size_t>(lanes_, elements_.size() - b * lanes_);
    return elements_.node_of_point.slice(b * lanes_ * points_, count * points_);
  }

  std::size_t shape_bytes(Mapping mapping) const {
    if (mapping == Mapping::affine) return sizeof(Metric<Real>);
    if (content_.material_reals == 0) return 0;
    return mapping == Mapping::curved ? points_ * sizeof(Metric<Real>) : sizeof(Hexahedron<Real>);
  }

  void write_shape(Mapping mapping, std::size_t e, Real* to) const {
    const auto put = [&](const auto& item) {
      std::memcpy(to, &item, sizeof item);
      to += sizeof item / sizeof(Real);
    };
    const Hexahedron<Real>& shape = elements_.shape[e];
    if (mapping == Mapping::affine) return put(metric_of<Real>({shape.xi, shape.eta, shape.zeta}));
    if (mapping == Mapping::trilinear) return put(shape);
    for (std::size_t index = e * points_; index < (e + 1) * points_; ++index)
      put(ElementPoint(elements_, index).geometry());
  }

  const Elements<Real>& elements_;
  const BatchContent<Real>& content_;
  int lanes_ = lanes_for<Real>();
  std::size_t points_ = elements_.basis.points_per_element();
  LocalId end_ = 0;
};

}  // namespace

template <class Real>
Prepared prepare_batches(const Elements<Real>& elements, const BatchContent<Real>& content) {
  constexpr std::size_t least_worth_a_thread = 64;
  const Recorder<Real> recorder(elements, content);
  std::vector<typename Recorder<Real>::Draft> drafts(recorder.batches());
  mesh::for_each_in_parallel(
      drafts.size(), [&](std::size_t b) { drafts[b] = recorder.draft(b); }, least_worth_a_thread);
  Prepared prepared{.notes = {0}};
  for (const auto& draft : drafts) prepared.notes.push_back(prepared.notes.back() + draft.bytes);
  prepared.notes.push_back(prepared.notes.back());
  prepared.data.reserve(prepared.notes.back() + prepared.notes.back() / 4);  // for the trail
  prepared.data.resize(prepared.notes.back());
  mesh::for_each_in_parallel(
      drafts.size(),
      [&](std::size_t b) { recorder.write(b, drafts[b], &prepared.data[prepared.notes[b]]); },
      least_worth_a_thread);
  return prepared;
}

template Prepared prepare_batches(const Elements<float>&, const BatchContent<float>&);
template Prepared prepare_batches(const Elements<double>&, const BatchContent<double>&);

}  // namespace starsem::codelets
