#include "driver/flags/settings.h"

#include <mutex>

namespace rocksbench::driver {

struct Settings::Reads {
  std::mutex mutex;
  std::set<std::string_view> names;
};

Settings::Settings(const TextMap& given) : reads_(std::make_shared<Reads>()) {
  for (const auto& [name, text] : given) {
    values_[name] = Normalise(FindFlag(name), text);
    given_.insert(name);
  }
}

std::string Settings::Text(std::string_view name) const {
  const Flag& flag = FindFlag(name);
  {
    const std::lock_guard lock(reads_->mutex);
    reads_->names.insert(flag.name);
  }
  const auto found = values_.find(name);
  return found != values_.end() ? found->second : std::string(flag.default_value);
}

Settings Settings::WithDefaults(const TextMap& defaults) const {
  Settings copy = *this;
  for (const auto& [name, text] : defaults) {
    copy.values_.try_emplace(name, Normalise(FindFlag(name), text));
  }
  return copy;
}

Settings Settings::With(const TextMap& values) const {
  Settings copy = *this;
  for (const auto& [name, text] : values) copy.values_[name] = Normalise(FindFlag(name), text);
  return copy;
}

Settings Settings::Unwatched() const {
  Settings copy = *this;
  copy.reads_ = std::make_shared<Reads>();
  return copy;
}

bool Settings::WasRead(const Flag& flag) const {
  const std::lock_guard lock(reads_->mutex);
  return reads_->names.contains(flag.name);
}

}  // namespace rocksbench::driver
