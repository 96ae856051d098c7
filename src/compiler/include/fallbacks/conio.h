#pragma once

// Programs written on Windows end by waiting for a key, which a check should not.
inline int getch() { return '\n'; }
inline int _getch() { return getch(); }
