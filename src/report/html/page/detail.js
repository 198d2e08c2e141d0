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

// Its lines may hold columns, so they scroll and do not wrap.
function plainBlock({title, text}) {
  const lines = text && h('pre', {tabindex: 0}, text);
  return title ? card(h('b', null, title), lines) : lines && h('section.card', null, lines);
}

const blockViews = {
  diff: diffBlock,
  audio: audioBlock,
  checks: checksBlock,
  output: outputBlock,
  transcript: transcriptBlock,
  heading: (block) => h('h3', null, block.text),
  plain: plainBlock,
};

function blocksView(blocks) {
  const logs = blocks.filter((block) => block.kind === 'log');
  const others = blocks.filter((block) => block.kind !== 'log');
  return [others.map((block) => blockViews[block.kind](block)), logs.length > 0 && logsBlock(logs)];
}

function commandLine(title, command) {
  const code = h('code.grow', null, command);
  const copy = async () => {
    if (await copyFor(button, command, 'Press Ctrl+C')) return;
    getSelection().selectAllChildren(code);
  };
  const button = h('button', {'click': copy, 'aria-label': `Copy the ${title} command`}, 'Copy');
  return h('div.command.line', null, h('span.dim', null, title), code, button);
}

function commandsView(test, {accept, by_hand}) {
  const commands = [['rerun', test.rerun], ['accept', accept], ['by hand', by_hand]];
  return h('section.card', null, commands.map(([title, text]) => text && commandLine(title, text)));
}

function partsView(parts) {
  return h('section.card', null, gridOf(parts, [
             ['Member', (part) => part.name],
             ['Status', (part) => statusCell(part.status)],
             ['Time', (part) => duration(part.seconds)],
             ['', (part) => part.message],
           ]));
}

function attemptsView(attempts) {
  const table = gridOf(attempts.map((attempt, i) => ({...attempt, ordinal: i + 1})), [
    ['Attempt', (attempt) => number(attempt.ordinal)],
    ['Status', (attempt) => statusCell(attempt.status)],
    ['Started at', (attempt) => duration(attempt.started)],
    ['Took', (attempt) => duration(attempt.seconds)],
    ['Node', (attempt) => attempt.node],
  ]);
  return h('section.card.attempts', null, h('div.scroll', null, table));
}

function factsOf(test) {
  const {checks} = test;
  const attempts = countOf(test.attempts, 'attempt');
  const facts = [
    test.cause,
    test.format,
    test.suite && test.suite !== test.format && `suite ${test.suite}`,
    duration(test.took) + (test.attempt_times ? ` in ${attempts}` : ''),
    test.attempts > 1 && !test.attempt_times && attempts,
    cpuText(test) && `CPU ${cpuText(test)}`,
    peakText(test) && `memory ${peakText(test)}`,
    checks.total > 0 && countOf(checks.total, 'check'),
    test.node && `on ${test.node}`,
  ];
  const status = h(`span.badge.${test.status}`, null, statuses[test.status].words);
  const text = h('span.facts.dim', null, facts.filter(Boolean).join(' · '));
  return [status, changeBadge(test), text];
}

function remark(colour, lead, ...rest) {
  return h(`p.message.${colour}`, null, h('b', null, lead), rest);
}

function alikeRemark(test) {
  const others = (groups.get(test.group?.id)?.length ?? 1) - 1;
  if (others === 0) return null;
  const text = `${countOf(others, 'other test')} ${others === 1 ? 'fails' : 'fail'} alike`;
  const link = h('a', {href: linkToOnly({group: test.group.id})}, text);
  return remark(`alike.${test.status}`, link, test.group.title && `: ${test.group.title}`);
}

function remarksOn(test, notes) {
  const {sanitizer, doubled} = alerts;
  return [
    test.message && h(`p.message.${test.status}`, null, test.message),
    alikeRemark(test),
    sanitizer.has(test) &&
        remark(sanitizer.colour, countOf(test.sanitizer_reports, 'sanitizer report')),
    doubled.has(test) &&
        remark(
            doubled.colour, 'Its memory has doubled: ',
            `${peakText(test)}, where ${memory(test.usual_peak_bytes)} is usual`),
    notes.map((note) => remark('', 'Note: ', note)),
  ];
}

// The address bar gets the link too, for a browser that will not copy.
function copyLink(test) {
  const copy = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    amend({test: test.label});
    copyFor(link, location.href, 'Copy it from the address bar');
  };
  const link = h('a.own', {click: copy}, 'Copy link');
  return link;
}

// The links keep the filters, which may change while the test stays.
function renewLinks(view, test) {
  view.querySelector('.back')?.setAttribute('href', linkTo({test: ''}));
  view.querySelector('.own')?.setAttribute('href', linkTo({test: test.label}));
}

function detailView(test, own) {
  return [
    h('a.back', null, '← All tests'),
    h('div.line', null, icon(test.status), h('h2.grow', null, test.label), copyLink(test)),
    h('div.wrap', null, factsOf(test)),
    h('p.message.unlisted', null, 'The filters hide this test from the list. ',
      h('a', {href: linkToTest(test)}, 'Clear them')),
    remarksOn(test, own.notes),
    commandsView(test, own),
    test.parts && partsView(test.parts),
    blocksView(own.blocks),
    test.attempt_times && attemptsView(test.attempt_times),
    historyView(test),
  ];
}
