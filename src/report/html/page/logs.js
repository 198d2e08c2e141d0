// What tests printed: plain output, a board's serial traffic, and DDTT logs.

function excerptTitle(block) {
  return [
    h('b', null, block.name),
    h('span.grow.dim', null, block.whole_size && `the end of ${block.whole_size}`),
    block.link && h('a', {href: block.link}, 'All of it'),
  ];
}

// The end is where things went wrong, unless an entry is marked.
function scrolled(content) {
  const box = h('div.scroll', {tabindex: 0}, content);
  requestAnimationFrame(() => {
    const wrong = box.querySelector('.wrong');
    box.scrollTop = wrong ? wrong.offsetTop - 100 : box.scrollHeight;
  });
  return box;
}

function entryTable(rows) {
  return scrolled(h('table.entries.mono', null, h('tbody', null, rows)));
}

function outputBlock(block) {
  return card(excerptTitle(block), block.text && scrolled(h('pre', null, block.text)));
}

function transcriptBlock(block) {
  const rows = block.text.split('\n').filter(Boolean).map((line) => {
    const [, time, way, bytes] = line.match(/^ *([\d.]+) ([<>]) (.*)$/) ?? ['', '', '', line];
    const cells = [time && `${time} s`, {'>': 'to board', '<': 'from board'}[way]];
    return h(
        way === '>' ? 'tr.sent' : 'tr', null, cells.map((cell) => h('td.dim', null, cell)),
        h('td', null, bytes));
  });
  return card(excerptTitle(block), entryTable(rows));
}

function logEntries(block) {
  const entries = [];
  for (const line of block.text.split('\n')) {
    const start = line.match(/^(\d{4}-\d\d-\d\d) ([\d:.]+) \[(.*?)\] (.*)$/);
    if (start) {
      entries.push({date: start[1], time: start[2], thread: start[3], text: start[4]});
    } else if (line && entries.length > 0) {
      entries[entries.length - 1].text += '\n' + line;
    }
  }
  return entries;
}

// Threads may share a log or have their own, so all of a test's logs are shown as one.
function logsBlock(blocks) {
  const entries = blocks.flatMap(logEntries);
  entries.sort((a, b) => (a.date + a.time).localeCompare(b.date + b.time));
  const threads = [...new Set(entries.map((entry) => entry.thread))];
  threads.sort((a, b) => a.localeCompare(b, 'en', {numeric: true}));
  const isWrong = (entry) => entry.text.includes(' -> ERROR: ');
  const rowOf = (entry) => {
    const cells = [entry.time, `thread ${entry.thread}`].map((cell) => h('td.dim', null, cell));
    return h(isWrong(entry) ? 'tr.wrong' : 'tr', null, cells, h('td', null, entry.text));
  };
  const body = h('div');
  const show = (chosen) => {
    const own = entries.filter((entry) => chosen === 0 || entry.thread === threads[chosen - 1]);
    fill(body, entryTable(own.map(rowOf)));
  };
  const names = threads.map((thread) => {
    const failed = entries.some((entry) => entry.thread === thread && isWrong(entry));
    return `Thread ${thread}${failed ? ' ✕' : ''}`;
  });
  const buttons = choices(['All threads', ...names], show);
  const files = blocks.map((block) => h('span.wrap', null, excerptTitle(block)));
  return card([files, h('span.grow'), threads.length > 1 && buttons], body);
}
