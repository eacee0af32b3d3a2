// The CPU loop of the operations that differentiate vector fields and leave a result at each point.
// They have no `prepare` step, so it takes the nodes one at a time.
#pragma once

#include <array>

#include "codelets/cpu/batch_field.hpp"
#include "codelets/cpu/element_metrics.hpp"
#include "codelets/cpu/transpose.hpp"
#include "codelets/elements/gradient.hpp"

namespace starsem::codelets {

/// A batch with an element in each lane. Spare lanes repeat the last one.
template <class T>
class GradientBatch {
 public:
  using Real = NumberOf<T>;
  static constexpr int lanes = lanes_of<T>;
  static constexpr int group = group_size<Real>;

  GradientBatch(const Elements<Real>& elements, std::size_t first)
      : elements_(elements),
        first_(first),
        count_(static_cast<int>(std::min<std::size_t>(lanes, elements.size() - first))) {}

  template <class Field>
  void gather(const Field& field, Real* values) const {
    const LocalId* nodes[lanes];
    for (int lane = 0; lane < lanes; ++lane)
      nodes[lane] = &elements_.node_of_point[element(lane) * points_];
    T* to = reinterpret_cast<T*>(values);
    for (int point = 0; point < points_; ++point, to += 3) {
      load_numbers<3>(to, [&](int lane, int first) {
        const Vec3<Real>& value = field[nodes[lane][point]];
        if constexpr (group == 4) {
          return Group<Real>{value.x, value.y, value.z};
        } else {
          return first == 0 ? Group<Real>{value.x, value.y} : Group<Real>{value.z};
        }
      });
    }
  }

  /// Asks the cache for one point's share of the next batch's nodes, if the field is an array.
  template <class Field>
  void prefetch_next(const Field& field, int point) const {
    if (first_ + 2 * lanes > elements_.size()) return;
    const LocalId* nodes = &elements_.node_of_point[(first_ + lanes) * points_ + point * lanes];
    prefetch(nodes + lanes * points_);
    if constexpr (requires { field.data; }) {
      for (int i = 0; i < lanes; i += group) prefetch(&field[nodes[i]]);
    }
  }

  /// This batch's part of an array.
  View<const std::byte> part_of(View<const std::byte> array) const {
    const std::size_t each = array.size / elements_.size();
    return array.slice(first_ * each, count_ * each);
  }

  /// Calls visit(point, metric).
  template <class Visit>
  void for_each_point(const Visit& visit) const {
    const Basis<Real>& basis = elements_.basis;
    const int n = basis.size();
    T shape[24];
    load_numbers<24>(shape, [&](int lane, int first) {
      return load_group(reinterpret_cast<const Real*>(&elements_.shape[element(lane)]) + first);
    });
    Metric<T> metrics[max_degree + 1];
    for (int row = 0; row < n * n; ++row) {
      if (elements_.curved.empty()) {
        find_row_metrics(shape, basis, row % n, row / n, metrics);
      } else {
        for (int i = 0; i < n; ++i) load_metric(row * n + i, reinterpret_cast<T*>(&metrics[i]));
      }
#pragma GCC unroll 1
      for (int i = 0; i < n; ++i) visit(row * n + i, metrics[i]);
    }
  }

  /// Calls commit(point, numbers), of which the r-th is in pack(point, r), in the order of memory.
  template <class Numbers, class Source, class Commit>
  void commit_all(const Source& pack, const Commit& commit) const {
    for (int lane = 0; lane < count_; ++lane) {
      for (int point = 0; point < points_; ++point) {
        asm("" : "+r"(point));  // Vectors across the points would only be slower.
        commit(PointInRun{first_ + lane, point, points_}, of_packs<Numbers>([&](int r) {
                 return reinterpret_cast<const Real*>(&pack(point, r))[lane];
               }));
      }
    }
  }

 private:
  std::size_t element(int lane) const { return first_ + std::min(lane, count_ - 1); }

