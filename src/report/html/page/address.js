// All that the page shows follows from its address, so every view can be linked to.

function address() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

function linkTo(changes) {
  const entries = Object.entries({...address(), ...changes}).filter(([, value]) => value);
  return '#' + new URLSearchParams(entries).toString().replaceAll('%2F', '/');
}

// It carries nothing of the present address, such as a filter that might hide a test.
function linkToOnly(query) {
  const cleared = Object.fromEntries(Object.keys(address()).map((key) => [key, '']));
  return linkTo({...cleared, ...query});
}

const linkToTest = (test) => linkToOnly({test: test.label});

// Makes a step that the Back button undoes.
function go(changes) {
  if (linkTo(changes) !== linkTo({})) history.pushState(null, '', linkTo(changes));
  dispatchEvent(new Event('hashchange'));
}

// Alters the present step, as further letters of a search and the arrow keys do.
function amend(changes) {
  history.replaceState(null, '', linkTo(changes));
  dispatchEvent(new Event('hashchange'));
}
