# shellcheck shell=sh
# Helpers for golden-output tests in any POSIX shell. Load them with:
#   . "$ASSAY_INCLUDE/assay/test.sh"

assay_test_has_failed=0

# Marks the test as failed, and prints the message. In a subshell, such as a pipeline, the mark is
# lost, and only the message fails the test.
test_failed() {
  assay_test_has_failed=1
  printf '%s\n' "$*"
}

# Returns 1 if the test has failed, else 0. Make it the script's last command.
test_result() { return "$assay_test_has_failed"; }

# Prints the file that takes the test's output, for a child process to append to.
get_test_out() { printf '%s\n' "${TEST_OUT-}"; }

# Succeeds in a batch run, and fails if the test may ask the user questions.
get_test_batch() { [ "${TEST_BATCH-}" != 0 ]; }

# Prints the variant that the test runs under, if any.
get_test_winver() { printf '%s\n' "${TEST_WINVER-}"; }