  /// numbers(lane, first) gives a group of a lane's `Count` numbers.
  template <int Count, class Source>
  STARSEM_INLINE static void load_numbers(T* to, const Source& numbers) {
#pragma GCC unroll 2
    for (int first = 0; first < Count; first += group) {
      T packs[group];
      load_across(packs, [&](int lane) { return numbers(lane, first); });
      STARSEM_UNROLL
      for (int i = 0; i < group; ++i) {
        if (Count % group == 0 || first + i < Count) to[first + i] = packs[i];
      }
    }
  }

  void load_metric(int point, T* to) const {
#pragma GCC unroll 1
    for (int plane = 0; plane < metric_planes; ++plane) {
      load_numbers<2>(to + 2 * plane, [&](int lane, int /*first*/) {
        const PointInRun at{element(lane), point, points_};
        return load_group<Real, 2>(&elements_.curved[at.index(plane, metric_planes)].first);
      });
    }
  }

  const Elements<Real>& elements_;
  std::size_t first_;
  int count_;
  int points_ = elements_.basis.points_per_element();
};

/// Calls commit(point, numbers) with each lane of result(metric, derivatives, values), where
/// derivatives(f) gives those of field f. Only a lone field's values are kept. It prefetches
/// the array that is `written`.
template <class Numbers, class Real, class Field, std::size_t Count, class Result, class Commit>
void for_each_gradient(const Elements<Real>& elements, const std::array<Field, Count>& fields,
                       View<const std::byte> written, const Result& result, const Commit& commit) {
  static_assert(Count <= 2 && sizeof(Numbers) <= 6 * sizeof(Real));
  BatchField<Real> own[] = {{elements.basis.degree, 3, Count == 1, 0},
                            {elements.basis.degree, 3, false, Count - 1}};
  with_packs<Real>([&]<class T>(const T& /*zero*/) {
    const auto vector = [](const Real* array, int point) -> const Vec3<T>& {
      return reinterpret_cast<const Vec3<T>*>(array)[point];
    };
    // The results take the place of derivatives.
    const auto pack = [xi = own[0].xi, zeta = own[0].zeta](int point, int r) -> T& {
      return reinterpret_cast<T*>(r < 3 ? xi : zeta)[3 * point + r % 3];
    };
    for (std::size_t first = 0; first < elements.size(); first += lanes_of<T>) {
      const GradientBatch<T> batch(elements, first);
      Lookahead& ahead = own[0].ahead;
      ahead.clear();
      ahead.add(batch.part_of(written));
      own[0].bytes_per_line = cache_line / 2;
#pragma GCC unroll 1
      for (std::size_t f = 0; f < Count; ++f) {
        batch.gather(Field(fields[f]), own[f].values);
        own[f].differentiate();
      }
      batch.for_each_point([&](int point, const Metric<T>& m) {
        const auto derivatives = [&](int f) {
          return directions(vector(own[f].xi, point), vector(own[f].eta, point),
                            vector(own[f].zeta, point));
        };
        auto packs = result(m, derivatives, vector(own[0].values, point));
        constexpr int reals = sizeof(Numbers) / sizeof(Real);
        STARSEM_UNROLL
        for (int r = 0; r < reals; ++r) pack(point, r) = reinterpret_cast<const T*>(&packs)[r];
        ahead.fetch(sizeof(Numbers) * lanes_of<T> / cache_line * cache_line);
        for (const Field& field : fields) batch.prefetch_next(field, point);
      });
      batch.template commit_all<Numbers>(pack, Commit(commit));
    }
  });
}

/// `Written` is the member that Gradient::commit() writes to.
template <class Operation, auto Written>
void gradient_in_lanes(const Operation& op, const Launch& /*launch*/) {
  using Own = Gradient<Operation>;
  using Value = std::remove_cvref_t<decltype(Own::field(op)[0])>;
  using Real = decltype(Value::x);
  using Numbers = decltype(Own::result(Metric<Real>{}, Frame<Real>{}, Value{}));
  for_each_gradient<Numbers>(
      op.elements, std::array{Own::field(op)}, (op.*Written).template as<const std::byte>(),
      [](const auto& m, const auto& derivatives, const auto& values) {
        return Own::result(m, derivatives(0), values);
      },
      [&op](const PointInRun& at, const Numbers& numbers) { Own::commit(op, at, numbers); });
}

}  // namespace starsem::codelets
