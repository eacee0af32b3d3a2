#include "miniapp/waves/survey/recorder.hpp"

#include <algorithm>

namespace starsem::waves {
namespace {

/// Fills in a solid's pressure, −tr σ/3, or the change of volume in a fluid's strain.
void complete(Seismogram& samples, const Medium& medium, const mesh::Axes& axes,
              const Attenuation& attenuation, double dt) {
  if (medium.kind() == Kind::fluid) {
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

template <class Real>
Recorder<Real>::Recorder(const Body<Real>& body, const TimeAxis& axis, double scale)
    : body_(body),
      dt_(axis.dt),
      scale_(scale),
      groups_(2 * body.blocks().size()),
      hydrophones_(find_hydrophones(body.domain())),
      seismograms_(body.domain().receivers.size()) {
  const Domain& domain = body.domain();
  std::vector<std::vector<codelets::Tap<Real>>> taps(groups_.size());
  for (std::size_t r = 0; r < domain.receivers.size(); ++r) {
    const mesh::Location& location = domain.receivers[r].location;
    const bool is_fluid = domain.matter_at(location) == Matter::fluid;
    const std::size_t g = 2 * location.block + (is_fluid ? 1 : 0);
    const double mobility = is_fluid ? 1 / domain.medium_at(location).density : 1;
    const std::vector<LocalId> nodes = domain.nodes_of(location.block, location.element);
    const auto functions =
        mesh::shape_functions(domain.basis, domain.element_at(location), location.reference);
    for (std::size_t a = 0; a < nodes.size(); ++a) {
      taps[g].push_back({nodes[a], static_cast<Real>(functions[a].value),
                         cast<Real>(mobility * functions[a].gradient)});
    }
    groups_[g].receivers.push_back(r);
    seismograms_[r].reserve(axis.steps);
    if (const std::optional<Hydrophone>& hydrophone = hydrophones_[r]) {
      for (std::size_t a = 0; a < hydrophone->nodes.size(); ++a)
        taps[g + 1].push_back(
            {hydrophone->nodes[a], static_cast<Real>(hydrophone->weights[a]), {}});
      // Each receiver has as many taps as an element has points.
      taps[g + 1].insert(taps[g + 1].end(), nodes.size() - hydrophone->nodes.size(),
                         {hydrophone->nodes[0], 0, {}});
      groups_[g + 1].receivers.push_back(r);
    }
  }
  for (std::size_t g = 0; g < groups_.size(); ++g) {
    groups_[g].taps = Array<codelets::Tap<Real>>(taps[g]);
    body.submit_zeros(g / 2, groups_[g].batch, batch_steps * groups_[g].receivers.size());
  }
}

template <class Real>
void Recorder<Real>::step_submitted(std::int64_t step) {
  submitted_ = step + 1;
  if (submitted_ % batch_steps == 0) ship();
}

template <class Real>
void Recorder<Real>::ship() {
  if (shipped_ == submitted_) return;
  for (Group& group : groups_) {
    if (group.receivers.empty()) continue;
    // The batch before is further back than submission runs ahead, so this does not wait.
    if (group.arriving.size() > 1) unpack_oldest_batch(group);
    group.arriving.push_back({shipped_, submitted_, group.batch.download_later()});
  }
  shipped_ = submitted_;
}

template <class Real>
void Recorder<Real>::unpack_oldest_batch(Group& group) {
  Shipment& shipment = group.arriving.front();
  const std::vector<codelets::Sample<Real>> batch = shipment.batch.get();
  const codelets::Sample<Real>* sample =
      &batch[shipment.first % batch_steps * group.receivers.size()];
  for (std::int64_t step = shipment.first; step < shipment.end; ++step) {
    for (const std::size_t receiver : group.receivers) {
      const auto& [displacement, velocity, acceleration, strain, pressure] = *sample++;
      const auto read = [&, &axes = body_.domain().axes_of(receiver)](const auto& tensor) {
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
  group.arriving.pop_front();
}

template <class Real>
std::vector<Seismogram>& Recorder<Real>::seismograms() {
  ship();
  for (Group& group : groups_) {
    while (!group.arriving.empty()) unpack_oldest_batch(group);
  }
  const Domain& domain = body_.domain();
  for (std::size_t r = 0; r < seismograms_.size(); ++r) {
    if (hydrophones_[r]) continue;
    complete(seismograms_[r], domain.medium_at(domain.receivers[r].location), domain.axes_of(r),
             domain.problem.attenuation, dt_);
  }
  return seismograms_;
}

template <class Real>
void Recorder<Real>::resume(const std::vector<Seismogram>& seismograms, std::int64_t steps) {
  seismograms_ = seismograms;
  submitted_ = shipped_ = steps;
}

template class Recorder<float>;
template class Recorder<double>;

}  // namespace starsem::waves
