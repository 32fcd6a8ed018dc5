// Descriptor rings and registers.

const STATES_IN_CHART = 96;

// Time runs to the right, one column for each change. The rows are the slots that change in that time.
function drawRing(pen, width, states, index) {
  const first = index - index % STATES_IN_CHART;
  const shown = states.slice(first, first + STATES_IN_CHART);
  const moving = [...new Set(shown.flatMap(state => state.changed.length <= 32 ? state.changed : []))].sort((a, b) => a - b);
  const slots = moving.length ? moving : [...shown[0].owned.keys()];
  const [left, height] = [64, 150];
  const [across, down] = [Math.min((width - left) / shown.length, 40), Math.min(height / slots.length, 50)];
  const tints = [colour('line'), colour('teal')];
  shown.forEach((state, column) => slots.forEach((slot, row) => {
    pen.fillStyle = tints[state.owned[slot] ?? 0];
    pen.fillRect(left + column * across, 2 + row * down, across - 1, down > 4 ? down - 1 : down);
  }));
  pen.strokeStyle = colour('ink');
  pen.lineWidth = 2;
  pen.strokeRect(left + (index - first) * across - 1, 1, across + 1, slots.length * down + 1);
  pen.fillStyle = colour('soft');
  const every = Math.ceil(15 / down);
  slots.forEach((slot, row) => row % every || pen.fillText(`slot ${slot}`, 0, Math.max(2 + (row + 0.5) * down, 7)));
  pen.fillText(`${instant(shown[0].ts)} to ${instant(shown.at(-1).ts)}, a column for each change`, left, slots.length * down + 16);
}

function ringCard(track, pick) {
  const states = events.filter(event => event.track === track);
  const picked = states.findIndex(state => state.n === Number(pick));
  const slider = html('input', {type: 'range', min: 0, max: states.length - 1, 'aria-label': `Moment in the ${track.name}`, oninput: update});
  slider.value = picked >= 0 ? picked : Math.max(states.findIndex(state => state.changed.length === 1), 0);
  const [caption, cells] = [note(), html('div', {class: 'cells'})];
  const chart = drawing(176, `Owners of the slots of the ${track.name} over time`, (pen, width) => drawRing(pen, width, states, Number(slider.value)));
  function update() {
    const state = states[slider.value];
    const owned = state.owned.reduce((sum, has) => sum + has, 0);
    caption.replaceChildren('At ', momentLink(state.ts), `: ${describeRing(state)}. The device has ${owned} of ${state.owned.length}.`);
    cells.replaceChildren(...[...state.owned].map((has, slot) => html('i', {
      class: `${has ? 'teal' : ''} ${state.changed.length <= 32 && state.changed.includes(slot) ? 'changed' : ''}`,
      title: `slot ${slot}: the ${has ? 'device' : 'driver'}'s`,
    })));
    chart.redraw();
  }
  update();
  return html('section', {},
    html('div', {class: 'controls'}, html('h2', {}, `The ${track.name}`), key('teal', "the device's"), key('', "the driver's")),
    chart, html('div', {class: 'controls'}, slider), caption, cells);
}

views.push({name: 'rings', title: 'Rings', show({pick}) {
  journeys();
  const rings = [...new Set(eventsOf('ring').map(event => event.track))];
  if (!rings.length) return card('Descriptor rings', note('No device used one.'));
  return [selectionNote(), rings.slice(0, 16).map(track => ringCard(track, pick))];
}});

views.push({name: 'registers', title: 'Registers', show({find}) {
  const accesses = eventsOf('register');
  if (!accesses.length) return card('Register accesses', note('There were none.'));
  return searchCard('Register accesses', selectionNote(), 'Find a device, register or field', accesses,
    event => [event.name, event.track.name, ...Object.values(event.args)].join(' '),
    found => table(['>Time', 'Context', 'Device', 'Register', 'Value', 'Fields', 'Line'], found, ({ts, track, name, args}) => [
      momentLink(ts), tag(TRACK_TINTS[track.kind], track.name), args.device, html('b', {}, name),
      [args.write ? tag('amber', 'write') : tag('blue', 'read\u00a0'), args.write ?? args.read, args.times && span('soft', `\u00a0×${count(args.times)}`)],
      args.fields, span('soft', args.at)]),
    find);
}});
