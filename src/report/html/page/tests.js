// The Tests tab: the filters and the list, beside the test that is chosen.

class TestsView {
  constructor() {
    this.filters = filtersView();
    this.list = new TestList();
    this.detail = h('article.detail', {tabindex: -1});
    const side = h('div.side', null, this.filters.element, this.list.element);
    this.element = h('div.tests', null, side, this.detail);
  }

  leave() {
    this.list.leave();
  }

  show(query) {
    this.list.leave();
    const isNewList = this.fillList(query);
    const isOpen = 'test' in query;
    // Where the list stands alone, it still marks the test that the reader came back from.
    const stays = !isNewList && (isNarrow() || !this.wasOpen);
    const test =
        isOpen ? byLabel.get(query.test) : (stays && this.chosen) || this.list.rows[0]?.[0];
    if (isOpen && (isNewList || test !== this.chosen)) this.list.revealChosen();
    this.wasOpen = isOpen;
    this.element.classList.toggle('opened', isOpen);
    this.list.show(test);
    this.element.classList.toggle('hides-chosen', this.list.chosen < 0);
    this.showDetail(test, query);
  }

  // False if it holds what it did.
  fillList(query) {
    if (query.search) askForWords(() => this.element.isConnected && this.show(address()));
    const filter = JSON.stringify(filterKeys.map((key) => query[key]));
    const isSame = filter === this.list.filter && wordsState === this.wordsState;
    if (!isSame) {
      const matching = testsMatching(query);
      this.wordsState = wordsState;
      this.count = matching.length;
      this.list.setRows(filter, rowsOf(matching, query), this.count === 0 && noMatchView(query));
    }
    this.filters.update(query, this.count);
    return !isSame;
  }

  showDetail(test, query) {
    const isSame = test === this.chosen;
    this.chosen = test;
    if (!test) {
      const text = `This run has no test called ${query.test}. `;
      const back = h('a', {href: linkTo({test: ''})}, 'Back to the list');
      fill(this.detail, 'test' in query && h('p.empty', null, text, back));
    } else if (isSame) {
      renewLinks(this.detail, test);
    } else {
      fill(this.detail);
      withDetails(test, (own) => {
        if (this.chosen !== test) return;
        fill(this.detail, detailView(test, own)).scrollTop = 0;
        renewLinks(this.detail, test);
      });
    }
  }

  // On a narrow screen the test takes the list's place, so Back must undo that.
  choose(test) {
    (isNarrow() && !this.wasOpen ? go : amend)({test: test?.label});
  }

  // Goes to the next row that has a test that `isWanted`, forwards or backwards.
  step(direction, isWanted = (_test) => true) {
    const {rows} = this.list;
    for (let i = this.list.chosen + direction; rows[i]; i += direction) {
      if (rows[i].some(isWanted)) return this.choose(rows[i].find(isWanted));
    }
  }

  // Goes into the chosen row: to a group's tests, or to a test's details.
  open() {
    if (this.list.rows[this.list.chosen]?.length > 1) {
      go({group: this.chosen.group.id, test: ''});
      return;
    }
    this.choose(this.chosen);
    this.detail.focus();
  }

  close() {
    if (isNarrow()) go({test: ''});
    this.list.element.focus();
  }

  startSearch() {
    this.close();
    this.filters.search.select();
  }
}
