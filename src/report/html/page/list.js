// The scrolling list. A row is a test, or several that fail alike.

const rowHeight = 48;  // as in the style sheet
// Only these and the rows in sight are elements, however many tests there are.
const spareRows = 100;

// The folder gives way first, and the variant last.
function rowName({id, variant}) {
  const split = id.lastIndexOf('/') + 1;
  return h('div.name', null, [
    h('span.folder.cut.dim', null, id.slice(0, split)),
    h('span.cut', null, id.slice(split)),
    variant && h('span.variant.cut', null, ` [${variant}]`),
  ]);
}

function testRow(test, order) {
  const text = [rowName(test), test.message && h('div.cut.dim', null, test.message)];
  return h('a.row.line', {href: linkTo({test: test.label}), title: test.label}, [
    icon(test.status),
    h('div.grow', null, text),
    alertBadges(test),
    test.change !== 'old-failure' && changeBadge(test),
    h('span.figure.dim', null, order === 'memory' ? peakText(test) : duration(test.took)),
  ]);
}

function groupRow(members) {
  const [{group, status}] = members;
  const name = h('div.name', null, `${number(members.length)} tests fail alike`);
  return h('a.row.group.line', {href: linkTo({group: group.id, test: ''}), title: group.title}, [
    icon(status),
    h('div.grow', null, name, h('div.cut.dim', null, group.title)),
    changeBadge(members.find((test) => test.change === 'new-failure') ?? {}),
    h('span.figure.dim', {'aria-hidden': true}, '›'),
  ]);
}

// A browser forgets how far a hidden element was scrolled, so the list keeps its own place, and one
// for each filter that Back may return to.
class TestList {
  constructor() {
    this.rows = [];
    this.places = new Map();
    this.holder = h('div.rows');
    const listbox =
        {'role': 'listbox', 'tabindex': 0, 'aria-label': 'Tests', 'scroll': () => this.onScroll()};
    this.element = h('div.list', listbox, this.holder);
  }

  notePlace() {
    if (this.isInPlace && this.element.clientHeight > 0)
      this.places.set(this.filter, this.element.scrollTop);
  }

  // Call it before the list may be hidden or refilled.
  leave() {
    this.notePlace();
    this.isInPlace = false;
  }

  setRows(filter, rows, whenEmpty) {
    this.filter = filter;
    this.rows = rows;
    this.whenEmpty = whenEmpty;
    this.holder.style.height = `${rows.length * rowHeight}px`;
  }

  indexOf(test) {
    return this.rows.findIndex((row) => row.includes(test));
  }

  // The chosen row comes into sight, as soon as the list does.
  revealChosen() {
    this.mustReveal = true;
  }

  show(chosen) {
    this.chosen = this.indexOf(chosen);
    const height = this.element.clientHeight;
    if (height === 0) return;
    let place = this.places.get(this.filter) ?? 0;
    if (this.mustReveal && this.chosen >= 0) {
      const top = this.chosen * rowHeight;
      place = Math.min(top, Math.max(top + rowHeight - height, place));
    }
    // Setting it would stop a scroll that is under way.
    if (this.element.scrollTop !== place) this.element.scrollTop = place;
    this.mustReveal = false;
    this.isInPlace = true;
    this.notePlace();
    this.draw();
  }

  onScroll() {
    this.notePlace();
    if (Math.abs(this.element.scrollTop - this.drawnAt) > spareRows * rowHeight / 2) this.draw();
  }

  draw() {
    this.drawnAt = this.element.scrollTop;
    const first = Math.max(0, Math.floor(this.drawnAt / rowHeight) - spareRows);
    const end = Math.ceil((this.drawnAt + innerHeight) / rowHeight) + spareRows;
    const {order} = address();
    const rows = this.rows.slice(first, end).map((members, i) => {
      const row = members.length > 1 ? groupRow(members) : testRow(members[0], order);
      row.id = `row-${first + i}`;
      row.tabIndex = -1;
      row.style.top = `${(first + i) * rowHeight}px`;
      row.setAttribute('role', 'option');
      row.setAttribute('aria-selected', first + i === this.chosen);
      return row;
    });
    fill(this.holder, rows, this.whenEmpty);
    this.element.setAttribute('aria-activedescendant', `row-${this.chosen}`);
  }
}
