#include "miniapp/cli/restarts.hpp"

#include <boost/crc.hpp>
#include <fmt/format.h>

#include "miniapp/io/case_file.hpp"
#include "starsem/error.hpp"

namespace starsem::cli {
namespace {

/// Sums checksums, so that it does not matter which rank has what. They are cut to 20 bits, to keep
/// the sum exact.
std::int64_t digest_of(const waves::Subdomain& subdomain, const std::vector<waves::Trace>& data) {
  const auto checksum = [](std::uint64_t label, const auto& values) {
    boost::crc_32_type crc;
    crc.process_bytes(&label, sizeof label);
    crc.process_bytes(values.data(), values.size() * sizeof values[0]);
    return static_cast<double>(crc.checksum() >> 12);
  };
  double sum = 0;
  for (const auto& [receiver, component, values, windows] : data) {
    sum += checksum(4 * subdomain.receivers[receiver].index + component, values);
  }
  const waves::Problem& problem = subdomain.problem;
  for (const waves::Site& site : subdomain.sources) {
    const auto& [x, force, m, wavelet, name] = problem.sources[site.index];
    sum += checksum(site.index, wavelet.samples.all()) +
           checksum(site.index, std::array{x.x, x.y, x.z, force.x, force.y, force.z, m.xx, m.yy,
                                           m.zz, m.yz, m.xz, m.xy, wavelet.delay, wavelet.frequency,
                                           wavelet.half_duration});
  }
  for (const waves::Site& site : subdomain.receivers)
    sum += checksum(site.index, std::array{problem.receivers[site.index].position});
  for (const mesh::Block& block : subdomain.blocks) {
    for (const mesh::Element& element : block.elements) {
      const mesh::Point x = element.centre();
      const waves::Medium medium = problem.model(element, x);
      sum += checksum(element.id, std::array{x.x, x.y, x.z, medium.density, medium.kappa, medium.mu,
                                             medium.loss.mu});
    }
  }
  return static_cast<std::int64_t>(subdomain.engine.world().sum(sum));
}

}  // namespace

Options restart_options() {
  return {
      {"checkpoint-every", "N", "write the whole state every N steps, as on SIGTERM or SIGUSR1"},
      {"resume", nullptr, "go on from the output folder's checkpoint, if it has one"}};
}

bool resumes(const Invocation& call) {
  if (call.has("resume") && call.has("overwrite"))
    throw InputError("give --resume or --overwrite, not both");
  return call.has("resume");
}

void announce_finished(const Invocation& call, const io::OutputFolder& output) {
  call.console.say(output.root.string() +
                   " holds this case's finished run; --overwrite repeats it.\n");
}

Restarts::Restarts(const Invocation& call, std::string_view command, const io::OutputFolder& output,
                   io::Case& input)
    : call_(call),
      output_(output),
      label_{fmt::format("{} in {}{}", command, codelets::to_string(settings_of(call).precision),
                         settings_of(call).storage == Storage::fp16 ? " with --storage fp16" : ""),
             input.text, 0, 0},
      every_(call.number("checkpoint-every", 1).value_or(0)) {
  if (!resumes(call)) return;
  call.world().together([&] { inspect(input, command != "run"); });
  if (found_) input.time.dt = found_->dt;
  if (is_finished_) announce_finished(call, output);
}

void Restarts::inspect(const io::Case& input, bool has_kernels) {
  if (std::filesystem::exists(output_.checkpoint())) {
    found_ = io::read_checkpoint_label(output_.checkpoint());
    if (found_->command != label_.command)
      refuse(output_.checkpoint(), "'" + found_->command + "'");
    // Reading it again fills in the defaults of any keys that have been added since.
    if (io::read_case(io::parse_document(found_->case_text, output_.checkpoint())).text !=
        input.text) {
      refuse(output_.checkpoint(), "another case");
    }
  } else if (std::filesystem::exists(output_.summary())) {
    if (!std::filesystem::exists(output_.resolved_case()) ||
        std::filesystem::exists(output_.kernels()) != has_kernels) {
      refuse(output_.summary(), "another command");
    }
    io::Document resolved = io::read_document(output_.resolved_case());
    if (resolved.names_workload()) refuse(output_.summary(), "another case");
    const io::Case done = io::read_case(std::move(resolved));
    const double dt = input.time.dt.value_or(done.time.dt.value_or(1));
    if (io::resolved_case(input, io::time_axis(input, dt)) != done.text) {
      refuse(output_.summary(), "another case");
    }
    is_finished_ = true;
  }
}

void Restarts::refuse(const io::Path& file, std::string_view whose) const {
  throw InputError(
      fmt::format("{}: belongs to {}; resume with the same command, case and --set, or start again "
                  "with --overwrite",
                  file.string(), whose));
}

waves::Restart Restarts::plan(const waves::Subdomain& subdomain, double dt,
                              const std::vector<waves::Trace>& data) const {
  io::CheckpointLabel label = label_;
  label.dt = dt;
  label.data_digest = digest_of(subdomain, data);
  waves::Restart restart{.every = every_};
  restart.save = [&subdomain, label, file = output_.checkpoint(),
                  precision = settings_of(call_).precision](const waves::SavedState& state) {
    io::write_checkpoint(file, label, subdomain, precision, state);
  };
  if (!found_) return restart;
  if (found_->data_digest != label.data_digest) {
    refuse(output_.checkpoint(),
           "a run that read other traces, sources, stations, meshes or models");
  }
  call_.world().together(
      [&] { restart.from = io::read_checkpoint(output_.checkpoint(), subdomain); });
  if (!call_.has("quiet"))
    call_.console.say(fmt::format("Resuming after {} steps\n", restart.first_step()));
  return restart;
}

}  // namespace starsem::cli
