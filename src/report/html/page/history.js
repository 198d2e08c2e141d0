// A test's recent runs.

// Their costs have the keys that a test's have.
function marksOf(test) {
  return test.recent.split(',').filter(Boolean).map((text) => {
    const [run, status, ms, cpuMs, kibibytes, isBound] = text.split(' ');
    return {
      run: head.runs[run],
      status,
      seconds: ms / 1000,
      cpu_seconds: cpuMs >= 0 ? cpuMs / 1000 : undefined,
      [isBound === '1' ? 'peak_bytes_at_most' : 'peak_bytes']: 1024 * (kibibytes ?? 0),
    };
  });
}

function historySummary(marks) {
  const runs = `of its last ${marks.length} runs`;
  const parts = statusNames.filter((status) => status !== 'pass').flatMap((status) => {
    const count = marks.filter((mark) => mark.status === status).length;
    return count > 0 ? [`${statuses[status].words} in ${count}`] : [];
  });
  return `${parts.join(', ') || 'passed in all'} ${runs}`;
}

function markTitle(mark) {
  const facts = [
    `run ${mark.run.number}: ${statuses[mark.status].words} in ${duration(mark.seconds)}`,
    cpuText(mark) && `CPU ${cpuText(mark)}`,
    peakText(mark) && `memory ${peakText(mark)}`,
  ];
  return facts.filter(Boolean).join(', ');
}

// A run whose size is null leaves a gap.
function historyChart(marks, name, sizeOf) {
  const largest = Math.max(0.001, ...marks.map(sizeOf));
  const bars = marks.map((mark) => {
    const size = sizeOf(mark);
    const style = size === null ? 'visibility: hidden' : `height: ${100 * size / largest}%`;
    return h(`span.${mark.status}`, {title: markTitle(mark), style});
  });
  return h(
      'div.chart', null, h('div.history', null, bars.reverse()),
      h('div.dim', null, `${name}, oldest first`));
}

function historyView(test) {
  const marks = marksOf(test);
  if (marks.length < 2) return null;
  const table = gridOf(marks, [
    ['Run', (mark) => String(mark.run.number)],
    ['Status', (mark) => statusCell(mark.status)],
    ['Time', (mark) => duration(mark.seconds)],
    ['CPU', cpuText],
    ['Memory', peakText],
    ['Revision', ({run}) => run.revision && h('code', null, run.revision.slice(0, 10))],
    ['Started', ({run}) => localTime(run.started)],
  ]);
  return card(
      [h('b', null, 'History'), h('span.dim', null, historySummary(marks))],
      historyChart(marks, 'Time', (mark) => mark.seconds),
      marks.some((mark) => mark.peak_bytes) &&
          historyChart(marks, 'Memory', (mark) => peakOf(mark) || null),
      h('details.scroll', null, h('summary', null, 'Each run'), table));
}
