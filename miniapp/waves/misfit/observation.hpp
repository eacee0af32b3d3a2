// Recordings on a run's own steps, and the linear chain that takes a seismogram to their like:
// projection on a direction, derivatives in time, the cut to the times recorded, and the filters.
#pragma once

#include "miniapp/waves/misfit/misfit.hpp"

namespace starsem::waves {

/// One observed trace.
struct Observation {
  std::size_t receiver;  ///< position in Survey::receivers
  int component;
  std::string channel;
  Quantity quantity;
  Point direction;          ///< along the receiver's axes
  std::int64_t first, end;  ///< the steps that were recorded
  double nyquist = 0;       ///< of the recording, in Hz, if that is below the run's
  std::optional<Band> band{};
  std::vector<double> values{};   ///< one for each step, filtered
  std::vector<Window> windows{};  ///< each is one measurement; by default the whole trace is
  bool is_dead = false;           ///< the recording never changes
};

struct Observations {
  std::vector<Observation> traces;    ///< of this rank's receivers
  std::vector<std::string> warnings;  ///< that list what is left out, on all ranks
};

/// Resamples, aligns and filters a shot's recordings. Each rank needs them all, but the samples of
/// its own receivers only. All ranks call it, and throw InputError if none can be used. `source`
/// names the recordings in messages.
Observations observe(std::span<const Recording> recordings, const Survey& survey,
                     const TimeAxis& axis, const Processing& processing, const std::string& source);

/// Of traces that are on the run's steps already.
std::vector<Observation> observations_of(std::vector<Trace> traces);

/// The channels of the seismograms that `synthetic_for` reads.
Channels channels_for(const std::vector<Observation>& observations);

/// What to compare its values with.
std::vector<double> synthetic_for(const Observation& observation,
                                  const std::vector<Seismogram>& seismograms, const TimeAxis& axis);

/// The transpose: from f, with δΨ = Δt Σ f δsynthetic, to the sources of the adjoint field.
void add_adjoint_source(std::vector<Trace>& sources, const Observation& observation,
                        std::vector<double> derivative, const TimeAxis& axis);

/// The part of the chain that both sides take: the cut and the filters.
std::vector<double> filtered(const Observation& observation, std::vector<double> values, double dt);

enum class Measure : std::uint8_t { waveform, traveltime, correlation, envelope };
inline const std::vector<std::string_view> measure_names{"waveform", "traveltime", "correlation",
                                                         "envelope"};

/// Sums over the windows w of all traces, with s computed and d observed:
///   waveform     ½ Δt Σ w (s − d)²
///   traveltime   ½ ΔT², with ΔT how much later s is than d, by cross-correlation
///   correlation  1 − Σ w s d / √(Σ w s² Σ w d²)
///   envelope     ½ Δt Σ w (E(s) − E(d))²
/// What it cannot measure is among the measurement's omissions. No wave is faster than
/// `fastest_speed`, or not by much. The survey must outlive it.
Misfit misfit_of(Measure measure, std::vector<Observation> observations, const Survey& survey,
                 double fastest_speed);

/// The channels that this misfit reads.
Channels channels_for(Measure measure, const std::vector<Observation>& observations);

/// A warning that lists the omissions of all ranks, or nothing. Throws InputError if they are all
/// that there was to measure. All ranks call it.
std::string omissions_text(Measure measure, const Survey& survey, const Measurement& measurement);

}  // namespace starsem::waves
