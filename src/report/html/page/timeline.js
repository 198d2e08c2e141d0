// When each test ran, with a lane for each job slot.

const laneLabelWidth = 110;

// A test takes the first slot of its machine that was free when it started.
function lanesOf(ran) {
  const byNode = new Map();
  for (const test of [...ran].sort((a, b) => a.started - b.started)) {
    if (!byNode.has(test.node)) byNode.set(test.node, []);
    const own = byNode.get(test.node);
    let lane = own.find((each) => each.freeAt <= test.started);
    if (!lane) {
      lane = {name: `${test.node ?? 'slot'} ${own.length + 1}`, tests: []};
      own.push(lane);
    }
    lane.tests.push(test);
    lane.freeAt = test.started + test.seconds;
  }
  return [...byNode.keys()].sort().flatMap((node) => byNode.get(node));
}

class TimelineView {
  constructor() {
    const ran = tests.filter((test) => test.seconds > 0);
    this.lanes = lanesOf(ran);
    this.laneHeight = Math.max(3, Math.min(30, Math.floor(480 / this.lanes.length)));
    this.seconds = Math.max(0.001, ...this.lanes.map((lane) => lane.freeAt));
    this.pointed = h('div.pointed.line');
    this.canvas = h('canvas', {
      'role': 'img',
      'aria-label': 'The tests over time, by job slot. The table below lists the longest.',
      'mousemove': (event) => this.point(this.testAt(event)),
      'click': (event) => this.testAt(event) && location.assign(linkToTest(this.testAt(event))),
    });
    const busy =
        ran.reduce((sum, test) => sum + test.seconds, 0) / (this.seconds * this.lanes.length);
    const title = `${countOf(this.lanes.length, 'job slot')}, ${Math.round(100 * busy || 0)}% busy`;
    const ticks = [0, 1, 2, 3, 4].map((i) => h('span', null, duration(this.seconds * i / 4)));
    const longest = ran.sort((a, b) => b.seconds - a.seconds).slice(0, 15);
    const cellsOf = (test) => [testLink(test), duration(test.started), duration(test.seconds)];
    this.element = h('div.sheet.timeline', null, [
      h('h2', null, title),
      this.canvas,
      h('div.axis', {style: `margin-left: ${laneLabelWidth}px`}, ticks),
      this.pointed,
      h('h2', null, 'The longest tests'),
      grid(['Test', 'Started at', 'Took'], longest.map(cellsOf)),
    ]);
  }

  scale() {
    return (this.canvas.clientWidth - laneLabelWidth) / this.seconds;
  }

  testAt(event) {
    const time = (event.offsetX - laneLabelWidth) / this.scale();
    const slack = 2 / this.scale();
    const near = this.lanes[Math.floor(event.offsetY / this.laneHeight)]?.tests.filter(
        (test) => test.started <= time && time <= test.started + test.seconds + slack);
    return near?.sort((a, b) => a.rank - b.rank)[0];
  }

  point(test) {
    this.canvas.style.cursor = test ? 'pointer' : '';
    fill(this.pointed, test && [testLink(test), h('span.dim', null, duration(test.seconds))]);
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
      for (const test of [...lane.tests].sort((a, b) => b.rank - a.rank)) {
        const width = test.seconds * scale;
        const least = test.status === 'pass' ? 0.5 : 2;
        bar(colours[test.status], test.started * scale,
            Math.max(least, width > 3 ? width - 1 : width));
      }
      pen.fillStyle = colours.back;
      for (const test of laneHeight >= 20 ? lane.tests : []) {
        const name = test.label.slice(test.label.lastIndexOf('/') + 1);
        if (test.seconds * scale < 30 || test.seconds * scale < pen.measureText(name).width + 10)
          continue;
        pen.fillText(name, laneLabelWidth + test.started * scale + 5, (i + 0.57) * laneHeight);
      }
      pen.fillStyle = colours.dim;
      if (i % Math.ceil(14 / laneHeight) === 0) {
        pen.fillText(
            lane.name, 0, i * laneHeight + Math.max(10, laneHeight * 0.6), laneLabelWidth - 8);
      }
    });
  }
}
