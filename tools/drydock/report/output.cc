// A recording as JSON: alone for a trace, and with the page that shows it for a report.
#include <fmt/format.h>

#include <fstream>

#include "fs/vfs.h"
#include "kernel/core/entries.h"
#include "kernel/lib/printk.h"
#include "kernel/mm/usage.h"
#include "net/core/core.h"
#include "tools/drydock/host/files.h"
#include "tools/drydock/json.h"
#include "tools/drydock/report/recording.h"

namespace drydock {
namespace {

constexpr int kLinesAround = 6;
constexpr size_t kLongestLine = 240;
constexpr size_t kMostLogLines = 500;
constexpr size_t kMostFindings = 200;

constexpr auto kScripts =
    std::to_array({"common.js", "summary.js", "objects.js", "calls.js", "frames.js", "packets.js",
                   "hardware.js", "timeline.js", "memory.js", "main.js"});

double microseconds(Time time) { return static_cast<double>(time.count()) / 1000; }

std::string hex(const recorded::FirstBytes& first) {
  return fmt::format("{:02x}", fmt::join(std::span(first.bytes).first(first.size), ""));
}

// Such as "0-3,7".
std::string ranges(const recorded::Ring& ring) {
  std::string text;
  for (size_t first = 0; first < recorded::Ring::kMostSlots; ++first) {
    if (!ring.is_owned(first)) continue;
    size_t last = first;
    while (last + 1 < recorded::Ring::kMostSlots && ring.is_owned(last + 1)) ++last;
    text += fmt::format("{}{}", text.empty() ? "" : ",", first);
    if (last > first) text += fmt::format("-{}", last);
    first = last;
  }
  return text;
}

// Fills in an event of the Trace Event Format.
struct EventWriter {
  Json& json;
  const RecordedEvent& event;

  void instant(const char* category, std::string_view name, Json arguments,
               recorded::Place place = nullptr) const {
    json["cat"] = category;
    json["name"] = name;
    if (place) arguments["at"] = *place;
    if (!arguments.is_null()) json["args"] = std::move(arguments);
  }
  void lasts_since(Time since) const {
    json["ph"] = "X";
    json["ts"] = microseconds(since);
    json["dur"] = microseconds(event.time - since);
  }

