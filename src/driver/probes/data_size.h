#pragma once

#include <filesystem>

#include "records/protocol.h"

namespace rocksbench::driver {

// Estimated from a sample of the table files. It only reads, and does not open the database.
// Throws InputError when this release can read none of them.
DataSize SizeOfDatabase(const std::filesystem::path& folder);

}  // namespace rocksbench::driver
