#include "miniapp/io/traces/recording_files.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "miniapp/io/files/hdf5.hpp"
#include "miniapp/io/files/text_file.hpp"
#include "miniapp/io/folder/output_folder.hpp"
#include "miniapp/io/traces/miniseed.hpp"
#include "miniapp/io/traces/sac.hpp"
#include "miniapp/io/traces/series.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

using FileFormat = RecordingFile::Format;

/// Its position among the trace_extensions.
std::optional<std::size_t> field_in(const Path& path) {
  const auto* found = std::ranges::find(trace_extensions, lower_case(path.extension().string()));
  if (found == trace_extensions.end()) return std::nullopt;
  return found - trace_extensions.begin();
}

/// Archives often name their files by the channel and the day alone.
std::optional<FileFormat> format_of(const Path& path) {
  const std::string ending = lower_case(path.extension().string());
  if (field_in(path)) return FileFormat::text;
  if (ending == ".sac") return FileFormat::sac;
  if (ending == ".mseed" || ending == ".miniseed") return FileFormat::miniseed;
  if (ending == ".asdf") return FileFormat::asdf;
  if (std::error_code unreadable; !std::filesystem::is_regular_file(path, unreadable))
    return std::nullopt;
  const std::string head = head_of(path);
  if (is_hdf5(path)) return FileFormat::asdf;
  if (is_miniseed(head)) return FileFormat::miniseed;
  if (is_sac(head)) return FileFormat::sac;
  if (head.find("<FDSNStationXML") != std::string::npos || (ending == ".xml" && head.empty()))
    return FileFormat::station_xml;
  return std::nullopt;
}

/// The StationXML that has the name of a file or a folder, or else all that lies beside it.
std::vector<Path> inventories_beside(const Path& path) {
  const auto is_inventory = [](const Path& own) {
    return lower_case(own.extension().string()) == ".xml" &&
           format_of(own) == FileFormat::station_xml;
  };
  Path named = (std::filesystem::absolute(path) / "").lexically_normal().parent_path();
  std::filesystem::is_directory(named) ? named += ".xml" : named.replace_extension(".xml");
  if (is_inventory(named)) return {named};
  std::vector<Path> paths = files_in(named.parent_path());
  std::erase_if(paths, std::not_fn(is_inventory));
  return paths;
}

Recording read_text_recording(const RecordingFile& file, const RecordingUse& use) {
  const std::string channel = file.path.stem().extension();
  Recording recording{.station = file.path.stem().stem(),
                      .channel = channel.empty() ? "" : channel.substr(1)};
  if (lower_case(channel).ends_with('p') != (file.quantity == Quantity::pressure)) {
    throw InputError(
        file.path.string() +
        ": its channel and its ending name different fields; a pressure's file ends in P.semp, "
        "and a displacement's in X, Y, Z, E, N, R or T and .semd");
  }
  if (!use.needs(recording.station)) return recording;
  auto [axis, values] = read_even_series(file.path, use.likely_times);
  recording.start = axis.start;
  recording.dt = axis.dt;
  recording.samples = std::move(values);
  return recording;
}

/// A table is named NET.STA.LOC.CHA__START__END__TAG.
Recording read_asdf_trace(const Hdf5File& file, const std::string& station, const std::string& name,
                          const RecordingUse& use) {
  const std::string table = fmt::format("Waveforms/{}/{}", station, name);
  std::size_t end = name.find("__", station.size());
  const Path id = name.substr(0, end);
  for (int date = 0; date < 2 && end != std::string::npos; ++date) end = name.find("__", end + 2);
  if (end == std::string::npos || id.extension().empty() || id.stem().extension().empty())
    throw std::runtime_error(excerpt(name) + " is not the name of a trace");
  Recording recording{.station = station,
                      .channel = id.extension().string().substr(1),
                      .location = id.stem().extension().string().substr(1),
                      .tag = name.substr(end + 2)};
  if (const auto named = std::ranges::find(quantity_names, recording.tag);
      named != quantity_names.end())
    recording.quantity = static_cast<Quantity>(named - quantity_names.begin());
  if (!use.needs(station)) return recording;
  const auto nanoseconds = file.attribute_of<std::int64_t>(table, "starttime");
  const auto [seconds, rest] = std::lldiv(nanoseconds, 1'000'000'000);
  recording.date = static_cast<double>(seconds) + 1e-9 * static_cast<double>(rest);
  recording.dt = 1 / file.attribute_of<double>(table, "sampling_rate");
  const auto [rows, columns] = file.shape(table);
  if (columns != 1 || rows > max_data_bytes / sizeof(double))
    throw std::runtime_error(excerpt(name) + " is no series, or too long");
  recording.samples = file.read_rows<double>(table, 0, rows);
  return recording;
}

void read_asdf(const Path& path, Inventory& inventory, const RecordingUse& use) {
  try {
    const Hdf5File file(path, Hdf5File::Mode::read);
    if (!file.has("Waveforms")) return;
    for (const std::string& station : file.table_names("Waveforms")) {
      const std::string group = "Waveforms/" + station;
      if (const std::string xml = group + "/StationXML"; file.has(xml) && use.needs(station)) {
        const std::vector<char> text =
            file.read_rows<char>(xml, 0, std::min(file.shape(xml)[0], max_list_bytes));
        inventory.add({text.data(), text.size()}, xml);
      }
      for (const std::string& name : file.table_names(group)) {
        if (name != "StationXML" && !name.ends_with("__strain"))
          use.take(read_asdf_trace(file, station, name, use));
      }
    }
  } catch (const std::runtime_error& error) {
    const std::string_view reason = error.what();
    throw InputError(reason.starts_with(path.string()) ? std::string(reason)
                                                       : path.string() + ": " + error.what());
  }
}

}  // namespace

