// The run that the page is about.

const {head, tests, details, words} = JSON.parse(document.getElementById('data').textContent);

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

const groups = new Map();  // from an id to the tests that fail alike

// Of a test, or of one of its recent runs. It is 0 if unknown.
const peakOf = (result) => result.peak_bytes ?? result.peak_bytes_at_most ?? 0;
const cpuText = (result) => result.cpu_seconds === undefined ? '' : duration(result.cpu_seconds);

function peakText(result) {
  if (peakOf(result) === 0) return '';
  return (result.peak_bytes ? '' : 'at most ') + memory(peakOf(result));
}

// A sanitizer's report needs attention even if the test passed.
function rankOf(test) {
  const own = statusNames.indexOf(test.status);
  const place = test.sanitizer_reports ? Math.min(own, statusNames.indexOf('flaky')) : own;
  const isNews = (test.change !== null && test.change !== 'old-failure') || test.usual_peak_bytes;
  return 2 * place + (isNews ? 0 : 1);
}

tests.forEach((test, index) => {
  test.index = index;
  test.label = test.variant ? `${test.id} [${test.variant}]` : test.id;
  test.rank = rankOf(test);
  test.took = test.attempt_times?.reduce((sum, each) => sum + each.seconds, 0) ?? test.seconds;
  byLabel.set(test.label, test);
  counts[test.status] += 1;
  if (!test.group) return;
  if (!groups.has(test.group.id)) groups.set(test.group.id, []);
  groups.get(test.group.id).push(test);
});

// What a test may have whatever its status, by the key that filters for it.
const alerts = {
  sanitizer: {
    has: (test) => test.sanitizer_reports > 0,
    badge: 'sanitizer',
    words: 'with sanitizer reports',
    colour: 'fail',
  },
  doubled: {
    has: (test) => test.usual_peak_bytes > 0,
    badge: 'memory',
    words: 'with doubled memory',
    colour: 'flaky',
  },
};

function alertBadges(test) {
  return Object.values(alerts)
      .filter((alert) => alert.has(test))
      .map(({colour, words, badge}) => h(`span.badge.alert.${colour}`, {title: words}, badge));
}

function icon(status) {
  const name = {role: 'img', 'aria-label': statuses[status].words};
  return h(`span.icon.${status}`, name, statuses[status].sign);
}

const statusCell = (status) => h('span.line', null, icon(status), statuses[status].words);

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
function loadScript(link, done) {
  document.head.append(h('script', {src: link, load: () => done(true), error: () => done(false)}));
}

function withDetails(test, use) {
  if (!test.details_link || details[test.index]) {
    use(details[test.index] ?? {blocks: [], notes: []});
    return;
  }
  const missing = {
    blocks: [],
    notes: [`its details are in ${test.details_link}, which is missing`]
  };
  loadScript(test.details_link, () => use(details[test.index] ?? missing));
}
