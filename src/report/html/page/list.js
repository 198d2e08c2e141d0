// The list of tests, with its filters, beside the test that is chosen.

const rowHeight = 48;  // as in the style sheet
const spareRows =
    100;  // only these and the rows in sight are elements, however many tests there are
const facets = ['format', 'suite', 'variant', 'node', 'change'];
const orders = {
  '': {words: 'Failures first', compare: (a, b) => a.rank - b.rank},
  'name': {words: 'By path', compare: () => 0},
  'time': {words: 'Slowest first', compare: (a, b) => b.seconds - a.seconds},
};

function testsMatching(query) {
  const words = (query.search ?? '').toLowerCase().split(/\s+/).filter(Boolean);
  const wanted = query.status?.split(',');
  const matching = tests.filter((test) => {
    if (wanted && !wanted.includes(test.status)) return false;
    if (facets.some((facet) => query[facet] && query[facet] !== test[facet])) return false;
    if (words.length === 0) return true;
    test.searched ??= `${test.label} ${test.cause ?? ''} ${test.message}`.toLowerCase();
    return words.every((word) => test.searched.includes(word));
  });
  return matching.sort((orders[query.order] ?? orders['']).compare);
}

function statusChip(status) {
  const chosen = () => address().status?.split(',') ?? [];
  const toggle = () => {
    const others = chosen().filter((each) => each !== status);
    change(
        {status: (chosen().includes(status) ? others : [...others, status]).join(','), test: ''});
  };
  const text = `${number(counts[status])} ${statuses[status].words}`;
  const element = h('button.chip', {'click': toggle, 'aria-label': text}, icon(status), text);
  return {element, update: () => element.setAttribute('aria-pressed', chosen().includes(status))};
}

function menu(key, options) {
  const choose = () => change({[key]: element.value, test: ''});
  const items = options.map(([value, text]) => h('option', {value}, text));
  const element = h('select', {'change': choose, 'aria-label': key}, items);
  return {element, update: (query) => element.value = query[key] ?? ''};
}

function facetMenu(facet) {
  const values = new Set(tests.map((test) => test[facet]));
  const named = [...values].filter(Boolean).sort().map((value) => [value, value]);
  return values.size > 1 ? [menu(facet, [['', `Any ${facet}`], ...named])] : [];
}

class TestsView {
  constructor() {
    this.search = h('input', {
      'type': 'search',
      'placeholder': 'Search names and messages',
      'aria-label': 'Search',
      'input': () => change({search: this.search.value, test: ''}),
    });
    const chips = statusNames.filter((status) => counts[status] > 0).map(statusChip);
    const order = menu('order', Object.entries(orders).map(([key, {words}]) => [key, words]));
    const menus = [order, ...facets.flatMap(facetMenu)];
    const line = (controls, more) =>
        h('div.wrap', null, controls.map((each) => each.element), more);
    this.controls = [...chips, ...menus];
    this.count = h('span.dim', {role: 'status'});
    this.rows = h('div.rows');
    const listbox =
        {'role': 'listbox', 'tabindex': 0, 'aria-label': 'Tests', 'scroll': () => this.onScroll()};
    this.list = h('div.list', listbox, this.rows);
    this.detail = h('article.detail', {tabindex: -1});
    const filters = h('div.filters', null, this.search, line(chips), line(menus, this.count));
    this.element = h('div.tests', null, h('div.side', null, filters, this.list), this.detail);
  }

  show(query) {
    const filter = JSON.stringify({...query, test: undefined});
    if (filter !== this.filter) {
      this.filter = filter;
      this.shown = testsMatching(query);
      this.rows.style.height = `${this.shown.length * rowHeight}px`;
      this.list.scrollTop = 0;
      this.search.value = query.search ?? '';
      this.count.textContent =
          this.shown.length < tests.length ? `${number(this.shown.length)} shown` : '';
      for (const control of this.controls) control.update(query);
    }
    this.element.classList.toggle('opened', 'test' in query);
    this.choose('test' in query ? byLabel.get(query.test) : this.shown[0]);
  }

  choose(test) {
    const changed = test !== this.chosen || !test;
    this.chosen = test;
    const top = this.shown.indexOf(test) * rowHeight;
    const least = top + rowHeight - this.list.clientHeight;
    if (top >= 0) this.list.scrollTop = Math.min(top, Math.max(least, this.list.scrollTop));
    this.drawRows();
    if (!changed) return;
    const back = h('a', {href: '#'}, 'Show all');
    fill(this.detail, !test && h('p.empty', null, 'This run has no such test. ', back));
    if (!test) return;
    withDetails(test, (own) => {
      if (this.chosen === test) fill(this.detail, detailView(test, own)).scrollTop = 0;
    });
  }

  // Goes to the next test that `isWanted`, forwards or backwards.
  step(direction, isWanted = (_test) => true) {
    for (let i = this.shown.indexOf(this.chosen) + direction; this.shown[i]; i += direction) {
      if (isWanted(this.shown[i])) return change({test: this.shown[i].label});
    }
  }

  onScroll() {
    if (Math.abs(this.list.scrollTop - this.drawnAt) > spareRows * rowHeight / 2) this.drawRows();
  }

  drawRows() {
    this.drawnAt = this.list.scrollTop;
    const first = Math.max(0, Math.floor(this.drawnAt / rowHeight) - spareRows);
    const end = Math.ceil((this.drawnAt + innerHeight) / rowHeight) + spareRows;
    const rows = this.shown.slice(first, end).map((test, i) => this.row(test, first + i));
    fill(this.rows, rows, this.shown.length === 0 && h('p.empty', null, 'No test matches.'));
    this.list.setAttribute('aria-activedescendant', `row-${this.chosen?.index}`);
  }

  row(test, place) {
    const split = test.label.lastIndexOf('/') + 1;
    const name = [
      h('span.cut.dim', null, test.label.slice(0, split)),
      h('span.cut', null, test.label.slice(split)),
    ];
    const text = [h('div.name', null, name), test.message && h('div.cut.dim', null, test.message)];
    const attributes = {
      'id': `row-${test.index}`,
      'href': linkTo({test: test.label}),
      'role': 'option',
      'tabindex': -1,
      'title': test.label,
      'aria-selected': test === this.chosen,
      'style': `top: ${place * rowHeight}px`,
    };
    const news = test.change !== 'old-failure' && changeBadge(test);
    return h(
        'a.row.line', attributes, icon(test.status), h('div.grow', null, text), news,
        h('span.dim', null, duration(test.seconds)));
  }
}
