// A text difference: side by side, or unified.

function markedLine(pieces) {
  return pieces.map((piece, i) => i % 2 === 1 && piece ? h('mark', null, piece) : piece);
}

function diffCells(line, pieces, kind) {
  const shade = line === 0 ? 'absent' : kind;
  return [
    h(`td.number.${shade}`, null, line !== 0 && String(line)),
    h(`td.text.${shade}`, null, markedLine(pieces)),
  ];
}

function diffGap(columns) {
  return h('tr', null, h('td.gap', {colspan: columns}, '⋯'));
}

function sideBySide(block, gutter) {
  const rows = block.rows.map(([oldLine, newLine, left, right, changed, startsHunk], i) => {
    const cells = [
      diffCells(oldLine, left, changed ? 'old' : ''),
      diffCells(newLine, right, changed ? 'new' : ''),
    ];
    return [startsHunk && i > 0 && diffGap(4), h('tr', null, cells)];
  });
  const titles = [`expected (${block.name})`, 'actual'].map((text) => h('th', {colspan: 2}, text));
  return [
    h('colgroup', null, gutter(), h('col'), gutter(), h('col')),
    h('thead', null, h('tr', null, titles)),
    h('tbody', null, rows),
  ];
}

function unified(block, gutter) {
  const rows = [];
  const added = [];  // they follow the removed lines of their change
  block.rows.forEach(([oldLine, newLine, left, right, changed, startsHunk], i) => {
    if (!changed || startsHunk) rows.push(added.splice(0));
    if (startsHunk && i > 0) rows.push(diffGap(2));
    if (oldLine !== 0) rows.push(h('tr', null, diffCells(oldLine, left, changed ? 'old' : '')));
    if (changed && newLine !== 0) added.push(h('tr', null, diffCells(newLine, right, 'new')));
  });
  return [h('colgroup', null, gutter(), h('col')), h('tbody', null, rows, added)];
}

function diffBlock(block) {
  const digits = Math.max(...block.rows.map((row) => String(Math.max(row[0], row[1])).length));
  const gutter = () => h('col', {style: `width: ${digits + 2}ch`});
  const table = h('table.diff.mono');
  const layouts = [{name: 'Side by side', draw: sideBySide}, {name: 'Unified', draw: unified}];
  if (isNarrow()) layouts.reverse();
  const draw = (chosen) => fill(table, layouts[chosen].draw(block, gutter));

  const shown = (side) => block.rows.filter((row) => row[4] && row[side] !== 0).length;
  const cut = block.partial || shown(0) < block.removed || shown(1) < block.added;
  const title = [
    h('b.mono', null, block.name),
    block.removed > 0 && h('span.badge.fail', null, `−${number(block.removed)}`),
    block.added > 0 && h('span.badge.pass', null, `+${number(block.added)}`),
    h('span.grow.dim', null, cut && 'only the first changes are shown'),
    block.link && h('a', {href: block.link}, 'Whole diff'),
    choices(layouts.map((layout) => layout.name), draw),
  ];
  return card(title, table);
}
