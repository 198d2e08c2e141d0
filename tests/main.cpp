#include <gtest/gtest.h>

#include <cstdlib>

int main(int argc, char** argv) {
  // Property tests try the same cases every time. Set RC_PARAMS to try others.
  setenv("RC_PARAMS", "seed=1 max_success=300", 0);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
