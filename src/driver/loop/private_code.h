#pragma once

namespace rocksbench::driver {

// Gives this process its own copy of the code of the program and its libraries. Where a file's
// cached pages happen to lie is worth a percent or two, and would be the same in every trial; a
// copy lies somewhere else each time. The mappings keep their files, so perf still names them.
// Call it before any other thread runs. Throws RunError.
void MakeCodePrivate();

}  // namespace rocksbench::driver
