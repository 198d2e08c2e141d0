// Everything about one test.

function checksBlock(block) {
  const checks = block.checks.map((check) => {
    const style = `padding-left: ${12 + 20 * check.depth}px`;
    return h(
        'div.check.mono', {style}, h('b', null, check.line),
        check.details.map((line) => '\n' + line));
  });
  const omitted =
      block.omitted > 0 && h('div.check.dim', null, `and ${number(block.omitted)} more`);
  return card(h('b', null, 'Failed checks'), checks, omitted);
}

const blockViews = {
  diff: diffBlock,
  audio: audioBlock,
  checks: checksBlock,
  output: outputBlock,
  transcript: transcriptBlock,
  heading: (block) => h('h3', null, block.text),
  plain: (block) => block.text && h('pre.card', null, block.text),
};

function blocksView(blocks) {
  const logs = blocks.filter((block) => block.kind === 'log');
  const others = blocks.filter((block) => block.kind !== 'log');
  return [others.map((block) => blockViews[block.kind](block)), logs.length > 0 && logsBlock(logs)];
}

function commandLine(title, command) {
  const code = h('code.grow', null, command);
  const copy = async () => {
    getSelection().selectAllChildren(code);  // all that a page served over plain HTTP may do
    await navigator.clipboard.writeText(command);
    button.textContent = 'Copied';
  };
  const button = h('button', {'click': copy, 'aria-label': `Copy the ${title} command`}, 'Copy');
  return h('div.command.line', null, h('span.dim', null, title), code, button);
}

const statusCell = (status) => h('span.line', null, icon(status), statuses[status].words);

function partsView(parts) {
  const cellsOf =
      (part) => [part.name, statusCell(part.status), duration(part.seconds), part.message];
  return h('section.card', null, grid(['Member', 'Status', 'Time', ''], parts.map(cellsOf)));
}

function historyView(test) {
  const marks = test.recent.split(',').filter(Boolean).map((text) => {
    const [run, status, ms] = text.split(' ');
    return {run: head.runs[run], status, seconds: ms / 1000};
  });
  if (marks.length < 2) return null;
  const longest = Math.max(0.001, ...marks.map((mark) => mark.seconds));
  const bars = marks.map(({run, status, seconds}) => {
    const title = `run ${run.number}: ${statuses[status].words} in ${duration(seconds)}`;
    return h(`span.${status}`, {title, style: `height: ${100 * seconds / longest}%`});
  });
  const rows = marks.map(({run, status, seconds}) => {
    const revision = h('code', null, run.revision?.slice(0, 10));
    return [
      String(run.number), statusCell(status), duration(seconds), revision, localTime(run.started)
    ];
  });
  const failed = marks.filter((mark) => mark.status === 'fail').length;
  const summary =
      `${failed ? `failed in ${failed}` : 'no failure in any'} of its last ${marks.length} runs`;
  const table = grid(['Run', 'Status', 'Time', 'Revision', 'Started'], rows);
  return card(
      [h('b', null, 'History'), h('span.dim', null, summary)],
      h('div.history', null, bars.reverse()),
      h('details.scroll', null, h('summary', null, 'Oldest first; the height is the time'), table));
}

function factsOf(test) {
  const {checks} = test;
  const facts = [
    test.cause,
    test.format,
    test.suite && test.suite !== test.format && `suite ${test.suite}`,
    duration(test.seconds),
    checks.total > 0 && countOf(checks.total, 'check'),
    test.attempts > 1 && countOf(test.attempts, 'attempt'),
    test.node && `on ${test.node}`,
  ];
  const status = h(`span.badge.${test.status}`, null, statuses[test.status].words);
  return [status, changeBadge(test), h('span.dim', null, facts.filter(Boolean).join(' · '))];
}

function detailView(test, {blocks, notes, accept}) {
  const commands = [commandLine('rerun', test.rerun), accept && commandLine('accept', accept)];
  const title =
      [icon(test.status), h('h2.grow', null, test.label), h('a', {href: linkToTest(test)}, 'Link')];
  return [
    h('a.back', {href: linkTo({test: ''})}, '← All tests'),
    h('div.line', null, title),
    h('div.wrap', null, factsOf(test)),
    test.message && h(`p.message.${test.status}`, null, test.message),
    notes.map((note) => h('p.message', null, h('b', null, 'Note: '), note)),
    test.parts && partsView(test.parts),
    blocksView(blocks),
    h('section.card', null, commands),
    historyView(test),
  ];
}
