#define CT_VERSION "fanbeam 1.0"
