#include "miniapp/io/traces/metadata.hpp"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <cmath>
#include <sstream>

#include "miniapp/io/files/text_file.hpp"
#include "miniapp/io/traces/dates.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

template <class Value>
void add_value(pugi::xml_node parent, const char* name, const Value& value) {
  parent.append_child(name).text() = fmt::to_string(value).c_str();
}

pugi::xml_node add_placed(pugi::xml_node parent, const char* name, const std::string& code,
                          const GeographicPlace& place, double elevation) {
  pugi::xml_node node = parent.append_child(name);
  node.append_attribute("code") = code.c_str();
  add_value(node, "Latitude", place.latitude);
  add_value(node, "Longitude", place.longitude);
  add_value(node, "Elevation", elevation);
  return node;
}

std::string text_of(const pugi::xml_document& document) {
  std::ostringstream text;
  document.save(text, " ");
  return text.str();
}

}  // namespace

std::optional<Orientation> usual_orientation(std::string_view channel) {
  const std::size_t way = std::string_view("XEYNZ").find(channel.back());
  if (way == std::string_view::npos) return std::nullopt;
  return Orientation{way < 2 ? 90.0 : 0, way < 4 ? 0 : -90.0};
}

std::string station_xml(std::span<const PlacedStation> stations,
                        const std::vector<std::string>& channels, double dt, double date) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("FDSNStationXML");
  root.append_attribute("xmlns") = "http://www.fdsn.org/xml/station/1";
  root.append_attribute("schemaVersion") = "1.1";
  add_value(root, "Source", "StarSEM");
  add_value(root, "Created", exact_date_text(date));
  std::map<std::string, pugi::xml_node> networks;
  for (const auto& [name, place] : stations) {
    const std::string code = name.substr(0, name.find('.'));
    pugi::xml_node& network = networks[code];
    if (!network) (network = root.append_child("Network")).append_attribute("code") = code.c_str();
    pugi::xml_node station =
        add_placed(network, "Station", name.substr(code.size() + 1), place, place.elevation);
    add_value(station.append_child("Site"), "Name", name);
    for (const std::string& own : channels) {
      pugi::xml_node channel =
          add_placed(station, "Channel", own, place, place.elevation - place.depth);
      channel.append_attribute("locationCode") = "";
      add_value(channel, "Depth", place.depth);
      if (const auto orientation = usual_orientation(own)) {
        add_value(channel, "Azimuth", orientation->azimuth);
        add_value(channel, "Dip", orientation->dip);
      }
      add_value(channel, "SampleRate", 1 / dt);
    }
  }
  return text_of(document);
}

std::string quake_xml(const GeographicPlace& place, double date) {
  pugi::xml_document document;
  pugi::xml_node node = document.append_child("q:quakeml");
  node.append_attribute("xmlns:q") = "http://quakeml.org/xmlns/quakeml/1.2";
  node.append_attribute("xmlns") = "http://quakeml.org/xmlns/bed/1.2";
  for (const char* name : {"eventParameters", "event", "origin"}) {
    node = node.append_child(name);
    node.append_attribute("publicID") =
        fmt::format("smi:local/starsem/{}/{}", name, std::llround(1e3 * date)).c_str();
  }
  add_value(node.append_child("time"), "value", exact_date_text(date));
  add_value(node.append_child("latitude"), "value", place.latitude);
  add_value(node.append_child("longitude"), "value", place.longitude);
  add_value(node.append_child("depth"), "value", place.depth - place.elevation);
  return text_of(document);
}

void Inventory::add(std::string_view text, const std::string& origin) {
  pugi::xml_document document;
  if (const auto result = document.load_buffer(text.data(), text.size()); !result)
    throw InputError(fmt::format("{}: not valid XML: {}", origin, result.description()));
  for (const pugi::xpath_node& found : document.select_nodes("/*/Network/Station/Channel")) {
    const pugi::xml_node channel = found.node();
    const auto code = [](pugi::xml_node node, const char* name = "code") {
      return trimmed(node.attribute(name).value());
    };
    const auto angle = [&](const char* name) {
      return number_in(trimmed(channel.child_value(name)));
    };
    const std::optional<double> azimuth = angle("Azimuth");
    const std::optional<double> dip = angle("Dip");
    if (!azimuth || !dip) continue;
    epochs_.emplace(
        fmt::format("{}.{}.{}.{}", code(channel.parent().parent()), code(channel.parent()),
                    code(channel, "locationCode"), code(channel)),
        Epoch{parse_date(code(channel, "startDate")).value_or(-HUGE_VAL),
              parse_date(code(channel, "endDate")).value_or(HUGE_VAL),
              {*azimuth, *dip}});
  }
}

void Inventory::orient(Recording& recording) const {
  auto [entry, end] =
      epochs_.equal_range(recording.station + '.' + recording.location + '.' + recording.channel);
  for (; entry != end && !recording.orientation; ++entry) {
    const auto& [first, last, orientation] = entry->second;
    if (!recording.date || (first <= *recording.date && *recording.date < last))
      recording.orientation = orientation;
  }
}

}  // namespace starsem::io
