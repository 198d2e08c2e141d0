// Two sounds and their difference: waveforms over one time axis, each with a player.

const decibels = (ratio) => `${(20 * Math.log10(ratio)).toFixed(1)} dB`;

// `points` are the lowest and highest sample of each column, from -100 to 100.
function waveform(points, columns, scale) {
  const upper = [];
  const lower = [];
  for (let i = 0; i < points.length; i += 2) {
    lower.unshift(`${i / 2},${- points[i] * scale}`);
    upper.push(`${i / 2},${- points[i + 1] * scale}`);
  }
  const [svg, path] =
      ['svg', 'path'].map((tag) => document.createElementNS('http://www.w3.org/2000/svg', tag));
  svg.setAttribute('viewBox', `0 -105 ${columns} 210`);
  svg.setAttribute('preserveAspectRatio', 'none');
  if (points.length > 0) path.setAttribute('d', `M${upper.concat(lower).join(' ')}Z`);
  svg.append(path);
  return svg;
}

function trackView(track, waves, scale) {
  const place = (seconds) => `${100 * seconds / waves.seconds}%`;
  const cursor = h('i', {hidden: ''});
  const player = track.link && h('audio', {
                   'src': track.link,
                   'controls': '',
                   'aria-label': track.name,
                   'timeupdate': () => {
                     cursor.hidden = false;
                     cursor.style.left = place(waves.played_from + player.currentTime);
                   },
                 });
  const playFrom = (event) => {
    const box = event.currentTarget.getBoundingClientRect();
    const seconds = (event.clientX - box.left) / box.width * waves.seconds;
    player.currentTime = Math.max(0, seconds - waves.played_from);
    player.play();
  };
  const facts = [
    track.peak > 0 ? `peak ${decibels(track.peak)}` : 'silent',
    track.gain > 1 && `drawn to fit, played ${decibels(track.gain)} louder`,
    waves.played_from > 0 && `plays from ${waves.played_from.toFixed(1)} s`,
  ];
  const title =
      [h('b', null, track.name), h('span.grow.dim', null, facts.filter(Boolean).join(' · '))];
  const wave = [
    track.outlines.map((points) => waveform(points, waves.columns, scale)),
    'first_bad' in waves && h('i.first-bad', {style: `left: ${place(waves.first_bad)}`}),
    cursor,
  ];
  return h(
      `div.track.${track.name}`, null, h('div.wrap', null, title, player),
      h('div.wave', player ? {click: playFrom} : null, wave));
}

function audioBlock(block) {
  const {waves} = block;
  const title = h('b.mono', null, block.name);
  const text = waves ? block.text.split('over time')[0] : block.text;  // its plot in characters
  const figures = h('pre', null, text.trimEnd());
  if (!waves) {
    return card(
        [title, h('span.dim', null, 'the files have changed or gone since the run')], figures);
  }
  // The two sounds share a scale, so that a change of gain can be seen.
  const loudest = Math.max(waves.tracks[0].peak, waves.tracks[1].peak) || 1;
  const tracks =
      waves.tracks.map((track, i) => trackView(track, waves, i < 2 ? track.peak / loudest : 1));
  const ticks = [0, 1, 2, 3, 4].map((i) => h('span', null, duration(waves.seconds * i / 4)));
  const hint =
      'first_bad' in waves && h('span.dim', null, 'the dashed line is the first bad sample');
  return card([title, hint], tracks, h('div.axis', null, ticks), figures);
}
