// starsem._core, on which the package builds. starsem/_core.pyi has its types.
#include <nanobind/stl/map.h>
#include <nanobind/stl/shared_ptr.h>

#include "miniapp/io/files/build_info.hpp"
#include "miniapp/io/traces/series.hpp"
#include "miniapp/python/conversions.hpp"
#include "miniapp/waves/output/saved_model.hpp"

namespace starsem::python {
namespace {

using namespace nb::literals;
using Words = std::vector<std::string>;

template <class Work>
auto without_gil(const Work& work) {
  const nb::gil_scoped_release others_may_run;
  return work();
}

/// It also lets Python handle its signals, and so raise KeyboardInterrupt.
driver::Progress progress_of(nb::handle watch) {
  return [watch](double share) {
    const nb::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    watch(share);
  };
}

class Session {
 public:
  Session(std::shared_ptr<driver::Workers> workers, const io::Path& file,
          const std::optional<std::string>& text, const Words& overrides,
          const std::string& precision, const std::string& storage, std::optional<int> blocks)
      : workers_(std::move(workers)) {
    if (blocks.value_or(1) < 1) throw InputError("blocks: must be 1 or more");
    runtime::Engine engine = workers_->machine.engine();
    engine.blocks = blocks;
    engine.storage = named<Storage>("storage", storage, {"native", "fp16"});
    own_ = driver::Session::make(engine, named<Precision>("precision", precision, {"fp32", "fp64"}),
                                 [&] {
                                   return text ? io::parse_document(*text, file, overrides)
                                               : io::read_document(file, overrides);
                                 });
  }

  int rank() const { return world().rank(); }
  nb::tuple axis() const {
    return nb::make_tuple(own_->axis.start, own_->axis.dt, own_->axis.steps);
  }
  std::int64_t point_count() const {
    return own_->input.problem.mesh->element_count() * own_->domain().basis.points_per_element();
  }
  double resolved_frequency() const { return own_->input.resolved_frequency; }
  std::vector<io::Path> files() const {
    return {own_->input.files.paths.begin(), own_->input.files.paths.end()};
  }
  nb::list take_warnings() { return texts_of(std::exchange(own_->input.warnings, {})); }

  nb::list shots() const {
    nb::list all;
    for (const driver::ObservedShot& shot : driver::shots_of(own_->input))
      all.append(fields_of(shot, own_->axis));
    return all;
  }

  nb::tuple points() const {
    auto [positions, volumes, rows] =
        without_gil([&] { return driver::points_of(own_->domain()); });
    const std::size_t count = rows.size();
    return nb::make_tuple(array_of(std::move(positions), {count, 3}), array_of(std::move(volumes)),
                          array_of<std::int64_t>(std::move(rows)));
  }

  nb::tuple model() {
    auto [density, vp, vs] = without_gil([&] { return own_->model(); });
    return nb::make_tuple(array_of(std::move(density)), array_of(std::move(vp)),
                          array_of(std::move(vs)));
  }

  void set_model(nb::handle density, nb::handle vp, nb::handle vs) {
    waves::PointModel model{vector_of(density), vector_of(vp), vector_of(vs)};
    without_gil([&] { own_->set_model(std::move(model)); });
  }

  void save_model(const io::Path& path, const std::map<std::string, Numbers>& more) const {
    std::map<std::string, View<const double>> views;
    for (const auto& [name, values] : more) views[name] = {values.data(), values.size()};
    without_gil([&] { io::write_model(own_->domain(), path, views); });
  }

  /// For each shot, an array by receiver, by step, and then by the channels of a Sample.
  nb::list forward(const nb::list& listed, nb::handle watch) const {
    std::vector<waves::Shot> shots;
    for (const nb::handle fields : listed)
      shots.push_back(driver::checked_shot(shot_of(fields), own_->input, own_->axis));
    const auto steps = static_cast<std::size_t>(own_->axis.steps);
    nb::list all;
    const auto take = [&](const waves::Survey& survey, const std::vector<waves::Seismogram>& own) {
      const std::size_t count = survey.shot.receivers.size();
      std::vector<waves::Seismogram::Sample> samples(count * steps);
      for (std::size_t r = 0; r < count; ++r)
        std::ranges::copy(waves::share_seismogram(survey, own, r, own_->axis.steps),
                          &samples[r * steps]);
      const nb::gil_scoped_acquire gil;
      all.append(array_of(std::move(samples), {count, steps, codelets::sample_channels}));
    };
    without_gil([&] { own_->forward(shots, take, progress_of(watch)); });
    return all;
  }

  nb::list compare(const nb::list& listed, nb::handle misfit, nb::handle watch) {
    const auto shots = observed_shots(listed);
    const driver::AnyMeasure measure = measure_of(misfit);
    nb::list all;
    for (driver::Comparison& traces :
         without_gil([&] { return own_->compare(shots, measure, progress_of(watch)); }))
      all.append(fields_of(std::move(traces), own_->axis));
    return all;
  }

