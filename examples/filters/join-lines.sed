# Joins each line that ends in a backslash to the next.
:again
/\\$/ {
  N
  s/\\\n *//
  b again
}
