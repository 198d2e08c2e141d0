// When each attempt at a test ran, with a lane for each job slot.

const laneLabelWidth = 110;

function attemptsAt(test) {
  return (test.attempt_times ?? [test]).map(({status, started, seconds, node}, i) => {
    const ordinal = test.attempt_times && `${i + 1} of ${test.attempt_times.length}`;
    // A merged report names the shard only for the test as a whole.
    return {test, ordinal, status, started, seconds, node: node ?? test.node};
  });
}

const byUrgency = (a, b) => statusNames.indexOf(a.status) - statusNames.indexOf(b.status);

// An attempt takes the first slot of its machine that was free when it started.
function lanesOf(ran) {
  const byNode = new Map();
  for (const attempt of [...ran].sort((a, b) => a.started - b.started)) {
    if (!byNode.has(attempt.node)) byNode.set(attempt.node, []);
    const own = byNode.get(attempt.node);
    let lane = own.find((each) => each.freeAt <= attempt.started);
    if (!lane) {
      lane = {name: `${attempt.node ?? 'slot'} ${own.length + 1}`, attempts: []};
      own.push(lane);
    }
    lane.attempts.push(attempt);
    lane.freeAt = attempt.started + attempt.seconds;
  }
  return [...byNode.keys()].sort().flatMap((node) => byNode.get(node));
}

class TimelineView {
  constructor() {
    const ran = tests.flatMap(attemptsAt).filter((attempt) => attempt.seconds > 0);
    this.lanes = lanesOf(ran);
    this.laneHeight = Math.max(3, Math.min(30, Math.floor(480 / this.lanes.length)));
    this.seconds = Math.max(0.001, ...this.lanes.map((lane) => lane.freeAt));
    this.pointed = h('div.pointed.line');
    this.canvas = h('canvas', {
      'role': 'img',
      'aria-label': 'The tests over time, by job slot. The table below lists the longest.',
      'mousemove': (event) => this.point(this.attemptAt(event)),
      'click': (event) => {
        const attempt = this.attemptAt(event);
        if (attempt) location.assign(linkToTest(attempt.test));
      },
    });
    const busy =
        ran.reduce((sum, each) => sum + each.seconds, 0) / (this.seconds * this.lanes.length);
    const title = `${countOf(this.lanes.length, 'job slot')}, ${Math.round(100 * busy || 0)}% busy`;
    const ticks = [0, 1, 2, 3, 4].map((i) => h('span', null, duration(this.seconds * i / 4)));
    const longest = ran.sort((a, b) => b.seconds - a.seconds).slice(0, 15);
    this.element = h('div.sheet.timeline', null, [
      h('h2', null, title),
      this.canvas,
      h('div.axis', {style: `margin-left: ${laneLabelWidth}px`}, ticks),
      this.pointed,
      h('h2', null, 'The longest tests'),
      gridOf(
          longest,
          [
            ['Test', (attempt) => testLink(attempt.test)],
            ['Attempt', (attempt) => attempt.ordinal],
            ['Started at', (attempt) => duration(attempt.started)],
            ['Took', (attempt) => duration(attempt.seconds)],
          ]),
    ]);
  }

  scale() {
    return (this.canvas.clientWidth - laneLabelWidth) / this.seconds;
  }

  attemptAt(event) {
    const time = (event.offsetX - laneLabelWidth) / this.scale();
    const slack = 2 / this.scale();
    const near = this.lanes[Math.floor(event.offsetY / this.laneHeight)]?.attempts.filter(
        ({started, seconds}) => started <= time && time <= started + seconds + slack);
    return near?.sort(byUrgency)[0];
  }

  point(attempt) {
    this.canvas.style.cursor = attempt ? 'pointer' : '';
    if (!attempt) return fill(this.pointed);
    const {test, ordinal, status, seconds} = attempt;
    const which = ordinal ? `attempt ${ordinal}: ${statuses[status].words} in ` : '';
    return fill(this.pointed, testLink(test), h('span.dim', null, which + duration(seconds)));
  }

  show() {
    const {canvas, laneHeight} = this;
    canvas.style.height = `${this.lanes.length * laneHeight}px`;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const pen = canvas.getContext('2d');
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = '12px sans-serif';
    const style = getComputedStyle(canvas);
    const colours = Object.fromEntries([...statusNames, 'dim', 'panel', 'back'].map(
        (name) => [name, style.getPropertyValue(`--${name}`)]));
    const scale = this.scale();
    this.lanes.forEach((lane, i) => {
      const bar = (colour, from, width) => {
        pen.fillStyle = colour;
        pen.fillRect(laneLabelWidth + from, i * laneHeight, width, laneHeight * 0.85);
      };
      bar(colours.panel, 0, this.seconds * scale);
      // Failures last, and never too thin to see.
      for (const {status, started, seconds} of [...lane.attempts].sort(byUrgency).reverse()) {
        const width = seconds * scale;
        const least = status === 'pass' ? 0.5 : 2;
        bar(colours[status], started * scale, Math.max(least, width > 3 ? width - 1 : width));
      }
      pen.fillStyle = colours.back;
      for (const {test, started, seconds} of laneHeight >= 20 ? lane.attempts : []) {
        const name = test.label.slice(test.id.lastIndexOf('/') + 1);
        if (seconds * scale < 30 || seconds * scale < pen.measureText(name).width + 10) continue;
        pen.fillText(name, laneLabelWidth + started * scale + 5, (i + 0.57) * laneHeight);
      }
      pen.fillStyle = colours.dim;
      if (i % Math.ceil(14 / laneHeight) === 0) {
        pen.fillText(
            lane.name, 0, i * laneHeight + Math.max(10, laneHeight * 0.6), laneLabelWidth - 8);
      }
    });
  }
}
