# Keeps gdb on all that a script starts, and goes on when one of those programs ends.
set detach-on-fork off
# To stop all programs at once, gdb 13 may wait for ever on one that is within vfork.
set non-stop on
set breakpoint pending on
set print inferior-events off
set print thread-events off
set print symbol-loading off

# The program and thread of the last stop, where thread 0 is an exit. And the program that the user
# has been left to look at.
set $assay_inferior = 0
set $assay_thread = 0
set $assay_held = 0

define hook-stop
  if $assay_held == 0 || $assay_held == $_inferior
    set $assay_inferior = $_inferior
    set $assay_thread = $_thread
    set $assay_held = $_thread != 0 ? $_inferior : 0
  end
end

define hook-run
  set $assay_held = 0
end

define hook-continue
  set $assay_held = 0
end

define assay-go-on
  while $assay_inferior > 1 && $assay_thread == 0
    set $assay_inferior = 0
    if $_inferior != 1
      pipe inferior 1 | cat >/dev/null
    end
    if $_thread != 0
      continue -a
    end
  end
  if $assay_thread != 0 && ($_inferior != $assay_inferior || $_thread != $assay_thread)
    eval "pipe thread %d.%d | cat >/dev/null", $assay_inferior, $assay_thread
  end
  set $assay_inferior = 0
  set $assay_thread = 0
end

# These serve gdb -batch. At a prompt they run while the program still does.
define hookpost-run
  assay-go-on
end

define hookpost-continue
  assay-go-on
end

python gdb.events.before_prompt.connect(lambda: gdb.execute("assay-go-on"))
