#pragma once

// Empty, so that only a use of it is named as not covered.
