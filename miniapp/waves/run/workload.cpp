#include "miniapp/waves/run/workload.hpp"

#include <boost/crc.hpp>

#include <numeric>

#include "miniapp/waves/domain/mesh_report.hpp"
#include "miniapp/waves/input/case_file.hpp"
#include "miniapp/waves/input/checks.hpp"
#include "miniapp/waves/output/kernel_file.hpp"
#include "miniapp/waves/output/source_kernels.hpp"
#include "miniapp/waves/run/report.hpp"
#include "starsem/error.hpp"

namespace starsem::waves {
namespace {

/// A digest sums these, so that it does not matter which rank has what. They are cut to 20 bits, to
/// keep the sum exact.
template <class Values>
double checksum(std::uint64_t label, const Values& values) {
  boost::crc_32_type crc;
  crc.process_bytes(&label, sizeof label);
  crc.process_bytes(values.data(), values.size() * sizeof values[0]);
  return static_cast<double>(crc.checksum() >> 12);
}

workloads::AdjointSummary summary_of(const AdjointResult& result) {
  const auto& [plan, bytes, forward_steps] = result.replay;
  workloads::AdjointSummary summary{result.misfit,      {},           bytes, plan.checkpoints,
                                    plan.segment_steps, forward_steps};
  const KernelValues integrals = result.kernels.integrals();
  const KernelValues norms = result.kernels.norms();
  for (int k = 0; k < result.kernels.count(); ++k)
    summary.kernels.push_back({kernel::name(k), integrals[k], norms[k]});
  if (!std::ranges::all_of(norms, [](double norm) { return std::isfinite(norm); }))
    throw NumericalError(
        "the kernels are not finite; scale the source down, or use --precision fp64");
  return summary;
}

}  // namespace

void note_idle_storage(io::Case& input, Storage storage) {
  const auto is_anisotropic = [](const auto& share) {
    return rheology_of(share.first).is_anisotropic;
  };
  if (storage == Storage::fp16 && input.losses.empty() && input.problem.scheme == Scheme::newmark &&
      std::ranges::none_of(input.problem.shares, is_anisotropic)) {
    input.warnings.emplace_back(
        "--storage fp16 changes nothing without attenuation, anisotropy or stormer3.");
  }
}

WaveWorkload::WaveWorkload(io::Case read, Storage storage) : input(std::move(read)) {
  origin = input.problem.origin;
  text = input.text;
  files = input.files;
  time = input.time;
  note_idle_storage(input, storage);
}

std::unique_ptr<workloads::Solver> WaveWorkload::set_up(const runtime::Engine& engine,
                                                        Precision precision) const {
  if (precision == Precision::fp32) return std::make_unique<WaveSolver<float>>(engine, *this);
  return std::make_unique<WaveSolver<double>>(engine, *this);
}

std::string WaveWorkload::resolved_text(double dt) const {
  return io::resolved_case(input, io::time_axis(input, dt));
}

template <class Real>
WaveSolver<Real>::WaveSolver(const runtime::Engine& engine, const WaveWorkload& workload)
    : simulation(engine, workload.input, workload.resumed_time(),
                 workload.objective ? RunKind::adjoint : RunKind::forward),
      workload_(workload) {
  elements = input_.problem.mesh->element_count();
  axis = simulation.axis;
  has_large_results = workload.objective != nullptr;
  // The arrays in memory hold the state and more, so their size errs on the safe side.
  const auto [host, gpu] = MemoryEstimate{engine, input_.problem, precision_of<Real>,
                                          has_large_results ? RunKind::adjoint : RunKind::forward}
                               .total(/*steps=*/1);
  checkpoint_bytes = (host + gpu) * engine.world().size();
  input_.shots.empty() ? set_up_one_shot() : set_up_shots();
  for (const std::string& warning : io::check_times(input_, axis)) workload.warn(warning);
}

template <class Real>
Objective WaveSolver<Real>::objective_for(const Survey& survey, std::size_t shot,
                                          bool is_quiet) const {
  const std::string label = input_.shots.empty() ? "" : "shot " + input_.shots[shot].name + ": ";
  const auto warn = [this, label, is_quiet](const std::string& warning) {
    if (!is_quiet) workload_.warn(label + warning);
  };
  return labelled_objective(label, [&] {
    return workload_.objective({survey, axis, input_.fastest_speed, warn}, shot,
                               simulation.stability_limit);
  });
}

/// A fault in the last shot's places or data shows before the first one runs.
template <class Real>
void WaveSolver<Real>::set_up_shots() {
  for (std::size_t s = 0; s < input_.shots.size(); ++s) {
    const Survey survey(simulation.domain, input_.shots[s].survey);
    if (workload_.objective) objective_for(survey, s, /*is_quiet=*/true);
  }
  ShotList list{.count = input_.shots.size(),
                .shot = [this](std::size_t s) { return input_.shots[s].survey; },
                .recorded = io::channels_of(input_.output.fields),
                .options = workload_.options,
                .at_once = workload_.shots_at_once};
  list.take = [this](std::size_t s, const Survey& survey, std::vector<Seismogram>& own) {
    if (shot_files_) shot_files_->write(s, survey, axis, own, precision_of<Real>);
    seismograms = std::move(own);
  };
  if (workload_.objective)
    list.objective = [this](std::size_t s, const Survey& survey) {
      return objective_for(survey, s);
    };
  shots_ = std::make_unique<ShotRun<Real>>(simulation.body, axis, std::move(list));
}

template <class Real>
void WaveSolver<Real>::set_up_one_shot() {
  Experiment<Real> experiment = simulation.over(axis);
  experiment.recorded = io::channels_of(input_.output.fields);
  if (!input_.probed_sources.empty())
    experiment.recorded |= codelets::channels::displacement | codelets::channels::strain;
  Misfit misfit;
  if (workload_.objective) {
    Objective objective = objective_for(simulation.survey, 0);
    misfit = std::move(objective.misfit);
    experiment.recorded |= objective.channels;
    for (const auto& [receiver, component, values, windows] : objective.data)
      data_digest_ += checksum(4 * simulation.survey.receivers[receiver].index + component, values);
  }

  const AdjointOptions& options = workload_.options;
  if (input_.is_of_noise()) {
    run = std::make_unique<NoiseRun<Real>>(experiment, std::move(misfit), options);
  } else if (misfit) {
    run = std::make_unique<Adjoint<Real>>(experiment, std::move(misfit), options,
                                          drive_of(experiment));
  } else {
    run = std::make_unique<Forward<Real>>(experiment, drive_of(experiment), options.initial);
  }
}

template <class Real>
void WaveSolver<Real>::open(const io::OutputFolder& folder, std::int64_t attempt) {
  if (shots_) {
    shot_files_.emplace(folder, input_, simulation.domain.engine.world(), attempt,
                        shots_->finished());
    return;
  }
  seismogram_files_.emplace(folder, input_, simulation.survey, axis);
  auto* forward = dynamic_cast<Forward<Real>*>(run.get());
  if (forward == nullptr || input_.snapshots.volume_every + input_.snapshots.surface_every == 0)
    return;
  snapshots.emplace(folder, simulation.domain, input_.snapshots, axis, attempt,
                    forward->steps_done);
  for (Movie& movie : snapshots->movies()) forward->film(std::move(movie));
}

template <class Real>
void WaveSolver<Real>::report(workloads::Summary& summary) {
  const Domain& domain = simulation.domain;
  summary.unknowns = count_unknowns(domain);
  if (summary.rehearsal) {
    summary.rehearsal->rank = domain.dealing.rank_of(domain.blocks[0].id);
    summary.unknowns *=
        static_cast<double>(elements) / static_cast<double>(domain.elements_before.back());
  }
  summary.trusted_frequency = io::trusted_frequency(input_, axis.dt);
  if (!simulation.levels.empty()) {
    summary.figures.emplace_back("time_levels", simulation.levels.size());
    summary.figures.emplace_back("expected_gain", simulation.expected_gain);
  }
  // As the benchmarks are named.
  summary.workload = input_.is_of_noise()                ? "noise"
                     : workload_.objective               ? "adjoint"
                     : domain.has(&Rheology::attenuates) ? "attenuation"
                     : domain.has(Matter::solid)         ? "elastic"
                                                         : "acoustic";
  if (shots_) return report_shots(summary);
  if (workload_.objective) {
    auto* noise = dynamic_cast<NoiseRun<Real>*>(run.get());
    AdjointResult result = noise ? noise->result() : dynamic_cast<Adjoint<Real>&>(*run).result();
    summary.adjoint = summary_of(result);
    seismograms = std::move(result.seismograms);
    kernels_.emplace(std::move(result.kernels));
    if (noise != nullptr) {
      const StrengthKernel& strength = strength_.emplace(noise->strength());
      summary.adjoint->kernels.push_back(
          {"strength", strength.integrate([](const Point&, double k) { return k; }),
           std::sqrt(strength.integrate([](const Point&, double k) { return k * k; }))});
    }
  } else {
    seismograms = std::move(run->seismograms());
  }
}

template <class Real>
void WaveSolver<Real>::report_shots(workloads::Summary& summary) {
  auto [misfits, whole] = shots_->finish();
  summary.figures.emplace_back("shots", input_.shots.size());
  summary.figures.emplace_back("shots_at_once", shots_->at_once());
  if (!whole) return;
  summary.adjoint = summary_of(*whole);
  for (std::size_t s = 0; s < misfits.size(); ++s)
    summary.adjoint->shot_misfits.emplace_back(input_.shots[s].name, misfits[s]);
  kernels_.emplace(std::move(whole->kernels));
}

template <class Real>
void WaveSolver<Real>::write(const io::OutputFolder& folder) {
  if (shot_files_) shot_files_->stage(folder);
  if (seismogram_files_) seismogram_files_->write(folder, seismograms, precision_of<Real>);
  if (snapshots) snapshots->write_indices(folder);
  if (!input_.probed_sources.empty())
    io::write_source_kernels(folder, input_, simulation.survey, axis, seismograms);
  if (kernels_) io::write_kernels(folder, *kernels_);
  if (strength_) io::write_strength_kernel(folder, *strength_);
}

template <class Real>
std::string WaveSolver<Real>::details() const {
  return describe(input_, simulation.domain, simulation, precision_of<Real>);
}

template <class Real>
std::int64_t WaveSolver<Real>::digest() const {
  const Problem& problem = input_.problem;
  double sum = data_digest_;
  for (const Site& site : simulation.survey.sources) {
    const auto& [x, force, m, wavelet, name, amplitudes] = problem.sources[site.index];
    sum += checksum(site.index, wavelet.samples.all()) +
           checksum(site.index, std::array{x.x, x.y, x.z, force.x, force.y, force.z, m.xx, m.yy,
                                           m.zz, m.yz, m.xz, m.xy, wavelet.delay, wavelet.frequency,
                                           wavelet.half_duration});
  }
  for (const Site& site : simulation.survey.receivers)
    sum += checksum(site.index, std::array{problem.receivers[site.index].position});
  for (const mesh::Block& block : simulation.domain.blocks) {
    const auto terms = mesh::generated(block.elements.size(), [&](std::size_t e) {
      const mesh::Element& element = block.elements[e];
      const Point x = element.centre();
      const Medium medium = problem.model(element, x);
      return checksum(element.id, std::array{x.x, x.y, x.z, medium.density, medium.kappa, medium.mu,
                                             medium.loss.mu});
    });
    sum = std::accumulate(terms.begin(), terms.end(), sum);
  }
  return static_cast<std::int64_t>(simulation.domain.engine.world().sum(sum));
}

/// The first release measured traveltimes otherwise, kept no sums for gravity and rotation, and
/// read a solid's pressure on the sea floor.
template <class Real>
bool WaveSolver<Real>::is_outdated(const workloads::CheckpointLabel& label) const {
  if (label.input_digest) return false;
  const bool is_adjoint = workload_.objective != nullptr;
  const bool is_on_floor = std::ranges::any_of(find_hydrophones(simulation.survey),
                                               [](const auto& found) { return found.has_value(); });
  const bool uses_pressure = is_adjoint || input_.output.fields.contains(io::Field::pressure);
  if (simulation.domain.engine.world().max(is_on_floor && uses_pressure ? 1 : 0) > 0) return true;
  return is_adjoint && (input_.problem.gravity || input_.problem.rotation != 0 ||
                        label.command.find("traveltime") != std::string::npos);
}

template class WaveSolver<float>;
template class WaveSolver<double>;

}  // namespace starsem::waves
