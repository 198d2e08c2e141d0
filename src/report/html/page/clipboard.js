// Copies text. A page that is served over plain HTTP has no clipboard API.

function copyBySelection(text) {
  const field = h('textarea.offstage', {readonly: ''}, text);
  document.body.append(field);
  field.select();
  const copied = document.execCommand('copy');
  field.remove();
  return copied;
}

async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return copyBySelection(text);
  }
}

// Until it loses the focus, `control` says that the text was copied, or else gives the `advice`.
async function copyFor(control, text, advice) {
  control.dataset.label ??= control.textContent;
  const copied = await copyText(text);
  control.focus();
  control.textContent = copied ? 'Copied' : advice;
  control.onblur = () => control.textContent = control.dataset.label;
  return copied;
}
