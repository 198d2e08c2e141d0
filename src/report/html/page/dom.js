// Builds elements. Text only ever becomes text nodes, so nothing from a test can be markup.

// `selector` is "tag.class.class". A function in `attributes` listens for the event of its name.
function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = /** @type {any} */ (document.createElement(tag));
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === 'function') {
      element.addEventListener(name, value);
    } else {
      element.setAttribute(name, value);
    }
  }
  return fill(element, children);
}

function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) {
    if (child) fragment.append(child);
  }
  element.replaceChildren(fragment);
  return element;
}

function card(title, ...body) {
  return h('section.card', null, h('div.title.wrap', null, title), body);
}

function grid(headings, rows) {
  const head = h('tr', null, headings.map((text) => h('th', {scope: 'col'}, text)));
  const lines = rows.map((cells) => h('tr', null, cells.map((cell) => h('td', null, cell))));
  return h('table.grid', null, h('thead', null, head), h('tbody', null, lines));
}

// A column is a heading and a function that gives an item's cell. Empty columns are left out.
function gridOf(items, columns) {
  const used = columns.filter(([, cellOf]) => items.some(cellOf));
  const cellsOf = (item) => used.map(([, cellOf]) => cellOf(item));
  return longGrid(used.map(([heading]) => heading), items, cellsOf);
}

// A grid that shows its first rows, and more on request.
function longGrid(headings, items, cellsOf) {
  const holder = h('div');
  const show = (count) => {
    const rest = items.length - count;
    const more = rest > 0 && h('button', {click: () => show(count * 4)}, `${number(rest)} more`);
    fill(holder, grid(headings, items.slice(0, count).map(cellsOf)), more);
  };
  show(300);
  return holder;
}

// Buttons of which one is pressed. `choose` is called for the first one at once.
function choices(names, choose) {
  const press = (chosen) => {
    buttons.forEach((button, i) => button.setAttribute('aria-pressed', i === chosen));
    choose(chosen);
  };
  const buttons = names.map((name, i) => h('button', {click: () => press(i)}, name));
  press(0);
  return h('span.wrap', null, buttons);
}

const number = (value) => value.toLocaleString('en');
const countOf = (count, noun) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;
const isNarrow = () => matchMedia('(max-width: 760px)').matches;

function duration(seconds) {
  if (seconds < 0.9995) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 59.95) return `${seconds.toFixed(1)} s`;
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

// Rounded as on the terminal.
function memory(bytes) {
  const mebibytes = bytes / 2 ** 20;
  return mebibytes < 10240 ? `${Math.ceil(mebibytes)} MiB` : `${Math.round(mebibytes / 1024)} GiB`;
}

function localTime(time) {
  return new Date(time).toLocaleString(undefined, {dateStyle: 'medium', timeStyle: 'short'});
}
