#include "miniapp/waves/survey/recorder.hpp"

#include <algorithm>

namespace starsem::waves {
namespace {

/// Fills in a solid's pressure, −tr σ/3, or the change of volume in a fluid's strain.
void complete(Seismogram& samples, const Medium& medium, const mesh::Axes& axes,
              const Attenuation& attenuation, double dt) {
  if (medium.matter() == Matter::fluid) {
    for (auto& sample : samples) sample.strain = isotropic(-sample.pressure / (3 * medium.kappa));
    return;
  }
  std::vector<double> dilatation(samples.size());
  std::ranges::transform(samples, dilatation.begin(),
                         [](const auto& sample) { return trace(sample.strain); });
  attenuation.filter(dilatation, medium.loss.kappa, dt);
  const Sym3<double> bulk = mesh::along(axes, medium.anisotropic_bulk());
  for (std::size_t n = 0; n < samples.size(); ++n) {
    samples[n].pressure = -medium.kappa * dilatation[n] - dot(bulk, samples[n].strain);
  }
}

}  // namespace

Seismogram share_seismogram(const Survey& survey, const std::vector<Seismogram>& own,
                            std::size_t receiver, std::int64_t steps) {
  const auto site = std::ranges::find(survey.receivers, receiver, &Site::index);
  Seismogram samples =
      site == survey.receivers.end() ? Seismogram(steps) : own[site - survey.receivers.begin()];
  const View<double> values = view_of(samples).as<double>();
  std::ranges::copy(survey.domain.engine.world().sum(std::vector(values.begin(), values.end())),
                    values.begin());
  return samples;
}

void exchange_seismograms(runtime::Archive& archive, const std::string& name, const Survey& survey,
                          std::vector<Seismogram>& own, std::int64_t samples) {
  for (std::size_t r = 0; r < own.size() && samples > 0; ++r) {
    own[r].resize(samples);
    const View<double> reals = view_of(own[r]).as<double>();
    runtime::Table table{name, survey.shot.receivers.size() * samples, reals.size / samples};
    std::vector<double>& piece = table.pieces[survey.receivers[r].index * samples];
    piece.assign(reals.begin(), reals.end());
    archive.exchange(table);
    std::ranges::copy(piece, reals.begin());
  }
}

template <class Real>
Recorder<Real>::Recorder(Wavefield<Real>& field, const Experiment<Real>& experiment, double scale)
    : survey_(experiment.survey), dt_(experiment.axis.dt), scale_(scale) {
  for (std::size_t r = 0; r < seismograms_.size(); ++r) {
    add_taps(r);
    seismograms_[r].reserve(experiment.axis.steps);
  }
  field.for_each_unknown([&]<class Own>(const Own& own) {
    const auto found = spreads_.find({own.block, Own::matter});
    if (found == spreads_.end()) return;
    Spread& spread = found->second;
    const std::size_t count = spread.receivers.size();
    const Extent each_tap = domain_.list(own.block, spread.taps.size());
    const auto& taps = fields_.declare("taps", each_tap.place, spread.taps);
    auto& last = fields_.declare<Vec3<Real>>("last_velocity", Role::scratch, each_tap);
    auto& batch = fields_.declare<codelets::Sample<Real>>(
        "batch", Role::scratch, domain_.list(own.block, batch_steps * count));
    const auto record = domain_.codelet<codelets::Record<Real, typename Own::Update>>();
    spread.batch = &batch;
    spread.record = [&, record, count](Task& task, const Step& step) {
      if (!step.is_recorded) return;
      task.run(record, {task.read(taps), task.modify(last), own.update(task), own.past(task, step),
                        task.modify(batch).slice(step.number % batch_steps * count, count)});
    };
    field.add(stage::observe, Own::matter, own.block, spread.record);
  });
  fields_.reset();
}

template <class Real>
void Recorder<Real>::add_taps(std::size_t receiver) {
  const mesh::Location& location = survey_.receivers[receiver].location;
  const Matter matter = domain_.matter_at(location);
  const double mobility = matter == Matter::fluid ? 1 / domain_.medium_at(location).density : 1;
  const std::vector<LocalId> nodes = domain_.nodes_of(location.block, location.element);
  const auto functions =
      mesh::shape_functions(domain_.basis, domain_.element_at(location), location.reference);
  Spread& own = spreads_[{location.block, matter}];
  own.receivers.push_back(receiver);
  for (std::size_t a = 0; a < nodes.size(); ++a) {
    own.taps.push_back({nodes[a], static_cast<Real>(functions[a].value),
                        cast<Real>(mobility * functions[a].gradient)});
  }
  const std::optional<Hydrophone>& hydrophone = hydrophones_[receiver];
  if (!hydrophone) return;
  Spread& wet = spreads_[{location.block, Matter::fluid}];
  wet.receivers.push_back(receiver);
  for (std::size_t a = 0; a < hydrophone->nodes.size(); ++a)
    wet.taps.push_back({hydrophone->nodes[a], static_cast<Real>(hydrophone->weights[a]), {}});
  // Each receiver has as many taps as an element has points.
  wet.taps.resize(wet.receivers.size() * nodes.size(), {hydrophone->nodes[0], 0, {}});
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
  if (++submitted_ % batch_steps == 0) ship();
}

template <class Real>
void Recorder<Real>::ship() {
  if (shipped_ == submitted_) return;
  for (auto& [where, spread] : spreads_) {
    // The batch before is further back than submission runs ahead, so this does not wait.
    if (spread.arriving.size() > 1) unpack_oldest_batch(spread);
    spread.arriving.push_back({shipped_, submitted_, spread.batch->download_later()});
  }
  shipped_ = submitted_;
}

template <class Real>
void Recorder<Real>::unpack_oldest_batch(Spread& spread) {
  Shipment& shipment = spread.arriving.front();
  const std::vector<codelets::Sample<Real>> batch = shipment.batch.get();
  const codelets::Sample<Real>* sample =
      &batch[shipment.first % batch_steps * spread.receivers.size()];
  for (std::int64_t step = shipment.first; step < shipment.end; ++step) {
    for (const std::size_t receiver : spread.receivers) {
      const auto& [displacement, velocity, acceleration, strain, pressure] = *sample++;
      const auto read = [&, &axes = survey_.receiver(receiver).axes](const auto& tensor) {
        return (1 / scale_) * mesh::along(axes, cast<double>(tensor));
      };
      const std::optional<Hydrophone>& hydrophone = hydrophones_[receiver];
      const Point lift = hydrophone ? hydrophone->lift : Point{};
      Seismogram& samples = seismograms_[receiver];
      if (step == std::ssize(samples)) samples.emplace_back();
      samples[step] =
          samples[step] + codelets::Sample<double>{
                              read(displacement), read(velocity), read(acceleration), read(strain),
                              (pressure + dot(lift, cast<double>(displacement))) / scale_};
    }
  }
  spread.arriving.pop_front();
}

template <class Real>
std::vector<Seismogram>& Recorder<Real>::seismograms() {
  ship();
  for (auto& [where, spread] : spreads_) {
    while (!spread.arriving.empty()) unpack_oldest_batch(spread);
  }
  for (std::size_t r = 0; r < seismograms_.size(); ++r) {
    if (hydrophones_[r]) continue;
    complete(seismograms_[r], domain_.medium_at(survey_.receivers[r].location),
             survey_.receiver(r).axes, domain_.region.attenuation, dt_);
  }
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
