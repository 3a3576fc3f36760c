#pragma once

#include <set>

#include "records/parsed.h"

namespace rocksbench {

// What the application's last opening had, by its LOG, that no OPTIONS file can give a clone. What
// one of the run's `flags` brings back is left out.
std::vector<Warning> WhatAClonedDatabaseLacks(const ParsedDocument& log,
                                              const std::set<std::string>& flags);

// Whether a value in a LOG stands for an object that only the application can build.
bool IsLostObject(std::string_view value);

}  // namespace rocksbench
