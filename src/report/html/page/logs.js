// What tests printed: plain output, transcripts of two parties, and logs of threads.

function excerptTitle(block) {
  const hasGap = block.entries && entriesOf(block).some(isGap);
  const part = hasGap ? 'the first error and the end' : 'the end';
  return [
    h('b', null, block.name),
    h('span.grow.dim', null, block.whole_size && `${part} of ${block.whole_size}`),
    block.link && h('a', {href: block.link}, 'All of it'),
  ];
}

// The end is where things went wrong, unless an entry is marked. The box may be hidden at first,
// and its lines wrap anew with its width, so it keeps its aim until the reader takes over.
function scrolled(content) {
  const box = h('div.scroll', {tabindex: 0}, content);
  const aim = new ResizeObserver(() => {
    const wrong = box.querySelector('.wrong');
    const top = (element) => element.getBoundingClientRect().top;
    box.scrollTop += wrong ? top(wrong) - top(box) - box.clientHeight / 4 : box.scrollHeight;
  });
  aim.observe(box);
  for (const name of ['wheel', 'pointerdown', 'keydown'])
    box.addEventListener(name, () => aim.disconnect(), {passive: true});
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
      ([date, time, source, text, mark]) => ({date, time, source, text, mark}));
}

const isGap = (entry) => entry.mark === 'gap';

function entryRow(entry, source) {
  if (isGap(entry)) return h('tr.gap', null, h('td', {colspan: 3}, '⋯ entries left out ⋯'));
  const cells = [entry.time, source].map((cell) => h('td.dim', null, cell));
  return h(`tr.${entry.mark}`, null, cells, h('td', null, entry.text));
}

function transcriptBlock(block) {
  const rows = entriesOf(block).map((entry) => entryRow(entry, entry.source));
  return card(excerptTitle(block), entryTable(rows));
}

// Threads may share a log or have their own, so all of a test's logs are shown as one.
function logsBlock(blocks) {
  const entries = blocks.flatMap(entriesOf);
  entries.sort((a, b) => (a.date + a.time).localeCompare(b.date + b.time));
  const threads =
      [...new Set(entries.filter((entry) => !isGap(entry)).map((entry) => entry.source))];
  threads.sort((a, b) => a.localeCompare(b, 'en', {numeric: true}));
  const rowOf = (entry) => entryRow(entry, `thread ${entry.source}`);
  const body = h('div');
  const show = (chosen) => {
    const isShown = (entry) => chosen === 0 || isGap(entry) || entry.source === threads[chosen - 1];
    fill(body, entryTable(entries.filter(isShown).map(rowOf)));
  };
  const names = threads.map((thread) => {
    const failed = entries.some((entry) => entry.source === thread && entry.mark === 'wrong');
    return `Thread ${thread}${failed ? ' ✕' : ''}`;
  });
  const buttons = choices(['All threads', ...names], show);
  const files = blocks.map((block) => h('span.wrap', null, excerptTitle(block)));
  return card([files, h('span.grow'), threads.length > 1 && buttons], body);
}
