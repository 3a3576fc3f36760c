#pragma once

#include <gmock/gmock.h>
// It uses GoogleTest's macros without including them.
#include <rapidcheck/gtest.h>
