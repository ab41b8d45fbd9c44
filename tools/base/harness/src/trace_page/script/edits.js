// Rebuilds each step's variables from the edits that edits.rs wrote, when they are first asked for.

function textAfter(last) {
  const pending = [];
  for (let edit = last; edit; edit = edit.before) pending.push(edit);
  const apply = (text, { start, end, middle }) => text.slice(0, start) + middle + text.slice(text.length - end);
  return pending.reduceRight(apply, "");
}

export function readSteps(written) {
  let latest = new Map();
  return written.map(([action, location, edits]) => {
    const own = new Map(latest);
    for (const [name, [start, end, middle]] of Object.entries(edits)) {
      own.set(name, { start, end, middle, before: start + end > 0 && latest.get(name) });
    }
    latest = own;
    let values;
    return {
      action,
      location,
      get values() {
        const texts = values ? [] : [...own].map(([name, edit]) => [name, textAfter(edit)]).filter(([, text]) => text);
        values ??= Object.fromEntries(texts.map(([name, text]) => [name, JSON.parse(text)]));
        return values;
      },
    };
  });
}
