// The length of a run and its step, as the cases of all workloads give them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace starsem::io {

inline constexpr std::int64_t max_steps = 100'000'000;

struct TimeSettings {
  double start = 0;
  std::optional<double> dt;
  std::int64_t steps = 0;  ///< 0 if the duration is given
  double duration = 0;
  std::string dt_place;           ///< for messages
  double date = 0;                ///< of t = 0, in seconds since 1970
  bool takes_local_steps = true;  ///< waves do, where those pay
};

class Section;

/// `steps` or `duration`, from the table [time].
void read_length(const Section& section, TimeSettings& time);
/// `dt`, if it is there.
void read_step(const Section& section, TimeSettings& time);

/// Cuts off the others.
double in_three_digits(double dt);

/// A stability limit less a margin, in three digits.
double default_time_step(double limit);

/// The case's dt, or else the default. Throws InputError if it is above the limit.
double stable_step(const TimeSettings& time, double stability_limit);

/// How many steps of dt fill a duration. Throws InputError, naming `origin`, if they are too many.
std::int64_t steps_within(double duration, double dt, const std::string& origin);

}  // namespace starsem::io
