# Under pip nothing installs Debian's packages, so those that are absent are named before anything fails for want of one.
# They may have come another way, so that is no error.

execute_process(
    COMMAND bash -c [[source tools/packages.sh; missing_packages "${LIBRARY_PACKAGES[@]}" | grep -vx 'ccache\|cmake\|ninja-build' | xargs]]
    WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR}/.. OUTPUT_VARIABLE missing OUTPUT_STRIP_TRAILING_WHITESPACE)
if(missing)
    message(WARNING "Dewdrop may not build without these. On Debian or Ubuntu, run:\n  sudo apt-get install ${missing}")
endif()
