# Keeps gdb on all that a script starts, and goes on when one of those programs ends.
set detach-on-fork off
set schedule-multiple on
set breakpoint pending on
set print inferior-events off
set print thread-events off
set print symbol-loading off

define assay-go-on
  while $_thread == 0 && $_inferior != 1
    pipe inferior 1 | cat >/dev/null
    if $_thread != 0
      continue
    end
  end
end

# These serve gdb -batch. At a prompt they would run while the program still does.
define hookpost-run
  assay-go-on
end

define hookpost-continue
  assay-go-on
end

python gdb.events.before_prompt.connect(lambda: gdb.execute("assay-go-on"))
