#include "miniapp/driver/shots.hpp"

#include <fmt/format.h>

#include "mesh/host/parallel.hpp"
#include "miniapp/case/survey.hpp"
#include "miniapp/waves/domain/new_model.hpp"

namespace starsem::driver {
namespace {

template <class Item>
bool is_finite(View<const Item> items) {
  return std::ranges::all_of(items.template as<const double>(),
                             [](double x) { return std::isfinite(x); });
}

template <class Item>
void require_series(const std::vector<Item>& values, const TimeAxis& axis,
                    const std::string& what) {
  if (std::ssize(values) != axis.steps || !is_finite(view_of(values)))
    throw InputError(
        fmt::format("{}: needs a finite value for each of {} steps", what, axis.steps));
}

}  // namespace

Shot shot_of(const waves::Shot& shot, const TimeAxis& axis) {
  if (shot.plane_wave)
    throw InputError("a [plane_wave] cannot be a shot, whose sources are points; use starsem run");
  Shot own;
  for (const waves::Source& source : shot.sources)
    own.sources.push_back(
        {source.position, source.force, source.moment, amplitudes_of(source.wavelet, axis)});
  for (const auto& [name, position, axes] : shot.receivers)
    own.receivers.push_back({name, position, {axes.xi, axes.eta, axes.zeta}});
  return own;
}

waves::Shot checked_shot(const Shot& shot, const io::Case& input, const TimeAxis& axis) {
  waves::Shot own;
  for (const auto& [position, force, moment, amplitudes] : shot.sources) {
    const std::string name = fmt::format("source {}", own.sources.size() + 1);
    require_series(amplitudes, axis, name + ": amplitudes");
    if (!std::isfinite(dot(position, position) + dot(force, force) + dot(moment, moment)))
      throw InputError(name + ": its position, force and moment must be finite");
    std::vector<TimedValue> series(axis.steps);
    for (std::int64_t n = 0; n < axis.steps; ++n) series[n] = {axis.at(n), amplitudes[n]};
    Wavelet wavelet{};
    if (axis.steps > 1) {
      wavelet = {.type = Wavelet::Type::file, .samples = Samples(series)};
      io::require_resolved(spectrum_of(wavelet), name, input.resolved_frequency, [](double factor) {
        return fmt::format("elements that are {:.2g} times smaller", factor);
      });
    }
    own.sources.push_back({position, force, moment, wavelet, name, amplitudes});
  }
  for (const auto& [name, position, axes] : shot.receivers) {
    if (!std::isfinite(dot(position, position)) || !is_finite(view_of(axes)))
      throw InputError("receiver " + name + ": its position and axes must be finite");
    own.receivers.push_back({name, position, {axes[0], axes[1], axes[2]}});
  }
  return own;
}

std::vector<Traces> traces_of(const waves::Survey& survey,
                              const std::vector<waves::Seismogram>& own, const TimeAxis& axis) {
  std::vector<Traces> receivers(survey.shot.receivers.size());
  for (std::size_t r = 0; r < receivers.size(); ++r) {
    Traces& traces = receivers[r];
    traces.name = survey.shot.receivers[r].name;
    for (const auto& sample : waves::share_seismogram(survey, own, r, axis.steps)) {
      traces.displacement.push_back(sample.displacement);
      traces.velocity.push_back(sample.velocity);
      traces.acceleration.push_back(sample.acceleration);
      traces.pressure.push_back(sample.pressure);
      traces.strain.push_back(sample.strain);
    }
  }
  return receivers;
}

std::vector<waves::Trace> traces_of(const waves::Survey& survey,
                                    const std::vector<Traces>& observed, const TimeAxis& axis) {
  if (observed.size() != survey.shot.receivers.size())
    throw InputError(fmt::format("observed: needs an entry for each of {} receivers",
                                 survey.shot.receivers.size()));
  for (std::size_t r = 0; r < observed.size(); ++r) {
    const std::string& name = survey.shot.receivers[r].name;
    if (!observed[r].name.empty() && observed[r].name != name)
      throw InputError(
          fmt::format("observed: has {} where the shot has {}", observed[r].name, name));
    if (!observed[r].displacement.empty())
      require_series(observed[r].displacement, axis, "observed displacement at " + name);
    if (!observed[r].pressure.empty())
      require_series(observed[r].pressure, axis, "observed pressure at " + name);
  }
  std::vector<waves::Trace> traces;
  for (std::size_t r = 0; r < survey.receivers.size(); ++r) {
    const Traces& own = observed[survey.receivers[r].index];
    for (int c = 0; c < 3 && !own.displacement.empty(); ++c) {
      traces.push_back({r, c, {}});
      for (const Vec3<double>& u : own.displacement) traces.back().values.push_back(u[c]);
    }
    if (!own.pressure.empty()) traces.push_back({r, waves::pressure_component, own.pressure});
  }
  return traces;
}

Points points_of(const waves::Domain& domain) {
  const std::size_t count = domain.first_point(domain.blocks.size(), 0);
  Points all{std::vector<Vec3<double>>(count), std::vector<double>(count),
             std::vector<std::int64_t>(count)};
  waves::for_each_model_point(domain, [&](std::size_t i, const waves::Group& group, std::size_t e,
                                          int point, const Vec3<double>& x, double volume) {
    const mesh::Element& element = domain.blocks[group.block].elements[e];
    all.positions[i] = x;
    all.volumes[i] = volume;
    all.rows[i] = element.id * domain.basis.points_per_element() +
                  element.turn.old_place(point, domain.basis.size());
  });
  return all;
}

Gradient values_of(const waves::Kernels& kernels) {
  const waves::Domain& domain = kernels.domain();
  const std::vector<double> zeros(domain.first_point(domain.blocks.size(), 0));
  Gradient gradient{{}, 0, {zeros, zeros, zeros}, zeros};
  Model& all = gradient.kernels;
  for (std::size_t b = 0; b < domain.blocks.size(); ++b) {
    mesh::in_parallel(domain.blocks[b].elements.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t e = begin, i = domain.first_point(b, e); e < end; ++e) {
        for (const waves::KernelPoint& point : kernels.of_element(b, e)) {
          all.density[i] = point.values[waves::kernel::rhop];
          all.vp[i] = point.values[waves::kernel::alpha];
          gradient.hessian[i] = point.values[waves::kernel::hess];
          all.vs[i++] = point.values[waves::kernel::beta];
        }
      }
    });
  }
  domain.engine.world().together([&] {
    if (!is_finite<double>(view_of(all.density)))
      throw NumericalError("the kernels are not finite; scale the sources down, or use FP64");
  });
  return gradient;
}

}  // namespace starsem::driver
