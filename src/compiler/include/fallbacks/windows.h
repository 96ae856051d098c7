#pragma once

// Empty, for programs that include it and use nothing from it.