  nb::tuple gradient(const nb::list& listed, nb::handle misfit, std::int64_t kernel_every,
                     std::optional<std::int64_t> memory, nb::handle watch) {
    if (kernel_every < 1 || memory.value_or(1) < 1)
      throw InputError("kernel_every and memory: must be 1 or more");
    const auto shots = observed_shots(listed);
    const driver::AnyMeasure measure = measure_of(misfit);
    Gradient all = without_gil([&] {
      const waves::AdjointResult sums = own_->gradient(
          shots, measure, {.memory = memory, .stride = kernel_every}, progress_of(watch));
      Gradient values = driver::values_of(sums.kernels);
      values.misfit = sums.misfit;
      return values;
    });
    auto& [density, vp, vs] = all.kernels;
    return nb::make_tuple(
        all.misfit, nb::make_tuple(array_of(std::move(density)), array_of(std::move(vp)),
                                   array_of(std::move(vs)), array_of(std::move(all.hessian))));
  }

  nb::object smooth(const Numbers& values, double horizontal, double vertical,
                    nb::handle watch) const {
    return array_of(without_gil([&] {
      return own_->smooth({values.data(), values.size()}, horizontal, vertical, progress_of(watch));
    }));
  }

  nb::object sum(nb::handle array) const {
    std::vector<double> values = vector_of(array);
    return array_of(without_gil([&] { return world().sum(std::move(values)); }));
  }

  void together(nb::handle work) const {
    without_gil([&] { with_gil_together([&] { work(); }); });
  }

 private:
  const runtime::World& world() const { return workers_->world; }

  void with_gil_together(const std::function<void()>& work) const {
    driver::together(world(), [&] {
      const nb::gil_scoped_acquire gil;
      work();
    });
  }

  std::vector<driver::ObservedShot> observed_shots(const nb::list& listed) const {
    std::vector<driver::ObservedShot> shots;
    for (const nb::handle fields : listed) shots.push_back(observed_shot_of(fields, *own_));
    return shots;
  }

  driver::AnyMeasure measure_of(nb::handle misfit) const {
    if (PyCallable_Check(misfit.ptr()) == 0)
      return named<waves::Measure>("misfit", nb::str(misfit).c_str(), waves::measure_names);
    return [this, misfit](driver::Comparison traces) {
      std::pair<double, std::vector<double>> result;
      with_gil_together([&] {
        const nb::object pair = misfit(fields_of(std::move(traces), own_->axis));
        result = {nb::cast<double>(pair[0]), vector_of(pair[1])};
      });
      return result;
    };
  }

  std::shared_ptr<driver::Workers> workers_;
  std::unique_ptr<driver::Session> own_;
};

void start_workers(driver::Workers* place, std::optional<int> communicator, std::optional<int> cpus,
                   std::optional<int> gpus, const std::optional<std::string>& sched,
                   bool deterministic, const Words& plugins, const Words& codelets) {
  new (place) driver::Workers({.cpus = cpus,
                               .gpus = gpus,
                               .sched = sched,
                               .plugins = plugins,
                               .codelets = codelets,
                               .deterministic = deterministic,
                               .communicator = communicator});
}

/// The translator that is registered last is tried first.
template <class Error>
void translate(nb::handle type) {
  const auto raise = [](const std::exception_ptr& thrown, void* python_type) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Error& error) {
      PyErr_SetObject(static_cast<PyObject*>(python_type), text_of(error.what()).ptr());
    }
  };
  nb::register_exception_translator(raise, type.ptr());
}

void define(nb::module_& module) {
  const auto releases_gil = nb::call_guard<nb::gil_scoped_release>();
  module.attr("__version__") = io::version();
  module.attr("MISFITS") = waves::measure_names;
  module.attr("QUANTITIES") = quantity_names;
  translate<InputError>(nb::exception<InputError>(module, "InputError", PyExc_ValueError));
  translate<NumericalError>(
      nb::exception<NumericalError>(module, "NumericalError", PyExc_RuntimeError));
  module.def("launched_rank", [] { return runtime::World().rank(); });
  module.def("band_code", io::band_code);

  nb::class_<driver::Workers>(module, "Workers", nb::is_weak_referenceable())
      .def("__init__", start_workers, "communicator"_a.none(), "cpus"_a = nb::none(),
           "gpus"_a = nb::none(), "sched"_a = nb::none(), "deterministic"_a = false,
           "plugins"_a = Words{}, "codelets"_a = Words{}, releases_gil);

  nb::class_<Session>(module, "Session")
      .def(nb::init<std::shared_ptr<driver::Workers>, const io::Path&,
                    const std::optional<std::string>&, const Words&, const std::string&,
                    const std::string&, std::optional<int>>(),
           "workers"_a, "file"_a, "text"_a.none(), "overrides"_a, "precision"_a, "storage"_a,
           "blocks"_a.none(), releases_gil)
      .def_prop_ro("rank", &Session::rank)
      .def_prop_ro("axis", &Session::axis)
      .def_prop_ro("point_count", &Session::point_count)
      .def_prop_ro("resolved_frequency", &Session::resolved_frequency)
      .def_prop_ro("files", &Session::files)
      .def("take_warnings", &Session::take_warnings)
      .def("shots", &Session::shots)
      .def("points", &Session::points)
      .def("model", &Session::model)
      .def("set_model", &Session::set_model)
      .def("save_model", &Session::save_model)
      .def("forward", &Session::forward)
      .def("compare", &Session::compare)
      .def("gradient", &Session::gradient, "shots"_a, "misfit"_a, "kernel_every"_a,
           "memory"_a.none(), "watch"_a)
      .def("smooth", &Session::smooth)
      .def("sum", &Session::sum)
      .def("together", &Session::together);
}

}  // namespace
}  // namespace starsem::python

NB_MODULE(_core, module) { starsem::python::define(module); }
