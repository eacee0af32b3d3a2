#include "miniapp/waves/survey/recorder.hpp"

#include <algorithm>
#include <bit>

namespace starsem::waves {
namespace {

namespace channels = codelets::channels;
using codelets::count_channels, codelets::sample_channels;

constexpr Channels motion_channels =
    channels::displacement | channels::velocity | channels::acceleration;

/// A solid's pressure follows from its strain, and a fluid's strain from its pressure. Under
/// gravity, the pressure on an interface also has the solid's displacement in it.
PerMatter<Channels> sampled_for(Channels wanted, const Region& region) {
  const bool is_stressed = (wanted & (channels::strain | channels::pressure)) != 0;
  const Channels motion = wanted & motion_channels;
  if (!is_stressed) return {motion, motion};
  return {motion | channels::strain | (region.gravity ? channels::displacement : 0),
          motion | channels::pressure};
}

bool needs_gradients(Matter matter, Channels sampled) {
  return (sampled & (matter == Matter::solid ? channels::strain : motion_channels)) != 0;
}

/// A batch is long enough to make its way home cheap, and small enough to arrive soon.
std::int64_t batch_steps_for(std::size_t bytes_per_step) {
  constexpr std::size_t batch_bytes = 16 << 20;
  return std::clamp<std::int64_t>(static_cast<std::int64_t>(batch_bytes / (1 + bytes_per_step)), 16,
                                  256);
}

/// Fills in a solid's pressure, −tr σ/3, or the change of volume in a fluid's strain.
void complete(Seismogram& seismogram, const Medium& medium, const mesh::Axes& axes,
              const Attenuation& attenuation, double dt) {
  std::vector<double> dilatation(seismogram.size());
  for (std::size_t n = 0; n < seismogram.size(); ++n) dilatation[n] = trace(seismogram[n].strain);
  if (medium.matter() == Matter::solid) attenuation.filter(dilatation, medium.loss.kappa, dt);
  const Sym3<double> bulk = mesh::along(axes, medium.anisotropic_bulk());
  for (std::size_t n = 0; n < seismogram.size(); ++n) {
    Seismogram::Sample sample = seismogram[n];
    if (medium.matter() == Matter::solid) {
      sample.pressure = -medium.kappa * dilatation[n] - dot(bulk, sample.strain);
    } else {
      sample.strain = isotropic(-sample.pressure / (3 * medium.kappa));
    }
    seismogram.set(n, sample);
  }
}

/// Adds some steps of one field to a seismogram. item(step, c) is component c of the field.
template <class Tensor, class Item>
void add_field(Seismogram& seismogram, Channels field, const mesh::Axes& axes, double factor,
               std::int64_t first, std::int64_t end, const Item& item) {
  constexpr int size = sizeof(Tensor) / sizeof(double);
  std::array<std::span<double>, size> traces;
  for (int c = 0; c < size; ++c) traces[c] = seismogram.trace(std::countr_zero(field) + c);
  for (std::int64_t step = first; step < end; ++step) {
    std::array<double, size> numbers{};
    for (int c = 0; c < size; ++c) numbers[c] = item(step, c);
    const Tensor turned = factor * mesh::along(axes, std::bit_cast<Tensor>(numbers));
    for (int c = 0; c < size; ++c) traces[c][step] += turned[c];
  }
}

}  // namespace

template <class Real>
Recorder<Real>::Recorder(Wavefield<Real>& field, const Experiment<Real>& experiment, double scale)
    : survey_(experiment.survey),
      dt_(experiment.axis.dt),
      scale_(scale),
      sampled_(sampled_for(experiment.recorded, domain_.region)),
      batch_steps_(batch_steps_for(survey_.receivers.size() * count_channels(sampled_.solid) *
                                   sizeof(Real))) {
  for (std::size_t r = 0; r < survey_.receivers.size(); ++r) {
    add_taps(r);
    const Matter matter = domain_.matter_at(survey_.receivers[r].location);
    seismograms_.emplace_back(
        experiment.recorded | sampled_[matter] | (hydrophones_[r] ? sampled_.fluid : 0),
        experiment.axis.steps);
  }
  field.for_each_unknown([&]<class Own>(const Own& own) {
    const auto found = spreads_.find({own.block, Own::matter});
    if (found != spreads_.end()) add_term(field, own, found->second);
  });
  fields_.reset();
  // The first download also takes the room on the host, which would hold up a GPU's steps.
  for (const auto& [where, spread] : spreads_) {
    for (const Field<Real>* batch : spread.batches) batch->download();
  }
}

/// At a receiver on a face or an edge, most basis functions are zero but for rounding.
template <class Real>
void Recorder<Real>::add_taps(std::size_t receiver) {
  constexpr double rounding = 1e-13;
  const auto add = [&](Spread& spread, Matter matter, LocalId node, double value,
                       const Point& gradient) {
    const bool has_gradient = needs_gradients(matter, sampled_[matter]);
    const bool has_value = std::abs(value) > rounding;
    if (!has_value && !has_gradient) return;
    spread.taps.push_back({node, has_value ? static_cast<Real>(value) : 0});
    if (has_gradient) spread.gradients.push_back(cast<Real>(gradient));
  };
  const auto end = [&](Spread& spread) {
    spread.receivers.push_back(receiver);
    spread.first_taps.push_back(static_cast<LocalId>(spread.taps.size()));
  };
  const mesh::Location& location = survey_.receivers[receiver].location;
  const Matter matter = domain_.matter_at(location);
  const double mobility = matter == Matter::fluid ? 1 / domain_.medium_at(location).density : 1;
  const std::vector<LocalId> nodes = domain_.nodes_of(location.block, location.element);
  const auto functions =
      mesh::shape_functions(domain_.basis, domain_.element_at(location), location.reference);
  Spread& own = spreads_[{location.block, matter}];
  for (std::size_t a = 0; a < nodes.size(); ++a)
    add(own, matter, nodes[a], functions[a].value, mobility * functions[a].gradient);
  end(own);

  const std::optional<Hydrophone>& hydrophone = hydrophones_[receiver];
  if (!hydrophone || (sampled_.fluid & channels::pressure) == 0) return;
  Spread& wet = spreads_[{location.block, Matter::fluid}];
  for (std::size_t a = 0; a < hydrophone->nodes.size(); ++a)
    add(wet, Matter::fluid, hydrophone->nodes[a], hydrophone->weights[a], {});
  end(wet);
}

template <class Real>
template <class Own>
void Recorder<Real>::add_term(Wavefield<Real>& field, const Own& own, Spread& spread) {
  const Channels sampled = sampled_[Own::matter];
  const std::size_t size = spread.receivers.size() * count_channels(sampled);
  const Extent each_tap = domain_.list(own.block, spread.taps.size());
  std::vector<LocalId> nodes(spread.taps.size());
  std::ranges::transform(spread.taps, nodes.begin(), &codelets::Tap<Real>::node);
  const auto& first_taps = fields_.declare("first_taps", each_tap.place, spread.first_taps);
  const auto& taps = fields_.declare("taps", each_tap.place, std::exchange(spread.taps, {}));
  const auto& gradients =
      fields_.declare("gradients", each_tap.place, std::exchange(spread.gradients, {}));
  const bool needs_rates = (sampled & ~(channels::displacement | channels::strain)) != 0;
  auto& last = fields_.declare<typename Own::Value>("last_velocity", Role::scratch,
                                                    each_tap.only_if(needs_rates));
  for (Field<Real>*& batch : spread.batches)
    batch = &fields_.declare<Real>("batch", Role::scratch,
                                   domain_.list(own.block, batch_steps_ * size));
  const auto record = domain_.codelet<codelets::Record<Real, typename Own::Update>>();
  spread.record = [&, record, sampled, size, steps = batch_steps_](Task& task, const Step& step) {
    if (!step.is_recorded || size == 0) return;
    Field<Real>& batch = *spread.batches[step.number / steps % 2];
    task.run(record, {task.read(first_taps), task.read(taps), task.read(gradients),
                      task.modify(last), own.update(task), own.past(task, step), sampled,
                      task.modify(batch).slice(step.number % steps * size, size)});
  };
  field.add_at(nodes, stage::observe, Own::matter, own.block, spread.record);
}

/// A sample of the field as it stands gives the taps their velocities. The next step overwrites it.
template <class Real>
void Recorder<Real>::begin() {
  for (const auto& [where, spread] : spreads_) {
    domain_.engine.graph().submit("copy", domain_.engine.place_of(where.first),
                                  [&record = spread.record, n = submitted_](Task& task) {
                                    record(task, {.number = n, .has_forces = false});
                                  });
  }
}

template <class Real>
void Recorder<Real>::step_submitted() {
  if (++submitted_ % batch_steps_ == 0) ship();
}

/// The steps of the last batch keep the workers busy while the one before is unpacked.
template <class Real>
void Recorder<Real>::ship() {
  if (shipped_ == submitted_) return;
  for (auto& [where, spread] : spreads_) {
    spread.arriving.push_back(
        {shipped_, submitted_, spread.batches[shipped_ / batch_steps_ % 2]->download_later()});
  }
  shipped_ = submitted_;
  for (auto& [where, spread] : spreads_) {
    if (spread.arriving.size() > 1) unpack_oldest_batch(spread, where.second);
  }
}

template <class Real>
void Recorder<Real>::unpack_oldest_batch(Spread& spread, Matter matter) {
  const std::int64_t first = spread.arriving.front().first;
  const std::int64_t end = spread.arriving.front().end;
  const std::vector<Real> batch = spread.arriving.front().batch.get();
  spread.arriving.pop_front();
  const Channels sampled = sampled_[matter];
  const std::size_t width = count_channels(sampled);
  const std::size_t stride = spread.receivers.size() * width;
  const std::int64_t start = first - first % batch_steps_;
  const auto unpack = [&](std::size_t i) {
    const std::size_t receiver = spread.receivers[i];
    const mesh::Axes& axes = survey_.receiver(receiver).axes;
    Seismogram& own = seismograms_[receiver];
    own.extend_to(end);
    const auto items = [&](Channels field) {
      return [&, place = i * width + count_channels(sampled, std::countr_zero(field))](
                 std::int64_t step, int c) -> double {
        return batch[(step - start) * stride + place + c];
      };
    };
    for (const Channels field :
         {channels::displacement, channels::velocity, channels::acceleration}) {
      if ((sampled & field) != 0)
        add_field<Point>(own, field, axes, 1 / scale_, first, end, items(field));
    }
    if ((sampled & channels::strain) != 0)
      add_field<Sym3<double>>(own, channels::strain, axes, 1 / scale_, first, end,
                              items(channels::strain));
    if (!own.has(channels::pressure)) return;
    const std::optional<Hydrophone>& hydrophone = hydrophones_[receiver];
    const std::span<double> pressure = own.trace(sample_channels - 1);
    if (matter == Matter::fluid) {
      const auto item = items(channels::pressure);
      for (std::int64_t n = first; n < end; ++n) pressure[n] += item(n, 0) / scale_;
    } else if (hydrophone && domain_.region.gravity) {
      const auto u = items(channels::displacement);
      for (std::int64_t n = first; n < end; ++n)
        pressure[n] += dot(hydrophone->lift, Point{u(n, 0), u(n, 1), u(n, 2)}) / scale_;
    }
  };
  mesh::for_each_in_parallel(spread.receivers.size(), unpack, /*least_worth_a_thread=*/128);
}

template <class Real>
std::vector<Seismogram>& Recorder<Real>::seismograms() {
  ship();
  for (auto& [where, spread] : spreads_) {
    while (!spread.arriving.empty()) unpack_oldest_batch(spread, where.second);
  }
  const auto complete_one = [&](std::size_t r) {
    if (hydrophones_[r] || !seismograms_[r].has(channels::strain | channels::pressure)) return;
    complete(seismograms_[r], domain_.medium_at(survey_.receivers[r].location),
             survey_.receiver(r).axes, domain_.region.attenuation, dt_);
  };
  mesh::for_each_in_parallel(seismograms_.size(), complete_one, /*least_worth_a_thread=*/32);
  return seismograms_;
}

template <class Real>
void Recorder<Real>::exchange_with(runtime::Archive& archive) {
  if (archive.is_saving()) seismograms();
  archive.exchange("samples", submitted_);
  shipped_ = submitted_;
  exchange_seismograms(archive, "seismograms", survey_, seismograms_, submitted_);
}

template class Recorder<float>;
template class Recorder<double>;

}  // namespace starsem::waves
