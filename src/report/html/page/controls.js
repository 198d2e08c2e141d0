// Controls whose state is a key of the address. Each is an `element`, and an `update` that takes
// the address. `also` holds what else changes when the control is used.

// All that is typed in one go is one step for the Back button.
function searchBox(key, hint, also = {}) {
  let typedTo = null;  // the address that the last letter led to
  const input = () => {
    (typedTo === location.hash ? amend : go)({[key]: element.value, ...also});
    typedTo = location.hash;
  };
  const blur = () => typedTo = null;
  const element =
      h('input', {'type': 'search', 'placeholder': hint, 'aria-label': hint, input, blur});
  const update = (query) => {
    if (location.hash !== typedTo) typedTo = null;
    if (element.value !== (query[key] ?? '')) element.value = query[key] ?? '';
  };
  return {element, update};
}

// `options` are pairs of a value and its text.
function menu(key, options, also = {}) {
  const choose = () => go({[key]: element.value, ...also});
  const items = options.map(([value, text]) => h('option', {value}, text));
  const element = h('select', {'change': choose, 'aria-label': key}, items);
  return {element, update: (query) => element.value = query[key] ?? ''};
}

// A button that adds `value` to the key's values, or removes it.
function toggle(key, content, {value = 'yes', classes = '', also = {}} = {}) {
  const valuesIn = (query) => query[key]?.split(',') ?? [];
  const click = () => {
    const values = valuesIn(address());
    const others = values.filter((each) => each !== value);
    go({[key]: (values.includes(value) ? others : [...others, value]).join(','), ...also});
  };
  const element = h(`button.${classes}`, {click}, content);
  const update = (query) => element.setAttribute('aria-pressed', valuesIn(query).includes(value));
  return {element, update};
}
