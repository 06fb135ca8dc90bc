#pragma once

namespace dewdrop::viewer {

/// All of `dewdrop-view`. Returns its exit status.
int run_program(int argc, char** argv);

}  // namespace dewdrop::viewer
