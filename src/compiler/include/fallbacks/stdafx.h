#pragma once

// For a program that comes without the header that Visual Studio wrote for it.

#include <stdio.h>
#include <tchar.h>
