#pragma once

#include "records/protocol.h"

// The driver's side of the protocol in docs/architecture.md.
namespace rocksbench::driver {

// --steer: runs the order's benchmarks on the commands that standard input gives.
void ServeFrontEnd(const Order& order, const std::vector<std::string>& arguments);

// --check: answers each Invocation on standard input with an Assessment.
void ServeChecks();

}  // namespace rocksbench::driver
