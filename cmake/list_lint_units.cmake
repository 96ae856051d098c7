# Prints the C++ files of a compilation database, one a line, less the generated table of assets, and the part of the
# emulator that its shared library has too.
file(READ "${DATABASE}" database)
string(JSON count LENGTH "${database}")
math(EXPR last "${count} - 1")
set(units "")
foreach(index RANGE ${last})
  string(JSON unit GET "${database}" ${index} file)
  if(unit MATCHES "\\.(cpp|cxx)$" AND NOT unit MATCHES "embedded_assets|ts_emulator")
    # The last targets take longest, so they start first.
    list(PREPEND units "${unit}")
  endif()
endforeach()
execute_process(COMMAND printf "%s\\n" ${units})
