// The controls above the list of tests.

const closesTest = {
  test: ''
};

function statusChip(status) {
  const text = `${number(counts[status])} ${statuses[status].words}`;
  const chip =
      toggle('status', [icon(status), text], {value: status, classes: 'chip', also: closesTest});
  chip.element.setAttribute('aria-label', text);
  return chip;
}

function alertChip([key, {has, words, colour}]) {
  const count = tests.filter(has).length;
  const options = {classes: `chip.alert.${colour}`, also: closesTest};
  return count > 0 ? [toggle(key, `${number(count)} ${words}`, options)] : [];
}

// It is there only while a group is chosen.
function groupChip() {
  const title = h('span.cut');
  const attributes = {'aria-pressed': true, 'click': () => go({group: '', ...closesTest})};
  const element = h('button.chip.group', attributes, title, '✕');
  const update = ({group}) => {
    element.hidden = !group;
    element.title = title.textContent =
        `Fail alike: ${groups.get(group)?.[0].group.title || group}`;
  };
  return {element, update};
}

function orderMenu() {
  const offered = Object.keys(orders).filter((key) => key !== 'memory' || tests.some(peakOf));
  return menu('order', offered.map((key) => [key, orders[key].words]), closesTest);
}

function facetMenu(facet) {
  const values = new Set(tests.map((test) => test[facet]));
  const named = [...values].filter(Boolean).sort().map((value) => [value, value]);
  return values.size > 1 ? [menu(facet, [['', `Any ${facet}`], ...named], closesTest)] : [];
}

function countText(query, count) {
  const remarks = {loading: 'still searching', missing: `${head.words_link} is missing`};
  const parts =
      [count < tests.length && `${number(count)} shown`, query.search && remarks[wordsState]];
  return parts.filter(Boolean).join(', ');
}

function filtersView() {
  const search = searchBox('search', 'Search names and failures', closesTest);
  const chips = [
    groupChip(),
    ...statusNames.filter((status) => counts[status] > 0).map(statusChip),
    ...Object.entries(alerts).flatMap(alertChip),
  ];
  const menus = [orderMenu(), ...facets.flatMap(facetMenu)];
  const count = h('span.dim', {role: 'status'});
  const line = (controls, more) => h('div.wrap', null, controls.map((each) => each.element), more);
  const lines = h('div.controls', null, line(chips), line(menus, count));
  const update = (query, shown) => {
    for (const control of [search, ...chips, ...menus]) control.update(query);
    count.textContent = countText(query, shown);
  };
  return {element: h('div.filters', null, search.element, lines), search: search.element, update};
}

// For an empty list.
function noMatchView({search}) {
  const hidden = search ? testsMatching({search}).length : 0;
  if (hidden === 0) return h('p.empty', null, 'No test matches. ', h('a', {href: '#'}, 'Show all'));
  return h(
      'p.empty', null, `The filters hide ${countOf(hidden, 'test')} that the search finds. `,
      h('a', {href: linkToOnly({search})}, 'Clear them'));
}
