// One packet's journey, step by step.

const HEADER_TINTS = ['amber', 'blue', 'green', 'violet'];

// The frame's headers, as ranges of the buffer.
function headersIn(leg, event) {
  const whole = leg.whole?.args;
  if (whole?.head !== event.args.head) return [];
  const {headers} = dissect(bytesOf(leg.whole));
  return headers.map(([at, name], index) => ({
    name,
    tint: name === 'payload' ? 'violet' : HEADER_TINTS[index],
    from: whole.data + at,
    to: Math.min(whole.data + (headers[index + 1]?.[0] ?? Infinity), event.args.tail),
  })).filter(header => header.from < header.to);
}

// Headers would vanish beside the tailroom if this were to scale. Every step of a leg has the same one.
function bufferScale(steps, width) {
  const cuts = [...new Set([0, ...steps.flatMap(({event, leg}) =>
    [event.args.data, event.args.tail, event.args.end, ...headersIn(leg, event).map(header => header.from)])])].sort((a, b) => a - b);
  const places = new Map();
  let total = 0;
  cuts.forEach((cut, index) => places.set(cut, total += index ? Math.min(2 + Math.log2(cut - cuts[index - 1] + 1), 8) : 0));
  return offset => 1 + places.get(offset) * (width - 2) / (total || 1);
}

function bufferPicture({event, leg}, steps) {
  const width = 440;
  const {data, tail, end, fragments} = event.args;
  const x = bufferScale(steps.filter(step => step.event.cat === 'skb' && step.event.args.head === event.args.head), width);
  const box = (kind, from, to) => svg('rect', {class: kind, x: x(from), y: 2, width: Math.max(x(to) - x(from), 0), height: 16});
  const headers = headersIn(leg, event).filter(header => !leg.outbound || header.from >= data);
  const label = (text, at, anchor) => svg('text', {class: 'soft', x: at, y: 31, 'text-anchor': anchor}, text);
  const tailAt = Math.min(Math.max(x(tail), x(data) + 76), width - 96);
  return svg('svg', {viewBox: `0 0 ${width} 34`, role: 'img', 'aria-label': `head 0, data ${data}, tail ${tail}, end ${end}`},
    svg('title', {}, `sk_buff at ${hex(event.args.skb)}, head at ${hex(event.args.head)}`, fragments && `, and ${fragments} bytes in fragments`),
    box('room', 0, end),
    !headers.length && box('box grey', data, tail),
    headers.map(({name, tint, from, to}) => [
      box(`box ${tint} ${from < data ? 'faint' : ''}`, from, to),
      svg('text', {class: from < data && 'soft', x: (x(from) + x(to)) / 2, y: 14, 'text-anchor': 'middle'},
        name.slice(0, Math.floor((x(to) - x(from)) / 7.3)))]),
    [data, tail].map(offset => svg('path', {class: 'mark', d: `M${x(offset)} 0v22`})),
    label('head', 0, 'start'), label(`data ${data}`, Math.min(Math.max(x(data), 62), tailAt - 72), 'middle'),
    label(`tail ${tail}`, tailAt, 'middle'), label(`end ${end}`, width, 'end'));
}

function describePacketStep(event, leg) {
  const {protocol, reason, data, tail, fragments = 0} = event.args;
  switch (event.name) {
    case 'filled': return ['driver', 'green', `has put ${tail - data + fragments} bytes in an sk_buff`];
    case 'received': return ['driver', 'green', 'pulls the Ethernet header, and hands it up'];
    case 'network': return [etherType(protocol), 'blue', 'is chosen by the EtherType'];
    case 'transport': return [ipProtocol(protocol), 'blue', 'gets it with the IP header pulled'];
    case 'socket': return ['socket', 'blue', 'takes a copy'];
    case 'from transport': return [ipProtocol(protocol), 'violet', `has built its message${fragments ? `, with ${count(fragments)} more bytes in pages` : ''}`];
    case 'from network': return [etherType(protocol), 'violet', 'has put its header in front'];
    case 'queued': return ['Ethernet', 'violet', ['adds its own, and calls ', code('dev_queue_xmit()')]];
    case 'transmitting': return ['driver', 'green', ['gets it in ', code(`${leg.driver ?? 'ndo_start_xmit'}()`)]];
  }
  return leg.sent || reason === 'CONSUMED' ? ['freed', 'grey', 'its work is done'] : ['dropped', 'red', ['here, for the reason ', code(reason)]];
}

