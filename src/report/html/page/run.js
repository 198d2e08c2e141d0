// The run that the page is about.

const {head, tests, details} = JSON.parse(document.getElementById('data').textContent);

// In the order in which they need attention.
const statuses = {
  'fail': {sign: '✕', words: 'failed'},
  'not-run': {sign: '?', words: 'not run'},
  'flaky': {sign: '~', words: 'flaky'},
  'ignored': {sign: 'i', words: 'ignored'},
  'known-bug': {sign: '!', words: 'known bug'},
  'skip': {sign: '–', words: 'skipped'},
  'pass': {sign: '✓', words: 'passed'},
};
const statusNames = Object.keys(statuses);
const counts = Object.fromEntries(statusNames.map((status) => [status, 0]));
const byLabel = new Map();

tests.forEach((test, index) => {
  test.index = index;
  test.label = test.variant ? `${test.id} [${test.variant}]` : test.id;
  const isNews = test.change !== null && test.change !== 'old-failure';
  test.rank = 2 * statusNames.indexOf(test.status) + (isNews ? 0 : 1);
  byLabel.set(test.label, test);
  counts[test.status] += 1;
});

function icon(status) {
  const name = {role: 'img', 'aria-label': statuses[status].words};
  return h(`span.icon.${status}`, name, statuses[status].sign);
}

function changeBadge(test) {
  const since = `since run ${test.failing_since}`;
  const kinds = {
    'new-failure': ['fail', 'new'],
    'old-failure': ['', since],
    'fixed': ['pass', 'fixed'],
    'slower': ['flaky', 'slower'],
  };
  return test.change && h(`span.badge.${kinds[test.change][0]}`, null, kinds[test.change][1]);
}

// The files of details call this.
function addDetails(more) {
  Object.assign(details, more);
}

// A page on disk may load a script, but may not fetch.
function withDetails(test, use) {
  if (!test.details_link || details[test.index]) {
    use(details[test.index] ?? {blocks: [], notes: []});
    return;
  }
  const missing = {
    blocks: [],
    notes: [`its details are in ${test.details_link}, which is missing`]
  };
  const done = () => use(details[test.index] ?? missing);
  document.head.append(h('script', {src: test.details_link, load: done, error: done}));
}
