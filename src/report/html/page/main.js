// The page's frame: the verdict, the tabs, the theme and the keys.

const hasCoverage = head.coverage.modules.length + head.coverage.warnings.length > 0;
const testsView = new TestsView();
const tabs = [
  {key: '', title: 'Tests', make: () => testsView},
  {key: 'timeline', title: 'Timeline', make: () => new TimelineView()},
  variants.length > 0 && {key: 'variants', title: 'Variants', make: variantsView},
  hasCoverage && {key: 'coverage', title: 'API coverage', make: coverageView},
].filter(Boolean).map((tab) => ({...tab, link: h('a', null, tab.title), view: null, place: 0}));
const main = h('main');
let shownTab;

function showTab() {
  const query = address();
  const current = tabs.find((tab) => tab.key === query.tab) ?? tabs[0];
  for (const tab of tabs) {
    tab.link.setAttribute('href', linkTo({tab: tab.key}));
    tab.link.setAttribute('aria-current', tab === current);
  }
  current.view ??= current.make();
  const arrives = current !== shownTab;
  // An element forgets how far it was scrolled when it leaves the document.
  if (arrives && shownTab) {
    shownTab.view.leave?.();
    shownTab.place = shownTab.view.element.scrollTop;
  }
  shownTab = current;
  if (arrives) fill(main, current.view.element);
  current.view.show?.(query);
  if (arrives) current.view.element.scrollTop = current.place;
}

function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? 'dark' : 'light';
  showTab();  // the timeline is painted, and not styled
}

const toggleTheme = () => setTheme(document.documentElement.dataset.theme !== 'dark');

// A run may pass although a sanitizer complained.
function sanitizerLink() {
  const {has, colour, words} = alerts.sanitizer;
  const count = tests.filter(has).length;
  const attributes = {href: linkToOnly({sanitizer: 'yes'})};
  return count > 0 && [', ', h(`a.verdict.${colour}`, attributes, `${number(count)} ${words}`)];
}

function verdictLine() {
  const worst = ['fail', 'not-run'].find((status) => counts[status] > 0);
  const parts = ['fail', 'not-run']
                    .filter((status) => counts[status] > 0)
                    .map((status) => `${number(counts[status])} ${statuses[status].words}`);
  const well = counts.pass === tests.length ? 'All passed' : 'No failures';
  const status = worst ?? (tests.length > 0 ? 'pass' : 'skip');
  const text = parts.join(', ') || (tests.length > 0 ? well : 'Nothing ran');
  const rest = h('span.dim', null, ` · ${countOf(tests.length, 'test')} of ${head.project}`);
  const verdict = h(`span.verdict.${status}`, null, text);
  return [icon(status), h('h1.grow', null, verdict, sanitizerLink(), rest)];
}

function aboutLine() {
  const {run} = head;
  const facts = [
    run.state !== 'complete' && run.state.toUpperCase(),
    run.number && `Run ${run.number}`,
    localTime(run.started),
    duration(run.seconds),
    run.revision && run.revision.slice(0, 10) + (run.edited ? ' with edits' : ''),
  ];
  const text = facts.filter(Boolean).join(' · ') + ' · ';
  return h('div.about.dim.cut', {title: run.command}, text, h('code', null, run.command));
}

const isUnwell = (test) => test.status === 'fail' || test.status === 'not-run';

function inTests(action) {
  return () => {
    go({tab: ''});
    action();
  };
}

const shortcuts = [
  {keys: ['j', 'ArrowDown'], words: 'Next test', act: inTests(() => testsView.step(1))},
  {keys: ['k', 'ArrowUp'], words: 'Previous test', act: inTests(() => testsView.step(-1))},
  {keys: ['n'], words: 'Next failure', act: inTests(() => testsView.step(1, isUnwell))},
  {keys: ['p'], words: 'Previous failure', act: inTests(() => testsView.step(-1, isUnwell))},
  {keys: ['Enter'], words: 'Go into the test', act: inTests(() => testsView.open())},
  {keys: ['Escape'], words: 'Back to the list', act: inTests(() => testsView.close())},
  {keys: ['/'], words: 'Search', act: inTests(() => testsView.startSearch())},
  ...tabs.map((tab, i) => ({keys: [String(i + 1)], words: tab.title, act: () => tab.link.click()})),
  {keys: ['t'], words: 'Dark or light', act: toggleTheme},
  {keys: ['?'], words: 'These keys', act: () => help.showModal()},
];

// Keys that mean something where the focus is are left to the browser.
function isTaken({key, target}) {
  const {search} = testsView.filters;
  const inList = target === document.body || testsView.list.element.contains(target);
  if (['ArrowDown', 'ArrowUp', 'Enter'].includes(key)) {
    return main.firstChild !== testsView.element || (!inList && target !== search);
  }
  return target.matches('input, select') && (key !== 'Escape' || target !== search);
}

function onKey(event) {
  const shortcut = shortcuts.find((each) => each.keys.includes(event.key));
  if (!shortcut || event.ctrlKey || event.metaKey || event.altKey || help.open || isTaken(event))
    return;
  event.preventDefault();
  shortcut.act();
}

const keyRows =
    shortcuts.map(({keys, words}) => [keys.map((key) => [h('kbd', null, key), ' ']), words]);
const help = h('dialog', {click: () => help.close()}, grid(['Key', 'Does'], keyRows));

function headerView() {
  const buttons = [
    h('button.keys', {click: () => help.showModal()}, 'Keys'),
    h('button', {click: toggleTheme}, 'Theme'),
  ];
  const shares = statusNames.filter((status) => counts[status] > 0)
                     .map((status) => h(`span.${status}`, {style: `flex: ${counts[status]}`}));
  return h('header', null, [
    h('div.line', null, verdictLine(), buttons),
    aboutLine(),
    h('div.shares', null, shares),
    h('nav', null, tabs.map((tab) => tab.link)),
  ]);
}

document.getElementById('plain').replaceWith(h('div', {id: 'app'}, headerView(), main, help));
const prefersDark = matchMedia('(prefers-color-scheme: dark)');
prefersDark.addEventListener('change', () => setTheme(prefersDark.matches));
setTheme(prefersDark.matches);
addEventListener('hashchange', showTab);
addEventListener('resize', showTab);
addEventListener('keydown', onKey);
