#pragma once

#include <cstddef>
#include <cstdint>

// Parses the bytes and writes them in every format. Aborts unless the output is well formed.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);
