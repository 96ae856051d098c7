#pragma once

typedef char TCHAR, _TCHAR;
#define _T(text) text
#define _tmain main