std::vector<Path> files_in(const Path& folder) {
  std::error_code error;
  const std::filesystem::directory_iterator entries(folder, error);
  if (error) throw InputError(folder.string() + ": cannot be read as a folder: " + error.message());
  std::vector<Path> files;
  for (const Path& path : entries) {
    if (!path.filename().string().starts_with('.')) files.push_back(path);
  }
  std::ranges::sort(files);
  return files;
}

std::vector<RecordingFile> find_recordings(const Path& path, std::optional<Quantity> wanted) {
  std::error_code unreadable;
  const std::vector<Path> paths =
      std::filesystem::is_regular_file(path, unreadable) ? std::vector{path} : files_in(path);
  std::vector<RecordingFile> files;
  std::optional<Quantity> first;
  for (const Path& own : paths) {
    const std::optional<FileFormat> format = format_of(own);
    const std::optional<std::size_t> field =
        field_in(format == FileFormat::text ? own : own.stem());
    const bool is_copy = field && format != FileFormat::text &&
                         std::ranges::binary_search(paths, Path(own).replace_extension());
    if (!format || is_copy || field >= quantity_names.size()) continue;
    files.push_back({own, *format});
    if (!field) continue;
    files.back().quantity = static_cast<Quantity>(*field);
    first = std::min(first.value_or(Quantity::pressure), static_cast<Quantity>(*field));
  }
  if (!wanted) wanted = first;
  std::erase_if(
      files, [&](const RecordingFile& file) { return file.quantity && file.quantity != wanted; });
  const auto has = [&](FileFormat format) {
    return std::ranges::count(files, format, &RecordingFile::format) > 0;
  };
  if (has(FileFormat::miniseed) && !has(FileFormat::station_xml)) {
    for (const Path& own : inventories_beside(path))
      files.push_back({own, FileFormat::station_xml});
  }
  std::ranges::stable_sort(files, {}, &RecordingFile::format);
  if (!files.empty() && files.back().format != FileFormat::station_xml) return files;
  throw InputError(fmt::format(
      "{}: has no file for any receiver; give SAC, miniSEED or ASDF, or text named as in "
      "NET.STA.HX{}{}",
      path.string(), wanted == Quantity::pressure ? 'P' : 'Z',
      trace_extensions[static_cast<int>(wanted.value_or(Quantity::displacement))]));
}

void read_recordings(const std::vector<RecordingFile>& files, const RecordingUse& use) {
  Inventory inventory;
  for (const RecordingFile& file : files) {
    const auto take = [&](Recording recording) {
      recording.file = file.path.string();
      if (file.quantity) recording.quantity = file.quantity;
      if (!use.needs(recording.station)) recording.samples = std::vector<double>();
      inventory.orient(recording);
      use.take(std::move(recording));
    };
    switch (file.format) {
      case FileFormat::station_xml:
        inventory.add(read_text(file.path, max_data_bytes), file.path.string());
        break;
      case FileFormat::text:
        take(read_text_recording(file, use));
        break;
      case FileFormat::sac:
        take(read_sac(file.path));
        break;
      case FileFormat::miniseed:
        for (Recording& piece : read_miniseed(file.path)) take(std::move(piece));
        break;
      case FileFormat::asdf:
        read_asdf(file.path, inventory, {use.needs, take});
    }
  }
}

}  // namespace starsem::io
