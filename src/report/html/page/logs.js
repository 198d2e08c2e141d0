// What tests printed: plain output, transcripts of two parties, and logs of threads.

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

function entriesOf(block) {
  return block.entries.map(
      ([date, time, source, text, marked]) => ({date, time, source, text, marked}));
}

function entryRow(entry, source, markedClass) {
  const cells = [entry.time, source].map((cell) => h('td.dim', null, cell));
  return h(entry.marked ? `tr.${markedClass}` : 'tr', null, cells, h('td', null, entry.text));
}

function transcriptBlock(block) {
  const rows = entriesOf(block).map((entry) => entryRow(entry, entry.source, 'sent'));
  return card(excerptTitle(block), entryTable(rows));
}

// Threads may share a log or have their own, so all of a test's logs are shown as one.
function logsBlock(blocks) {
  const entries = blocks.flatMap(entriesOf);
  entries.sort((a, b) => (a.date + a.time).localeCompare(b.date + b.time));
  const threads = [...new Set(entries.map((entry) => entry.source))];
  threads.sort((a, b) => a.localeCompare(b, 'en', {numeric: true}));
  const rowOf = (entry) => entryRow(entry, `thread ${entry.source}`, 'wrong');
  const body = h('div');
  const show = (chosen) => {
    const own = entries.filter((entry) => chosen === 0 || entry.source === threads[chosen - 1]);
    fill(body, entryTable(own.map(rowOf)));
  };
  const names = threads.map((thread) => {
    const failed = entries.some((entry) => entry.source === thread && entry.marked);
    return `Thread ${thread}${failed ? ' ✕' : ''}`;
  });
  const buttons = choices(['All threads', ...names], show);
  const files = blocks.map((block) => h('span.wrap', null, excerptTitle(block)));
  return card([files, h('span.grow'), threads.length > 1 && buttons], body);
}
