// Which tests an address selects, and in what order.

const facets = ['format', 'suite', 'variant', 'node', 'change'];
const filterKeys = ['search', 'status', 'group', 'order', ...facets, ...Object.keys(alerts)];
const orders = {
  '': {words: 'Failures first', compare: (a, b) => a.rank - b.rank},
  'name': {words: 'By path', compare: () => 0},
  'time': {words: 'Slowest first', compare: (a, b) => b.took - a.took},
  'memory': {words: 'Most memory', compare: (a, b) => peakOf(b) - peakOf(a)},
};

// Of the file that has the words for details outside the page: unasked, loading, here or missing.
let wordsState = head.words_link ? 'unasked' : 'here';

// That file calls this.
function addWords(more) {
  Object.assign(words, more);
  for (const index of Object.keys(more)) tests[index].searched = null;
}

function askForWords(done) {
  if (wordsState !== 'unasked') return;
  wordsState = 'loading';
  loadScript(head.words_link, (loaded) => {
    wordsState = loaded ? 'here' : 'missing';
    done();
  });
}

function searchedText(test) {
  test.searched ??= [
    test.label,
    test.cause,
    test.message,
    test.group?.title,
    words[test.index],
    ...(test.parts ?? []).map((part) => part.message),
  ].join(' ').toLowerCase();
  return test.searched;
}

function testsMatching(query) {
  const sought = (query.search ?? '').toLowerCase().split(/\s+/).filter(Boolean);
  const wanted = query.status?.split(',');
  const wantedAlerts = Object.keys(alerts).filter((key) => query[key]);
  const matching = tests.filter((test) => {
    if (wanted && !wanted.includes(test.status)) return false;
    if (query.group && query.group !== test.group?.id) return false;
    if (facets.some((facet) => query[facet] && query[facet] !== test[facet])) return false;
    return wantedAlerts.every((key) => alerts[key].has(test)) &&
        sought.every((word) => searchedText(test).includes(word));
  });
  return matching.sort((orders[query.order] ?? orders['']).compare);
}

// The tests of each row. Those that fail alike share one, unless the reader is after single tests.
function rowsOf(matching, query) {
  const folds = !query.group && !query.search && !query.order;
  const byGroup = new Map();
  const rows = [];
  for (const test of matching) {
    if (byGroup.has(test.group?.id)) {
      byGroup.get(test.group.id).push(test);
      continue;
    }
    const row = [test];
    rows.push(row);
    if (folds && test.group) byGroup.set(test.group.id, row);
  }
  return rows;
}
