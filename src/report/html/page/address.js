// All that the page shows follows from its address, so every view can be linked to.

function address() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

function linkTo(changes) {
  const entries = Object.entries({...address(), ...changes}).filter(([, value]) => value);
  return '#' + new URLSearchParams(entries).toString().replaceAll('%2F', '/');
}

// It carries no filter, which might hide the test.
function linkToTest(test) {
  const cleared = Object.fromEntries(Object.keys(address()).map((key) => [key, '']));
  return linkTo({...cleared, test: test.label});
}

// Typing and arrow keys leave no steps for the Back button.
function change(changes) {
  history.replaceState(null, '', linkTo(changes));
  dispatchEvent(new Event('hashchange'));
}
