#include "viewer/program.hpp"

int main(int argc, char** argv) {
    return dewdrop::viewer::run_program(argc, argv);
}
