// Between Python's values and the solver's. The package has checked their shapes, and all of these
// need the GIL.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <bit>

#include "miniapp/driver/session.hpp"
#include "miniapp/io/files/spelling.hpp"

namespace starsem::python {

namespace nb = nanobind;

using Numbers = nb::ndarray<const double, nb::c_contig, nb::device::cpu>;

inline std::vector<double> vector_of(nb::handle array) {
  const auto numbers = nb::cast<Numbers>(array);
  return {numbers.data(), numbers.data() + numbers.size()};
}

/// Messages and names quote files, which may hold any bytes.
inline nb::object text_of(const std::string& bytes) {
  return nb::steal(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "replace"));
}

inline nb::list texts_of(const std::vector<std::string>& all) {
  nb::list texts;
  for (const std::string& bytes : all) texts.append(text_of(bytes));
  return texts;
}

/// Of a struct that has nothing but doubles.
template <class T>
using Doubles = std::array<double, sizeof(T) / sizeof(double)>;

template <class T>
T struct_of(nb::handle array) {
  Doubles<T> all{};
  std::copy_n(nb::cast<Numbers>(array).data(), all.size(), all.begin());
  return std::bit_cast<T>(all);
}

template <class T>
Doubles<T> doubles_of(const T& value) {
  return std::bit_cast<Doubles<T>>(value);
}

/// A NumPy array that takes the items over, with no copy; by default, of one dimension.
template <class Number = double, class Item>
nb::object array_of(std::vector<Item> items, std::vector<std::size_t> shape = {}) {
  if (shape.empty()) shape = {items.size()};
  items.reserve(1);  // NumPy needs an address even for none.
  auto* kept = new std::vector<Item>(std::move(items));
  const nb::capsule owner(kept,
                          [](void* own) noexcept { delete static_cast<std::vector<Item>*>(own); });
  return nb::cast(nb::ndarray<nb::numpy, Number>(kept->data(), shape.size(), shape.data(), owner));
}

/// The member of an enum that has that name.
template <class Enum>
Enum named(std::string_view what, std::string_view name,
           const std::vector<std::string_view>& names) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return static_cast<Enum>(found - names.begin());
  throw InputError(std::string(what) + ": '" + std::string(name) + "' is not known; " +
                   io::suggestion(name, names));
}

template <class T>
std::optional<T> entry(nb::handle fields, const char* key) {
  return nb::cast<std::optional<T>>(fields.attr("get")(key));
}

inline std::optional<Quantity> quantity_in(nb::handle fields) {
  const auto name = entry<std::string>(fields, "quantity");
  return name ? std::optional(named<Quantity>("quantity", *name, quantity_names)) : std::nullopt;
}

inline Shot shot_of(nb::handle fields) {
  Shot shot;
  for (const nb::handle own : fields["sources"]) {
    shot.sources.push_back({struct_of<Vec3<double>>(own[0]), struct_of<Vec3<double>>(own[2]),
                            struct_of<Sym3<double>>(own[3]), vector_of(own[1])});
  }
  for (const nb::handle own : fields["receivers"]) {
    shot.receivers.push_back({nb::cast<std::string>(own[0]), struct_of<Vec3<double>>(own[1]),
                              struct_of<std::array<Vec3<double>, 3>>(own[2])});
  }
  return shot;
}

inline Recording recording_of(nb::handle fields) {
  const auto angles = entry<Doubles<Orientation>>(fields, "orientation");
  return {.station = nb::cast<std::string>(fields["station"]),
          .channel = nb::cast<std::string>(fields["channel"]),
          .dt = nb::cast<double>(fields["dt"]),
          .samples = vector_of(fields["samples"]),
          .start = entry<double>(fields, "start"),
          .date = entry<double>(fields, "date"),
          .quantity = quantity_in(fields),
          .orientation = angles ? std::optional(std::bit_cast<Orientation>(*angles)) : std::nullopt,
          .location = entry<std::string>(fields, "location").value_or("")};
}

inline waves::Processing processing_of(nb::handle fields) {
  waves::Processing processing{.quantity = quantity_in(fields),
                               .select = entry<std::string>(fields, "select").value_or("*"),
                               .scale = entry<double>(fields, "scale").value_or(1),
                               .date = nb::cast<double>(fields["date"])};
  if (const auto band = entry<Doubles<waves::Band>>(fields, "band"))
    processing.band = std::bit_cast<waves::Band>(*band);
  using Rule = std::tuple<double, double, double, std::optional<std::size_t>, std::vector<int>>;
  for (const auto& [first, last, taper, receiver, components] :
       nb::cast<std::vector<Rule>>(fields["windows"]))
    processing.windows.push_back(
        {{first, last, taper}, receiver, {components.begin(), components.end()}});
  return processing;
}

inline driver::ObservedShot observed_shot_of(nb::handle fields, const driver::Session& session) {
  driver::ObservedShot own{nb::cast<std::string>(fields["name"]),
                           driver::checked_shot(shot_of(fields), session.input, session.axis),
                           processing_of(fields), entry<io::Path>(fields, "path").value_or("")};
  if (fields["recordings"].is_none()) return own;
  std::vector<Recording>& recordings = own.recordings.emplace();
  for (const nb::handle recording : fields["recordings"])
    recordings.push_back(recording_of(recording));
  return own;
}

/// The reverse, for one of a case's shots.
inline nb::dict fields_of(const driver::ObservedShot& given, const TimeAxis& axis) {
  const Shot shot = driver::shot_of(given.shot, axis);
  const waves::Processing& processing = given.processing;
  nb::list sources, receivers, windows;
  for (const auto& [position, force, moment, amplitudes] : shot.sources)
    sources.append(nb::make_tuple(doubles_of(position), array_of(amplitudes), doubles_of(force),
                                  doubles_of(moment)));
  for (const auto& [name, position, axes] : shot.receivers)
    receivers.append(nb::make_tuple(name, doubles_of(position),
                                    array_of(std::vector(axes.begin(), axes.end()), {3, 3})));
  for (const auto& [window, receiver, components, place] : processing.windows)
    windows.append(nb::make_tuple(window.first, window.last, window.taper, receiver,
                                  std::vector(components.begin(), components.end())));
  nb::dict data;
  if (!given.path.empty()) data["path"] = std::filesystem::absolute(given.path);
  if (processing.quantity)
    data["quantity"] = quantity_names[static_cast<int>(*processing.quantity)];
  if (processing.band) data["band"] = doubles_of(*processing.band);
  data["select"] = processing.select;
  data["scale"] = processing.scale;
  nb::dict fields;
  fields["name"] = given.name;
  fields["date"] = processing.date;
  fields["sources"] = sources;
  fields["receivers"] = receivers;
  fields["windows"] = windows;
  fields["data"] = data;
  return fields;
}

inline nb::dict fields_of(driver::Comparison traces, const TimeAxis& axis) {
  const std::vector shape{traces.ids.size(), static_cast<std::size_t>(axis.steps)};
  nb::dict fields;
  fields["shot"] = traces.shot;
  fields["ids"] = texts_of(traces.ids);
  fields["synthetic"] = array_of(std::move(traces.synthetic), shape);
  fields["observed"] = array_of(std::move(traces.observed), shape);
  fields["weights"] = array_of(std::move(traces.weights), shape);
  fields["misfit"] = traces.misfit;
  return fields;
}

}  // namespace starsem::python