// Gives the stage, its tint and a sentence.
function describeStep({event, leg}) {
  const {name, args} = event;
  switch (event.cat) {
    case 'skb': return describePacketStep(event, leg);
    case 'frame': return args.refused ? ['dropped', 'red', `${args.length} bytes crossed the wire. ${args.refused}`] :
      ['wire', 'teal', `${args.length} bytes ${name === 'in' ? 'arrive' : 'leave'}: ${dissect(bytesOf(event)).text}`];
    case 'ring': return ['descriptor', 'teal', [describeRing(event), ' in the ', link('rings', {pick: event.n}, event.track.name)]];
    case 'call': return [event.track.kind === 'interrupt' ? 'interrupt' : args.slot.endsWith('.poll') ? 'poll' : 'call', 'amber',
      [code(`${name}()`), ` runs in ${event.track.name}`]];
    case 'dma': return ['DMA', 'teal', `${name}: ${args.size} bytes at ${hex(args.address)}`];
  }
  return ['register', 'teal', code(`${name} ← ${args.write} ${args.fields}`)];
}

function hexDump(bytes) {
  const rows = Array.from({length: Math.ceil(bytes.length / 16)}, (_, row) => bytes.slice(16 * row, 16 * row + 16));
  return html('pre', {}, rows.map((row, index) => [
    span('soft', hex(16 * index, 4)), '  ', row.map(byte => hex(byte, 2).slice(2)).join(' ').padEnd(49),
    span('soft', row.map(byte => byte >= 32 && byte < 127 ? String.fromCharCode(byte) : '.').join('')), '\n']));
}

function journeyDetail(journey) {
  const start = journey.steps[0].event.end;
  const sample = journey.frame ?? journey.sample;
  return html('div', {},
    html('h2', {}, journey.text, ' ', tag(journey.dropped ? 'red' : 'green', journey.fate)),
    note('From ', momentLink(start), '. Offsets count from ', code('skb->head'), ', and widths are not to scale.'),
    journey.steps.slice(0, 200).map(step => {
      const [stage, tint, text] = describeStep(step);
      return html('div', {class: 'step'},
        span('', `+${(step.event.end - start).toFixed(2)} µs`), span('', tag(tint, stage)),
        span('', text, ' ', step.event.args.at && span('soft mono', step.event.args.at)),
        step.event.cat === 'skb' && stage !== 'freed' && bufferPicture(step, journey.steps));
    }),
    journey.dropped && !journey.steps.some(step => describeStep(step)[0] === 'dropped') &&
      html('div', {class: 'step'}, span(''), span('', tag('red', 'dropped')), span('', journey.dropped)),
    sample && [html('h3', {}, 'Its first bytes'), hexDump(bytesOf(sample))]);
}

views.push({name: 'packets', title: 'Packets', show({pick, find = ''}) {
  const all = journeys();
  if (!all.length) return card('Packets', note('No packet was sent or received.'));
  const textOf = journey => `${journey.text} ${journey.fate}`;
  const chosen = all[pick] ?? all.find(journey => textOf(journey).includes(find || 'echo request')) ?? all[0];
  const detail = html('section', {class: 'pane'}, journeyDetail(chosen));
  const label = journey => [
    span('mono', journey.text),
    span('mono soft', instant(journey.first.ts), ' ', span(journey.dropped ? 'bad' : '', journey.fate))];
  const list = searchCard('Packets', selectionNote(), 'Find a packet', all, textOf,
    found => choiceList('packets', found, label, chosen, journey => detail.replaceChildren(journeyDetail(journey))), find);
  list.classList.add('pane');
  return html('div', {class: 'split', style: '--columns: 370px minmax(0, 1fr)'}, list, detail);
}});
