// Random input for an operation, on which its variants can be compared.
//
// A trial is a function that draws arrays and ends with a call of run(). It is called once to make
// the arrays, and again wherever they are used, so it must draw the same ones each time.
#pragma once

#include <functional>
#include <map>
#include <random>

#include "starsem/operations/makeext.hpp"
#include "starsem/variant.hpp"

namespace starsem::codelets {

struct TrialMesh {
  Basis<double> basis;
  std::vector<LocalId> node_of_point;
  std::vector<Hexahedron<double>> shapes;
  std::size_t nodes;
};

/// Keeps a trial's arrays, and calls a variant on them.
class TrialHost {
 public:
  /// Results are arrays of reals; they are `written` whole, or `modified`. An `unjudged` array is
  /// modified, but is no result. `halves` are modified, and are a result in binary16.
  enum class Role : std::uint8_t { read, written, modified, unjudged, halves };

  virtual ~TrialHost() = default;

  virtual const TrialMesh& mesh() const = 0;
  /// The variant under trial, whose abilities decide what it and its reference are given.
  virtual const VariantInfo& candidate() const = 0;
  /// `make` is called only the first time.
  virtual View<std::byte> array(Role role, const std::function<std::vector<std::byte>()>& make) = 0;
  virtual void call(const std::function<void(const Variant&, const Launch&)>& run,
                    const std::function<Prepared(const Variant&)>& prepare) = 0;
};

struct Range {
  float low = -1, high = 1;
};

/// The numbers are the same in both precisions.
template <class Real>
class Trial {
 public:
  using Role = TrialHost::Role;

  explicit Trial(TrialHost& host) : host_(host) {}

  bool packs() const { return host_.candidate().takes_packed; }
  bool advances() const { return host_.candidate().advances; }
  std::size_t nodes() const { return host_.mesh().nodes; }
  std::size_t points() const { return host_.mesh().node_of_point.size(); }

  int points_per_element() const { return host_.mesh().basis.points_per_element(); }

  /// The items in one plane of every element.
  std::size_t plane_items() const {
    return host_.mesh().shapes.size() * plane_size(points_per_element());
  }

  /// So many random items, which are drawn anew each time that it becomes one of the operation's
  /// views.
  struct Draw {
    Trial& trial;
    Role role;
    std::size_t count;
    Range range;

    template <class T>
    operator View<T>() const {
      return trial.random<std::remove_const_t<T>>(role, count, range);
    }
  };

  Draw input(std::size_t count, Range range = {}) { return {*this, Role::read, count, range}; }
  Draw output(std::size_t count) { return {*this, Role::written, count, {}}; }
  Draw modified(std::size_t count, Range range = {}) {
    return {*this, Role::modified, count, range};
  }

  /// An input of which item i is item(i).
  template <class Item, class T = std::invoke_result_t<Item, std::size_t>>
  View<const T> table(std::size_t count, const Item& item) {
    return fill<T>(Role::read, count, item);
  }

  Elements<Real> elements() {
    const TrialMesh& mesh = host_.mesh();
    const View<const double> shapes = view_of(mesh.shapes).template as<const double>();
    return {cast<Real>(mesh.basis),
            table(points(), [&](std::size_t i) { return mesh.node_of_point[i]; }),
            table(shapes.size, [&](std::size_t i) -> Real {
              return static_cast<float>(shapes[i]);
            }).template as<const Hexahedron<Real>>()};
  }

  template <class Operation>
  void run(const Operation& op) {
    host_.call([&](const Variant& variant, const Launch& launch) { variant.run(op, launch); },
               [&](const Variant& variant) { return variant.prepare(op); });
  }

 private:
  template <class T, class Item>
  View<T> fill(Role role, std::size_t count, const Item& item) {
    const auto make = [&] {
      std::vector<std::byte> bytes(count * sizeof(T));
      for (std::size_t i = 0; i < count; ++i) reinterpret_cast<T*>(bytes.data())[i] = item(i);
      return bytes;
    };
    return host_.array(role, make).template as<T>();
  }

  /// Halves are rounded differently in each precision. So items of several that a variant changes
  /// are judged only by what its later calls make of them.
  template <class T>
  View<T> random(Role role, std::size_t count, Range range) {
    using Number = std::conditional_t<
        is_half<T> || std::is_same_v<T, Pair<Half>> || std::is_same_v<T, HalfVec3>, Half, Real>;
    if (is_half<Number> && role != Role::read) role = is_half<T> ? Role::halves : Role::unjudged;
    std::uniform_real_distribution<float> draw(range.low, range.high);
    return fill<Number>(role, count * sizeof(T) / sizeof(Number),
                        [&](std::size_t /*i*/) { return Number(draw(generator_)); })
        .template as<T>();
  }

  TrialHost& host_;
  std::minstd_rand generator_;
};

struct TrialFunctions {
  void (*fp32)(Trial<float>&);
  void (*fp64)(Trial<double>&);
};

/// By the name of the operation.
inline std::map<std::string, TrialFunctions>& trials() {
  static std::map<std::string, TrialFunctions> all;
  return all;
}

/// A constant of this type enters a trial, given as a lambda that is a template on the real type.
/// If it is one on the stored type too, it is also entered for the operation's `_fp16` twin.
struct TrialRegistration {
  template <class Function>
  TrialRegistration(const std::string& operation, Function function) noexcept {
    trials()[operation] = {function, function};
    if constexpr (requires { &Function::template operator()<float, Half>; }) {
      const auto in_halves = []<class Real>(Trial<Real>& trial) {
        Function{}.template operator()<Real, Half>(trial);
      };
      trials()[operation + "_fp16"] = {in_halves, in_halves};
    }
  }
};

}  // namespace starsem::codelets
