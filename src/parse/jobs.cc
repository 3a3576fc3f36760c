#include "parse/jobs.h"

#include <algorithm>

#include "parse/scan.h"

namespace rocksbench::parse {
namespace {

Real MicrosToSeconds(Real micros) { return micros ? *micros / 1e6 : Real(); }

// A tiered compaction writes its hot keys to the level above its output, and counts them apart.
void AddProximalOutput(const Event& event, Job& job) {
  for (const auto& [key, value] : event.fields()) {
    std::string_view name = key, digits = value;
    if (!name.starts_with('p')) continue;
    if (!TakePrefix(name, "proximal_level_") && !TakePrefix(name, "penultimate_level_")) continue;
    const Count amount = TakeCount(digits);
    if (name == "num_output_files") Accumulate(job.output_files, amount);
    if (name == "num_output_records") Accumulate(job.keys_out, amount);
    if (name == "bytes_written") Accumulate(job.write_bytes, amount);
    if (name == "bytes_written_blob" && amount > 0) Accumulate(job.blob_write_bytes, amount);
    if (name.starts_with("bytes_written")) Accumulate(job.proximal_write_bytes, amount);
  }
}

}  // namespace

JobTracker::Running& JobTracker::Add(int64_t id) {
  constexpr size_t kMostRunning = 1024;  // Recovery and failed jobs never finish.
  if (running_.size() == kMostRunning) running_.pop_front();
  Running& running = running_.emplace_back();
  running.job.job = id;
  running.job.session = context_.session;
  return running;
}

JobTracker::Running& JobTracker::Newest(int64_t id) {
  const auto found = std::find_if(running_.rbegin(), running_.rend(),
                                  [&](const Running& running) { return running.job.job == id; });
  return found != running_.rend() ? *found : Add(id);
}

JobTracker::Running& JobTracker::Unstarted(int64_t id) {
  Running& newest = Newest(id);
  return newest.started || newest.table_bytes ? Add(id) : newest;
}

JobTracker::Running JobTracker::TakeOldest(int64_t id) {
  Newest(id);  // A LOG that has rolled may lack the start.
  const auto found =
      std::ranges::find_if(running_, [&](const Running& running) { return running.job.job == id; });
  Running oldest = std::move(*found);
  running_.erase(found);
  return oldest;
}

void JobTracker::ParseMessage(std::string_view family, std::string_view text) {
  const Count id = TakeCount(text);
  if (!id || !TakePrefix(text, "] ")) return;
  ForgetEarlierSessions();
  if (text.starts_with("Flushing memtable") || text.starts_with("Compacting ")) {
    Unstarted(*id).job.column_family = family;
  } else if (text.starts_with("Compacted ")) {
    Newest(*id).job.column_family = family;
  } else if (Real micros, cpu_micros;
             Match(text, "Flush lasted {} microseconds, and {} cpu", micros, cpu_micros)) {
    Job& job = Newest(*id).job;
    job.column_family = family;
    job.seconds = MicrosToSeconds(micros);
    job.cpu_seconds = MicrosToSeconds(cpu_micros);
  } else if (Count file, bytes; Match(text, "Level-0 flush table #{}: {} bytes", file, bytes)) {
    Running& running = Newest(*id);
    if (!running.job.column_family) running.job.column_family = family;
    if (running.job.column_family == family && !running.table_bytes) running.table_bytes = bytes;
  }
}

void JobTracker::ParseEvent(std::string_view text) {
  event_.Read(text);
  if (!event_.whole()) {
    context_.Warn("event-broken", "This event is cut or garbled; only its whole fields were kept.",
                  "RocksDB itself cuts long events, so this may be past mending.");
  }
  const std::string_view name = event_.Find("event").value_or("");
  const Count id = event_.Number("job");
  if (!id) return;
  ForgetEarlierSessions();
  if (name == "table_file_creation" || name == "blob_file_creation") {
    AddFile(*id, name == "blob_file_creation");
  } else if (name == "flush_started") {
    StartFlush(*id);
  } else if (name == "compaction_started") {
    StartCompaction(*id);
  } else if (name == "flush_finished" || name == "compaction_finished") {
    Finish(*id, name == "flush_finished");
  }
}

void JobTracker::ForgetEarlierSessions() {
  if (!running_.empty() && running_.back().job.session != context_.session) running_.clear();
}

Job& JobTracker::Start(int64_t id, std::string_view reason_key) {
  Running& running = Unstarted(id);
  running.started = true;
  running.start_micros = event_.Number("time_micros");
  running.job.reason = event_.Find(reason_key);
  if (const auto family = event_.Find("cf_name")) running.job.column_family = family;
  return running.job;
}

void JobTracker::StartFlush(int64_t id) {
  Job& job = Start(id, "flush_reason");
  job.kind = "flush";
  job.input_bytes = event_.Number("total_data_size");
  job.keys_in = event_.Number("num_entries");
  if (!job.keys_in) job.keys_in = event_.Number("total_num_input_entries");
}

void JobTracker::StartCompaction(int64_t id) {
  Job& job = Start(id, "compaction_reason");
  job.kind = "compaction";
  job.input_bytes = event_.Number("input_data_size");
  if (!job.input_bytes) return;  // It follows the lists of files, so some of those may be cut.
  for (auto [key, files] : event_.fields()) {
    if (!TakePrefix(key, "files_L") || files.empty()) continue;
    if (!job.input_level) job.input_level = TakeCount(key);
    Accumulate(job.input_files, std::ranges::count(files, ',') + 1);
  }
}

void JobTracker::AddFile(int64_t id, bool blob) {
  Running& running = Newest(id);
  Job& job = running.job;
  if (!job.column_family) job.column_family = event_.Find("cf_name");
  if (job.kind == "compaction") return;  // Its last event has the totals.
  if (blob) {
    Accumulate(job.blob_write_bytes, event_.Number("total_blob_bytes"));
  } else {
    running.table_bytes = event_.Number("file_size");
    job.keys_out = event_.NestedNumber("\"num_entries\"");
    job.key_bytes = event_.NestedNumber("\"raw_key_size\"");
    job.value_bytes = event_.NestedNumber("\"raw_value_size\"");
    job.deletes = event_.NestedNumber("\"num_deletions\"");
  }
}

void JobTracker::Finish(int64_t id, bool flush) {
  Running running = TakeOldest(id);
  Job& job = running.job;
  job.line = context_.line;
  job.time = context_.Time();
  job.kind = flush ? "flush" : "compaction";
  job.compression = event_.Find("output_compression");
  if (flush) {
    const Real end_micros = event_.Number("time_micros");
    if (!job.seconds && running.start_micros && end_micros >= running.start_micros) {
      job.seconds = MicrosToSeconds(*end_micros - *running.start_micros);
    }
    job.output_level = 0;
    job.write_bytes = running.table_bytes;
    if (job.write_bytes) job.output_files = job.write_bytes > 0 ? 1 : 0;
  } else {
    job.key_bytes = job.value_bytes = job.deletes = std::nullopt;
    job.seconds = MicrosToSeconds(event_.Number("compaction_time_micros"));
    job.cpu_seconds = MicrosToSeconds(event_.Number("compaction_time_cpu_micros"));
    job.output_level = event_.Number("output_level");
    job.output_files = event_.Number("num_output_files");
    job.blob_write_bytes = event_.Number("total_blob_output_size");
    job.keys_in = event_.Number("num_input_records");
    job.keys_out = event_.Number("num_output_records");
    job.subcompactions = event_.Number("num_subcompactions");
    job.write_bytes = event_.Number("total_output_size");
    AddProximalOutput(event_, job);
  }
  if (job.write_bytes) Accumulate(job.write_bytes, job.blob_write_bytes);
  context_.Emit(std::move(job));
}

}  // namespace rocksbench::parse
