// Who ran when. The events in view are also listed, as text.

const ROW = 26, LABELS = 230, AXIS = 24;

function describeEvent(event) {
  const {cat, name, args = {}} = event;
  switch (cat) {
    case 'turn': return `runs for ${duration(event.dur)}`;
    case 'call': return `${args.caller} calls ${name}() ${args.slot && `through ${args.slot}`}`;
    case 'register': return `${args.device} ${name} ${args.write ? `← ${args.write}` : `→ ${args.read}`} ${args.fields} ${args.times ? `×${args.times}` : ''}`;
    case 'dma': return `${name}: ${args.size} bytes at ${hex(args.address)}`;
    case 'frame': return `${dissect(bytesOf(event)).text} ${args.refused ?? ''}`;
    case 'skb': return `sk_buff ${hex(args.skb)} ${name} ${args.reason ?? ''}`;
    case 'ring': return describeRing(event);
    case 'fault': return `${name} at ${hex(args.address)}`;
  }
  return span('bad', `${name}: ${args.message}`);
}

function drawAxis(pen, x, from, length, height) {
  const power = 10 ** Math.floor(Math.log10(length / 6));
  const step = power * [1, 2, 5, 10].find(factor => length / (power * factor) <= 8);
  const digits = Math.max(6 - Math.floor(Math.log10(step)), 0);
  for (let tick = Math.ceil(from / step) * step; tick < from + length; tick += step) {
    pen.fillStyle = colour('line');
    pen.fillRect(x(tick), AXIS - 6, 1, height);
    pen.fillStyle = colour('soft');
    if (tick < from + 0.94 * length) pen.fillText(`${(tick / 1e6).toFixed(digits)} s`, x(tick) + 3, 9);
  }
}

function drawTimeline(pen, width, rows, from, length) {
  const x = time => LABELS + Math.min(Math.max((time - from) / length, 0), 1) * (width - LABELS);
  const height = rows.length * ROW;
  const tints = new Map(rows.map(track => [track, colour(TRACK_TINTS[track.kind])]));
  const [ink, soft, bad] = ['ink', 'soft', 'bad'].map(colour);
  drawAxis(pen, x, from, length, height + 6);
  events.forEach((event, index) => {
    if (event.followsGap) {
      const start = x(events[index - 1].end);
      pen.fillStyle = colour('sunk');
      pen.fillRect(start, AXIS, x(event.end) - start, height);
      pen.fillStyle = soft;
      if (x(event.end) - start > 70) pen.fillText('not kept', start + 6, AXIS + height - 8);
    }
  });
  const visible = events.filter(event => event.end >= from && event.ts <= from + length);
  const top = event => AXIS + rows.indexOf(event.track) * ROW;
  for (const event of visible.filter(each => each.dur !== undefined)) {
    pen.fillStyle = tints.get(event.track);
    pen.fillRect(x(event.ts), top(event) + 3, Math.max(x(event.end) - x(event.ts), 2), ROW - 12);
  }
  for (const event of visible.filter(each => each.dur === undefined)) {
    pen.fillStyle = event.cat === 'finding' ? bad : event.track.turns ? soft : tints.get(event.track);
    if (event.cat === 'finding') pen.fillRect(x(event.ts) - 1, AXIS - 6, 2, height + 6);
    else if (event.track.turns) pen.fillRect(x(event.ts), top(event) + ROW - 8, 1, 5);
    else pen.fillRect(x(event.ts), top(event) + 3, 2, ROW - 12);
  }
  pen.fillStyle = ink;
  rows.forEach((track, row) => pen.fillText(clipped(track.name, 30), 0, AXIS + row * ROW + 11));
}

// Opens on what is most likely wanted: a finding, the first frame that comes in, or all of the run.
function firstWindow({at, span: length = 60, track}) {
  const turns = events.filter(event => track && event.track.name.includes(track));
  if (turns.length) {
    const [start, end] = [Math.min(...turns.map(event => event.ts)), turns.at(-1).end];
    return [start - (end - start) / 20, (end - start) * 1.1 || length];
  }
  const moment = Number(at ?? run.findings[0]?.time ?? eventsOf('frame').find(event => event.name === 'in')?.end);
  return Number.isNaN(moment) ? [0, run.duration] : [moment - length / 2, Number(length)];
}

views.push({name: 'timeline', title: 'Timeline', show(choices) {
  journeys();
  const order = Object.keys(TRACK_TINTS);
  const rows = [...new Set(events.map(event => event.track))].sort((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind));
  let [from, length] = firstWindow(choices);
  const list = html('div');
  const chart = drawing(AXIS + rows.length * ROW, 'Timeline', (pen, width) => drawTimeline(pen, width, rows, from, length));
  function move(start, wanted) {
    length = Math.min(Math.max(wanted, 0.5), run.duration * 1.1);
    from = Math.min(Math.max(start, -length / 20), run.duration - length * 0.5);
    chart.redraw();
    const inView = events.filter(event => event.ts >= from && event.ts <= from + length).sort((a, b) => a.ts - b.ts);
    list.replaceChildren(html('h2', {}, `${counted(inView.length, 'event')} in these ${duration(length)}`),
      table(['>Time', 'Context', 'Event', 'Line'], inView, event =>
        [instant(event.ts), tag(TRACK_TINTS[event.track.kind], event.track.name), describeEvent(event), span('soft', event.args?.at)]));
  }
  const zoom = (factor, around = 0.5) => move(from + length * around * (1 - factor), length * factor);
  const skipTo = event => event && move(event.ts - length / 2, length);
  const actions = [
    ['Earlier', 'ArrowLeft', () => move(from - length / 4, length)],
    ['Later', 'ArrowRight', () => move(from + length / 4, length)],
    ['Zoom in', 'ArrowUp', () => zoom(0.5)],
    ['Zoom out', 'ArrowDown', () => zoom(2)],
    ['Previous event', 'PageUp', () => skipTo(events.findLast(event => event.end < from))],
    ['Next event', 'PageDown', () => skipTo(events.find(event => event.ts > from + length))],
    ['Whole run', 'Home', () => move(0, run.duration)],
  ];
  const plotWidth = () => chart.clientWidth - LABELS;
  fill(chart, {
    tabindex: 0,
    onkeydown(event) {
      const action = actions.find(([, name]) => name === event.key);
      if (action) event.preventDefault();
      action?.[2]();
    },
    onwheel(event) {
      event.preventDefault();
      zoom(event.deltaY > 0 ? 1.4 : 1 / 1.4, Math.max(event.offsetX - LABELS, 0) / plotWidth());
    },
    onpointermove: event => event.buttons === 1 && move(from - event.movementX * length / plotWidth(), length),
  }, []);
  move(from, length);
  return [
    html('section', {},
      html('div', {class: 'controls'}, html('h2', {}, 'Tasks, interrupts and DMA'),
        actions.map(([label, name, action]) => html('button', {onclick: action, title: name}, label))),
      chart,
      note('Drag or use the arrow keys to move, and the wheel to zoom. A tick under a bar is a call, a register access or a step of a packet.'),
      selectionNote()),
    html('section', {}, list),
  ];
}});
