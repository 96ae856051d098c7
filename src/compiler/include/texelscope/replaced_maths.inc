// The C library's functions that a GPU answers otherwise in more than the last bits. Device code's calls of one go to
// the emulator's function of the second name, which has the same signature.
