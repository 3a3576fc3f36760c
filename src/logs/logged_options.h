#pragma once

#include <functional>

#include "records/parsed.h"
#include "records/reproduction.h"

namespace rocksbench {

// The options at the head of a LOG, on their way into an OPTIONS file.
class LoggedOptions {
 public:
  // Says whether the releases that will run have an option. For one that they do, it gives the
  // type of its flag.
  using TypeOf = std::function<Text(const std::string& option)>;

  // `families` starts with the default one.
  LoggedOptions(const ParsedDocument& document, int64_t session,
                const std::vector<std::string>& families, const TypeOf& type_of);

  // Leaves out each option that `accepts` refuses a file for.
  void KeepAccepted(const std::function<bool(const std::string& text)>& accepts);

  std::string FileText() const { return FileText(names_.size()); }
  Count cache_bytes() const { return cache_bytes_; }  // Of all the families' block caches.
  std::vector<LogReading> Readings() const;

 private:
  struct Family {
    std::string name;
    TextMap options, table;
  };

  void Add(const ParsedOption& option, TextMap& into, const TypeOf& type_of);
  std::string FileText(size_t first_names) const;

  TextMap db_;
  std::vector<Family> families_;
  std::vector<std::string> names_;  // Of the options that the file holds, in the LOG's order.
  Count cache_bytes_;
  std::vector<std::string> copied_families_, private_code_, refused_;
  bool has_filter_ = false;
};

}  // namespace rocksbench
