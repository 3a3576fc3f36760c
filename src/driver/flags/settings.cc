#include "driver/flags/settings.h"

#include <mutex>
#include <set>

#include "driver/db/library_defaults.h"
#include "records/family_flag.h"

namespace rocksbench::driver {

struct Settings::Reads {
  std::mutex mutex;
  std::set<std::string, std::less<>> names;
};

Settings::Settings(const TextMap& given) : reads_(std::make_shared<Reads>()) {
  for (const auto& [name, text] : given) Set(name, text).given = true;
}

Settings::Value& Settings::Set(const std::string& name, std::string_view text) {
  Value& value = values_[name];
  value.flag = &FindFlag(name);
  value.text = Normalise(*value.flag, text);
  return value;
}

void Settings::NoteRead(std::string_view name) const {
  const std::lock_guard lock(reads_->mutex);
  if (!reads_->names.contains(name)) reads_->names.emplace(name);
}

std::string Settings::Text(std::string_view name) const {
  const auto found = values_.find(name);
  if (found == values_.end()) {
    if (name != flag::kDefaults.name && TakesLibraryDefaults(*this)) {
      const auto own = LibraryCacheDefaults().find(std::string(name));
      if (own != LibraryCacheDefaults().end()) return own->second;
    }
    return std::string(FindFlag(name).default_value);
  }
  NoteRead(found->second.given_as.empty() ? name : found->second.given_as);
  return found->second.text;
}

bool Settings::IsGiven(std::string_view name) const {
  const auto found = values_.find(name);
  return found != values_.end() && found->second.given;
}

Settings Settings::WithDefaults(const TextMap& defaults) const {
  Settings copy = *this;
  for (const auto& [name, text] : defaults) {
    if (!values_.contains(name)) copy.Set(name, text);
  }
  return copy;
}

Settings Settings::With(const TextMap& values) const {
  Settings copy = *this;
  for (const auto& [name, text] : values) copy.Set(name, text);
  return copy;
}

Settings Settings::ForFamily(std::string_view family) const {
  Settings copy = *this;
  for (const auto& [name, value] : values_) {
    if (name != FamilyFlagName(family, value.flag->name)) continue;
    Value& own = copy.values_[std::string(value.flag->name)] = value;
    own.given_as = name;
  }
  return copy;
}

std::vector<std::string> Settings::NamedFamilies() const {
  std::vector<std::string> families;
  for (const auto& [name, value] : values_) {
    if (const auto parts = SplitFamilyFlag(name, KnownFlag)) families.emplace_back(parts->family);
  }
  return families;
}

Settings Settings::Unwatched() const {
  Settings copy = *this;
  copy.reads_ = std::make_shared<Reads>();
  return copy;
}

std::vector<std::string> Settings::Unread() const {
  const std::lock_guard lock(reads_->mutex);
  std::vector<std::string> names;
  for (const auto& [name, value] : values_) {
    if (value.given && !reads_->names.contains(name)) names.push_back(name);
  }
  return names;
}

}  // namespace rocksbench::driver