  void operator()(const recorded::Turn& turn) const {
    instant("turn", event.track->name, {});
    lasts_since(turn.since);
  }
  void operator()(const recorded::Called& called) const {
    const Call& call = *called.call;
    instant("call", call.function, {{"caller", call.caller}, {"slot", call.slot}});
  }
  void operator()(const recorded::Access& access) const {
    Json arguments{{"device", access.device->node().name()},
                   {access.is_write ? "write" : "read",
                    fmt::format("{:#0{}x}", access.bits, 2 + 2 * access.target->size())},
                   {"fields", access.target->decode(access.bits)}};
    if (access.times > 1) arguments["times"] = access.times;
    instant("register", access.target->name(), std::move(arguments), access.place);
  }
  void operator()(const recorded::Dma& dma) const {
    instant("dma", dma.what, {{"address", dma.address}, {"size", dma.size}}, dma.place);
  }
  void operator()(const recorded::Frame& frame) const {
    Json arguments{{"length", frame.length}, {"bytes", hex(frame.start)}};
    if (!frame.refusal.empty()) arguments["refused"] = frame.refusal;
    instant("frame", frame.inbound ? "in" : "out", std::move(arguments));
    lasts_since(frame.since);
  }
  void operator()(const recorded::Packet& packet) const {
    Json arguments{{"skb", packet.skb},
                   {"head", packet.head},
                   {"data", packet.data},
                   {"tail", packet.tail},
                   {"end", packet.end}};
    if (packet.in_fragments) arguments["fragments"] = packet.in_fragments;
    if (packet.start.size) arguments["bytes"] = hex(packet.start);
    if (packet.step == std::string_view("freed")) {
      arguments["reason"] = drop_reason_name(static_cast<skb_drop_reason>(packet.detail));
    } else if (packet.detail) {
      arguments["protocol"] = packet.detail;
    }
    instant("skb", packet.step, std::move(arguments), packet.place);
  }
  void operator()(const recorded::Ring& ring) const {
    instant("ring", "owners", {{"slots", ring.slots}, {"device", ranges(ring)}});
  }
  void operator()(const recorded::Fault& fault) const {
    instant("fault", fault.write ? "write fault" : "read fault",
            {{"address", fault.address}, {"process", fault.process}});
  }
  void operator()(const recorded::Found& found) const {
    const Finding& finding = findings()[found.index];
    const std::string place = short_place(finding.file, finding.line);
    instant("finding", finding.kind, {{"index", found.index}, {"message", finding.message}},
            finding.line ? &place : nullptr);
  }
};

Json events_json(const Recording& recording) {
  Json list = Json::array();
  for (const Track& track : recording.tracks) {
    list.push_back({{"ph", "M"},
                    {"pid", 1},
                    {"tid", track.number + 1},
                    {"name", "thread_name"},
                    {"args", {{"name", track.name}}}});
  }
  for (const RecordedEvent& event : recording.events.kept()) {
    Json& json = list.emplace_back();
    json["n"] = event.number;
    json["ph"] = "i";
    json["pid"] = 1;
    json["tid"] = event.track->number + 1;
    json["ts"] = microseconds(event.time);
    std::visit(EventWriter{json, event}, event.what);
  }
  return list;
}

Json field_json(const FieldValue& field) {
  Json json{{"name", field.name}, {"type", field.type}, {"at", field.offset}, {"size", field.size}};
  if (field.bits) json["bits"] = field.bits;
  if (!field.value.empty()) json["value"] = field.value;
  if (field.is_slot) json["slot"] = true;
  if (field.left_out) json["more"] = field.left_out;
  if (field.to) json["to"] = {*field.to, field.to_offset};
  for (const FieldValue& each : field.fields) json["fields"].push_back(field_json(each));
  return json;
}

template <class Range, class Convert>
Json list_of(Range&& items, Convert convert) {
  Json list = Json::array();
  for (const auto& each : items) list.push_back(convert(each));
  return list;
}

Json object_json(const Object& object) {
  return {{"variable", object.variable},        {"module", object.module},
          {"address", object.address},          {"own", object.is_drivers_type},
          {"inferred", object.is_inferred},     {"seen", microseconds(object.seen_at)},
          {"layout", field_json(object.layout)}};
}

Json findings_with_source(const Recording& recording) {
  Json list = findings_json(findings());
  if (list.size() > kMostFindings) list.erase(list.begin() + kMostFindings, list.end());
  for (size_t i = 0; i < list.size(); ++i) {
    const Finding& finding = findings()[i];
    list[i]["text"] = finding.text;
    list[i]["time"] = microseconds(recording.finding_times.at(i));
    list[i]["source"] = Json::array();
    std::ifstream source(finding.file);
    std::string line;
    for (int number = 1; number <= finding.line + kLinesAround && std::getline(source, line);
         ++number) {
      if (line.ends_with('\r')) line.pop_back();
      if (number >= finding.line - kLinesAround)
        list[i]["source"].push_back({number, line.substr(0, kLongestLine)});
    }
  }
  return list;
}

Json map_json(const MemoryMap& map) {
  return {{"task", map.task},
          {"pid", map.pid},
          {"time", microseconds(map.time)},
          {"areas", list_of(map.areas, [](const MemoryMap::Area& area) {
             return Json{area.start, area.end, area.rights, area.name, area.pages};
           })}};
}

Json mounts_json() {
  Json list = Json::array();
  std::map<const vfsmount*, size_t> numbers;
  for (vfsmount& mount : entries<&vfsmount::mnt_list>(mounts())) {
    numbers[&mount] = list.size();
    const path root{&mount, mount.mnt_root};
    list.push_back({{"path", path_text(root)},
                    {"parent", numbers[mount.mnt_parent]},
                    {"source", mount.mnt_devname},
                    {"type", mount.mnt_sb->s_type->name},
                    {"module", module_name(mount.mnt_sb->s_type->owner)},
                    {"superblock", mount.mnt_sb->s_dev},
                    {"readOnly", is_read_only(root)}});
  }
  return list;
}

Json log_json() {
  const std::deque<LogLine>& lines = log_buffer();
  Json list = Json::array();
  for (size_t i = lines.size() - std::min(lines.size(), kMostLogLines); i < lines.size(); ++i)
    list.push_back({microseconds(lines[i].time), lines[i].text.substr(0, kLongestLine)});
  return list;
}

std::string selection_text() {
  return fmt::format(
      "the first {} and the last {}, {} around each of the first {} findings, and {} around the "
      "first drop for each of {} reasons",
      Selection::kFirst, Selection::kLast, Selection::kFindings.before + Selection::kFindings.after,
      Selection::kFindings.most, Selection::kDrops.before + Selection::kDrops.after,
      Selection::kDrops.most);
}

Json report_json(const Recording& run) {
  Json json;
  json["command"] = reproducing_command;
  json["duration"] = microseconds(run.duration);
  json["modules"] = run.modules;
  json["framesIn"] = run.frames_in;
  json["framesOut"] = run.frames_out;
  json["accesses"] = run.accesses;
  json["eventCount"] = run.events.count();
  json["selection"] = selection_text();
  json["drops"] =
      list_of(run.drops, [](const auto& each) { return Json{each.first, each.second}; });
  json["findingCount"] = findings().size();
  json["findings"] = findings_with_source(run);
  json["log"] = log_json();
  json["tracks"] = list_of(run.tracks, [](const Track& each) {
    return Json{each.name, each.kind, microseconds(each.busy), each.turns};
  });
  json["calls"] = list_of(run.calls, [](const Call& each) {
    return Json{each.caller,   each.caller_place, each.slot,   each.table,
                each.function, each.place,        each.module, each.count};
  });
  json["objects"] = list_of(run.catalogue.objects(), object_json);
  json["objectsLeftOut"] = run.catalogue.is_full();
  json["maps"] = list_of(run.maps, map_json);
  json["caches"] = list_of(slab_caches(), [](const CacheUse& each) {
    return Json{each.name, each.object_size, each.objects_in_use, each.objects_per_slab,
                each.slabs};
  });
  json["mounts"] = mounts_json();
  json["traceEvents"] = events_json(run);
  return json;
}

std::string compact(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// Nothing in a string can then end the element that holds it.
std::string for_script_element(const std::string& json) {
  std::string safe;
  for (const char each : json) each == '<' ? safe += "\\u003c" : safe += each;
  return safe;
}

}  // namespace

// The events come first, since Perfetto may stop at a key that it does not know. There is no
// "displayTimeUnit", which some of its versions take for the unit of the times.
std::string trace_json(const Recording& recording) {
  Json json;
  json["traceEvents"] = events_json(recording);
  json["otherData"]["selection"] = selection_text();
  return compact(json) + "\n";
}

std::string report_page(const Recording& recording) {
  const fs::path folder = data_folder() / "report";
  std::string scripts;
  for (const char* name : kScripts) scripts += read_file(folder / name);
  return fmt::format(fmt::runtime(read_file(folder / "page.html")),
                     fmt::arg("style", read_file(folder / "style.css")),
                     fmt::arg("data", for_script_element(compact(report_json(recording)))),
                     fmt::arg("script", scripts));
}

}  // namespace drydock
