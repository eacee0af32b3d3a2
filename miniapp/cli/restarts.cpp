#include "miniapp/cli/restarts.hpp"

#include <boost/crc.hpp>
#include <fmt/format.h>

#include <random>

#include "miniapp/cli/time_limit.hpp"
#include "miniapp/waves/input/case_file.hpp"
#include "miniapp/waves/survey/hydrophone.hpp"

namespace starsem::cli {
namespace {

/// Sums checksums, so that it does not matter which rank has what. They are cut to 20 bits, to keep
/// the sum exact.
std::int64_t digest_of(const waves::Domain& domain, const std::vector<waves::Trace>& data) {
  const auto checksum = [](std::uint64_t label, const auto& values) {
    boost::crc_32_type crc;
    crc.process_bytes(&label, sizeof label);
    crc.process_bytes(values.data(), values.size() * sizeof values[0]);
    return static_cast<double>(crc.checksum() >> 12);
  };
  double sum = 0;
  for (const auto& [receiver, component, values, windows] : data) {
    sum += checksum(4 * domain.receivers[receiver].index + component, values);
  }
  const waves::Problem& problem = domain.problem;
  for (const waves::Site& site : domain.sources) {
    const auto& [x, force, m, wavelet, name] = problem.sources[site.index];
    sum += checksum(site.index, wavelet.samples.all()) +
           checksum(site.index, std::array{x.x, x.y, x.z, force.x, force.y, force.z, m.xx, m.yy,
                                           m.zz, m.yz, m.xz, m.xy, wavelet.delay, wavelet.frequency,
                                           wavelet.half_duration});
  }
  for (const waves::Site& site : domain.receivers)
    sum += checksum(site.index, std::array{problem.receivers[site.index].position});
  for (const mesh::Block& block : domain.blocks) {
    for (const mesh::Element& element : block.elements) {
      const mesh::Point x = element.centre();
      const waves::Medium medium = problem.model(element, x);
      sum += checksum(element.id, std::array{x.x, x.y, x.z, medium.density, medium.kappa, medium.mu,
                                             medium.loss.mu});
    }
  }
  return static_cast<std::int64_t>(domain.engine.world().sum(sum));
}

/// Reading it again fills in the defaults of any keys that have been added since.
bool is_resolved_form(const io::Path& file, const io::Case& input) {
  io::Document resolved = io::read_document(file);
  if (resolved.names_workload()) return false;
  const io::Case done = io::read_case(std::move(resolved));
  const double dt = input.time.dt.value_or(done.time.dt.value_or(1));
  return io::resolved_case(input, io::time_axis(input, dt)) == done.text;
}

/// The first release measured traveltimes otherwise, kept no sums for gravity and rotation, and
/// read a solid's pressure on the sea floor. Such a run can only start again. All ranks call it.
bool is_outdated(const io::CheckpointLabel& label, const waves::Domain& domain,
                 bool records_pressure) {
  if (label.input_digest) return false;
  const waves::Problem& problem = domain.problem;
  const bool is_adjoint = label.command.starts_with("adjoint");
  const bool is_on_floor = std::ranges::any_of(waves::find_hydrophones(domain),
                                               [](const auto& found) { return found.has_value(); });
  if (domain.engine.world().max(is_on_floor && (is_adjoint || records_pressure) ? 1 : 0) > 0)
    return true;
  return is_adjoint && (problem.gravity || problem.rotation != 0 ||
                        label.command.find("traveltime") != std::string::npos);
}

}  // namespace

Options restart_options() {
  return {
      {"checkpoint-every", "N", "write the whole state every N steps, as on SIGTERM or SIGUSR1"},
      {"resume", nullptr, "go on from the output folder's checkpoint, if it has one"},
      time_limit_option};
}

io::RunLabel label_of(const Invocation& call, std::string_view command,
                      const io::InputFiles& files) {
  const Settings settings = settings_of(call);
  return {io::command_text(command, settings.precision, settings.storage), files.digest};
}

void keep_defaults_of_checkpoint(const Invocation& call, io::Document& document) {
  const io::Path file = output_folder(call).checkpoint();
  call.world().together([&] {
    if (!resumes(call) || !std::filesystem::exists(file)) return;
    const io::CheckpointLabel label = io::read_checkpoint_label(file);
    if (label.input_digest || !io::parse_document(label.case_text, file).table["attenuation"])
      return;
    document.table.insert("attenuation", toml::table{});
    if (toml::table* attenuation = document.table["attenuation"].as_table()) {
      attenuation->insert("band", "mesh");
      attenuation->insert("solids", 3);
    }
  });
}

Restarts::Restarts(const Invocation& call, const io::RunLabel& run, const Output& output,
                   io::Case& input)
    : call_(call),
      file_(output.folder().checkpoint()),
      label_{run.command, run.input_digest, input.text},
      every_(call.number("checkpoint-every", 1).value_or(0)),
      records_pressure_(input.output.fields.contains(io::Field::pressure)) {
  label_.attempt = 1 + std::llround(call.world().max(std::random_device()()));
  if (!resumes(call)) return;
  call.world().together([&] { inspect(run); });
  if (found_) {
    input.time.dt = found_->dt;
    label_.attempt = found_->attempt;
  } else {
    is_finished_ = output.holds_finished(
        run, [&](const io::Path& resolved) { return is_resolved_form(resolved, input); });
  }
}

void Restarts::inspect(const io::RunLabel& run) {
  if (!std::filesystem::exists(file_)) return;
  found_ = io::read_checkpoint_label(file_);
  if (found_->case_text != label_.case_text &&
      io::read_case(io::parse_document(found_->case_text, file_)).text != label_.case_text)
    refuse_to_resume(file_, "another case");
  require_same_run(file_, {found_->command, found_->input_digest.value_or(run.input_digest)}, run);
}

waves::Restart Restarts::plan(const waves::Domain& domain, double dt,
                              const std::vector<waves::Trace>& data) const {
  io::CheckpointLabel label = label_;
  label.dt = dt;
  label.data_digest = digest_of(domain, data);
  waves::Restart restart{.every = every_};
  restart.save = [&domain, label, file = file_,
                  precision = settings_of(call_).precision](const waves::SavedState& state) {
    io::write_checkpoint(file, label, domain, precision, state);
  };
  if (!found_) return restart;
  if (found_->data_digest != label.data_digest) refuse_to_resume(file_, other_inputs);
  if (is_outdated(*found_, domain, records_pressure_)) return restart;
  call_.world().together([&] { restart.from = io::read_checkpoint(file_, domain); });
  if (!call_.has("quiet"))
    call_.console.say(fmt::format("Resuming after {} steps\n", restart.first_step()));
  return restart;
}

}  // namespace starsem::cli
