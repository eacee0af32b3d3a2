// What drives the adjoint field.
#pragma once

#include "miniapp/waves/model/window.hpp"
#include "miniapp/waves/survey/recorder.hpp"
#include "miniapp/waves/survey/sources.hpp"

namespace starsem::waves {

/// One component at one receiver, in forward time, with a value per step.
struct Trace {
  std::size_t receiver;  ///< position in Survey::receivers
  int component;
  std::vector<double> values;
  std::vector<Window> windows{};  ///< each is one measurement; by default the whole trace is
};

std::vector<double> component_of(const Seismogram& seismogram, int component);

/// Rises from 0 to 1 as x does.
double half_cosine(double x);

/// Throws InputError for a window that holds next to nothing of the run.
void require_within(const std::vector<WindowRule>& rules, const TimeAxis& axis);
/// Throws InputError, for rules that leave no trace.
[[noreturn]] void refuse_idle_windows(const std::vector<WindowRule>& rules);
/// Those of one component of one of the shot's receivers.
std::vector<Window> windows_for(const std::vector<WindowRule>& rules, std::size_t receiver,
                                int component);

/// One series for each window, or without any, one of ones.
std::vector<std::vector<double>> weights_of(const std::vector<Window>& windows,
                                            const TimeAxis& axis);

/// Why a window cannot be measured.
enum class Flaw : std::uint8_t {
  too_early,
  still_synthetic,
  still_observed,
  too_far_apart,
  opposite,
  unlike
};

struct Omission {
  std::size_t receiver;  ///< position in Survey::receivers
  std::string channel;
  std::optional<Window> window;
  Flaw flaw;
};

struct Measurement {
  std::vector<double> misfits;  ///< of each of this rank's receivers
  std::vector<Trace> adjoint_sources;
  std::vector<Omission> omissions{};
  std::size_t windows = 0;  ///< that there were to measure
};

/// The lines of all ranks, sorted. All ranks call it.
std::vector<std::string> lines_of_all(const runtime::World& world, const std::string& own);

/// Adds up the receivers in the shot's order, so the ranks make no difference. All ranks call
/// it.
double total_misfit(const Survey& survey, const Measurement& measurement);

using Misfit = std::function<Measurement(const std::vector<Seismogram>&, const TimeAxis&)>;

/// Ψ = ½ Δt Σ w (s − observed)², over the observed components s.
Misfit waveform_misfit(std::vector<Trace> observed);

/// Ψ = Δt Σ f · s, whose adjoint sources are the given f.
Misfit linear_misfit(std::vector<Trace> adjoint_sources);

/// The largest stride, of at most `wanted`, up to which the kernels do not alias. All ranks call
/// it.
std::int64_t largest_stride(const Survey& survey, const TimeAxis& axis,
                            const std::vector<Trace>& adjoint_sources, double stability_limit,
                            std::int64_t wanted);

/// The transposes of the receivers, reversed in time.
std::vector<NodalSource> reversed_sources(const Survey& survey,
                                          const std::vector<Trace>& adjoint_sources, double dt);

}  // namespace starsem::waves
