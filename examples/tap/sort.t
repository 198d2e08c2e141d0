#!/bin/sh
# A TAP test needs no library: a plan, then one line for each check.

number=0
check() { # check NAME INPUT EXPECTED OPTION...
  name=$1 input=$2 expected=$3
  shift 3
  number=$((number + 1))
  actual=$(printf '%s\n' "$input" | tr ' ' '\n' | sort "$@" | paste -s -d ' ' -)
  if [ "$actual" = "$expected" ]; then
    echo "ok $number - $name"
  else
    echo "not ok $number - $name"
    echo "# expected '$expected', got '$actual'"
  fi
}

echo 1..4
check 'text sorts by character' '10 9 2' '10 2 9'
check '-n sorts by value' '10 9 2' '2 9 10' -n
check '-u drops repeats' 'b a b' 'a b' -u
check '-r reverses' 'a c b' 'c b a' -r
