// The table of tests by variant, and that of APIs.

function testLink(test) {
  return h('span.line', null, icon(test.status), h('a.mono', {href: linkToTest(test)}, test.label));
}

const variants = [...new Set(tests.map((test) => test.variant))].filter(Boolean);

function variantsView() {
  const byId = new Map();
  for (const test of tests.filter((each) => each.variant).sort((a, b) => a.rank - b.rank)) {
    if (!byId.has(test.id)) byId.set(test.id, new Map());
    byId.get(test.id).set(test.variant, test);
  }
  const cell = (test) => {
    if (!test) return h('span.dim', null, '–');
    const attributes = {href: linkToTest(test), title: test.message};
    return h(`a.line.${test.status}`, attributes, icon(test.status), statuses[test.status].words);
  };
  const cellsOf =
      ([id, own]) => [h('span.mono', null, id), ...variants.map((name) => cell(own.get(name)))];
  return {element: h('div.sheet', null, longGrid(['Test', ...variants], [...byId], cellsOf))};
}

function coverageView() {
  const {modules, apis, warnings} = head.coverage;
  // Of a test's variants, the one that did worst.
  const worst = new Map([...tests].sort((a, b) => b.rank - a.rank).map((test) => [test.id, test]));
  const moduleCells = ({name, tests: count, tested, exported}) => {
    const share = exported ?
        [h('meter', {value: tested, max: exported}), ` ${Math.floor(100 * tested / exported)}%`] :
        h('span.dim', null, 'no export list');
    const apiCount = number(tested) + (exported ? ` of ${number(exported)}` : '');
    return [h('span.mono', null, name), number(count), apiCount, share];
  };
  const apiCells = (api) => {
    const links = api.tests.map((id) => worst.has(id) && testLink(worst.get(id)));
    const none = h('span.badge.known-bug', null, api.stub ? 'untested stub' : 'untested');
    return [
      h('span.mono', null, api.name), h('span.mono.dim', null, api.module),
      links.length ? links : none
    ];
  };
  const table = h('div.apis');
  const controls = [searchBox('api', 'Search APIs'), toggle('untested', 'Untested')];
  let drawnFor;
  const show = (query) => {
    for (const control of controls) control.update(query);
    const text = (query.api ?? '').toLowerCase();
    const filter = JSON.stringify([text, query.untested]);
    if (filter === drawnFor) return;
    drawnFor = filter;
    const isShown = (api) => `${api.module}.${api.name}`.toLowerCase().includes(text) &&
        !(query.untested && api.tests.length > 0);
    fill(table, longGrid(['API', 'Module', 'Tests'], apis.filter(isShown), apiCells));
  };
  const content = [
    warnings.map((warning) => h('p.message', null, warning)),
    longGrid(['Module', 'Tests', 'APIs tested', 'Covered'], modules, moduleCells),
    h('p.wrap', null, controls.map((control) => control.element)),
    table,
  ];
  return {element: h('div.sheet', null, content), show};
}
