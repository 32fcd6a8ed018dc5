// Joins frames, descriptors, interrupts and the steps of sk_buffs into journeys.

const ETHER_TYPES = {0x0800: 'IPv4', 0x0806: 'ARP', 0x86dd: 'IPv6', 0x8100: 'VLAN', 0x88f7: 'PTP'};
const IP_PROTOCOLS = {1: 'ICMP', 6: 'TCP', 17: 'UDP', 58: 'ICMPv6'};
const ICMP_TYPES = {
  ICMP: {0: 'echo reply', 3: 'unreachable', 8: 'echo request', 11: 'time exceeded'},
  ICMPv6: {1: 'unreachable', 128: 'echo request', 129: 'echo reply', 135: 'neighbour solicitation', 136: 'neighbour advertisement'},
};
const etherType = number => ETHER_TYPES[number] ?? `type ${hex(number ?? 0, 4)}`;
const ipProtocol = number => IP_PROTOCOLS[number] ?? `protocol ${number ?? 0}`;
const bytesOf = event => event.bytes ??= (event.args.bytes?.match(/../g) ?? []).map(pair => parseInt(pair, 16));

// A line about a frame, and where each of its headers starts.
function dissect(bytes) {
  const word = at => bytes[at] << 8 | bytes[at + 1];
  const ipv4 = at => bytes.slice(at, at + 4).join('.');
  const ipv6 = at => [0, 2, 4, 6, 8, 10, 12, 14].map(i => word(at + i).toString(16)).join(':').replace(/(^|:)0(:0)+(:|$)/, '::');
  const start = word(12) === 0x8100 ? 18 : 14;
  const network = etherType(word(start - 2));
  const headers = [[0, 'Eth'], [start, ETHER_TYPES[word(start - 2)] ?? 'payload']];
  if (network === 'ARP') {
    return {headers, text: word(start + 6) === 1 ? `ARP who has ${ipv4(start + 24)}` : `ARP reply from ${ipv4(start + 14)}`};
  }
  if (network !== 'IPv4' && network !== 'IPv6') return {headers, text: `Ethernet, ${network}`};
  const [at, protocol, ends] = network === 'IPv4' ?
    [start + 4 * (bytes[start] & 15), ipProtocol(bytes[start + 9]), `${ipv4(start + 12)} → ${ipv4(start + 16)}`] :
    [start + 40, ipProtocol(bytes[start + 6]), `${ipv6(start + 8)} → ${ipv6(start + 24)}`];
  if (network === 'IPv4' && word(start + 6) & 0x1fff) return {headers: [...headers, [at, 'payload']], text: `${protocol} fragment ${ends}`};
  headers.push([at, protocol], [at + (protocol === 'TCP' ? 4 * (bytes[at + 12] >> 4) : 8), 'payload']);
  const flags = ['FIN', 'SYN', 'RST', 'PSH', 'ACK'].filter((_, bit) => protocol === 'TCP' && bytes[at + 13] >> bit & 1);
  const detail = ICMP_TYPES[protocol] ? ICMP_TYPES[protocol][bytes[at]] ?? `type ${bytes[at]}` : [`to port ${word(at + 2)}`, ...flags].join(' ');
  return {headers, text: `${protocol} ${detail}, ${ends}`};
}

// Gives each ring's event the slots that the device has, and those that have just changed hands.
function ringStates() {
  const latest = new Map();
  for (const event of events) {
    if (event.followsGap) latest.forEach((_, track) => latest.set(track, null));
    if (event.cat !== 'ring') continue;
    const owned = event.owned = new Uint8Array(Math.min(event.args.slots, 1024));
    for (const range of event.args.device.split(',').filter(Boolean)) {
      const [first, last = first] = range.split('-').map(Number);
      owned.fill(1, first, last + 1);
    }
    const before = latest.has(event.track) ? latest.get(event.track) ?? owned : new Uint8Array(owned.length);
    event.changed = [];
    owned.forEach((has, slot) => has !== before[slot] && event.changed.push(slot));
    latest.set(event.track, owned);
  }
}

function describeRing(event) {
  const part = (owner, words) => {
    const slots = event.changed.filter(slot => event.owned[slot] === owner);
    return slots.length > 0 && `${slots.length > 1 ? `slots ${slots[0]} to ${slots.at(-1)} go` : `slot ${slots[0]} goes`} ${words}`;
  };
  return [part(0, 'back to the driver'), part(1, 'to the device')].filter(Boolean).join(', and ') || 'the ring is as shown';
}

// Takes the waiting entry whose bytes are most like the event's. Hardware may fill in checksums and
// lengths, or take out a VLAN tag.
function takeAlike(waiting, event) {
  const untagged = bytes => bytes[12] === 0x81 && bytes[13] === 0 ? [...bytes.slice(0, 12), ...bytes.slice(16)] : bytes;
  const wanted = untagged(bytesOf(event));
  let [best, fewest] = [-1, 11];
  for (let i = 0; i < waiting.length && fewest > 0; i++) {
    const bytes = untagged(bytesOf(waiting[i].sample));
    const differences = wanted.reduce((sum, byte, at) => sum + (at < bytes.length && byte !== bytes[at]), 0);
    if (differences < fewest) [best, fewest] = [i, differences];
  }
  return best < 0 ? undefined : waiting.splice(best, 1)[0];
}

class JourneyFinder {
  journeys = [];

  constructor() {
    this.forget();
    for (const event of events) {
      if (event.followsGap) this.forget();
      this[event.cat]?.(event);
    }
    for (const {journey} of this.arrived) journey.dropped = 'driver: not passed to the stack';
  }

  forget() {
    this.arrived = [];  // Frames that the hardware has taken, and the driver has yet to pass on.
    this.leaving = [];
    this.legs = new Map();  // By sk_buff. A leg is one packet's part of a journey.
    this.recentDma = [];
    this.callbacks = new Map();
    this.interrupt = this.delivering = this.sending = this.onWire = undefined;
  }

  begin(event) {
    const journey = {number: this.journeys.length, first: event, steps: []};
    this.journeys.push(journey);
    return {journey};
  }

  add(leg, event) {
    if (event) leg.journey.steps.push({event, leg});
  }

  turn(event) {
    if (this.delivering?.track === event.track) this.delivering = undefined;
    if (this.sending?.sample.track === event.track) this.sending = undefined;
  }

  call(event) {
    if (event.track.kind === 'interrupt') this.interrupt = event;
    if (!event.args.slot.includes('.ndo_')) this.callbacks.set(event.track, [this.interrupt, event]);
    else if (this.sending) this.sending.driver = event.name;
  }

  dma(event) {
    if (this.sending && /^(map|sync for device)/.test(event.name)) this.add(this.sending, event);
    if (this.recentDma.push(event) > 16) this.recentDma.shift();
  }

  ring(event) {
    const leg = this.onWire?.at === event.ts ? this.onWire.leg : this.sending;
    if (leg && event.changed.some(slot => event.owned[slot] === Number(leg === this.sending))) this.add(leg, event);
  }

  register(event) {
    if (!event.args.write || !this.sending) return;
    this.add(this.sending, event);
    this.sending = undefined;
  }

  frame(event) {
    const leg = (event.name === 'out' && takeAlike(this.leaving, event)) || this.begin(event);
    this.add(leg, event);
    this.onWire = {leg, at: Math.round(event.end * 1000) / 1000};
    leg.journey.frame ??= event;
    if (event.args.refused) leg.journey.dropped = event.args.refused;
    else if (event.name === 'in') this.arrived.push(Object.assign(leg, {sample: event}));
    else leg.journey.outcome = leg.journey.frame === event && !leg.journey.received ? 'sent' : 'answered';
  }

  // What ran between a frame's arrival and its sk_buff.
  addDelivery(leg, event) {
    const place = event.args.head + event.args.data;
    const handOver = this.recentDma.findLast(({name, args}) =>
      /^(unmap|sync for CPU)/.test(name) && place >= args.address && place < args.address + args.size);
    for (const each of new Set([...this.callbacks.get(event.track) ?? [], handOver])) {
      if (each?.n > leg.sample.n) this.add(leg, each);
    }
  }

  legFor(event) {
    const known = this.legs.get(event.args.skb);
    if (event.name === 'filled') {
      this.delivering = undefined;
      const arrived = takeAlike(this.arrived, event);
      if (arrived) this.addDelivery(arrived, event);
      return arrived ?? (known ? {journey: known.journey} : this.begin(event));
    }
    if (event.name.startsWith('from') || event.name === 'queued') {
      if (known?.outbound) return known;
      const cause = known ?? (this.delivering?.track === event.track && this.delivering.leg);
      return {journey: (cause || this.begin(event)).journey, outbound: true};
    }
    return known;
  }

  skb(event) {
    const leg = this.legFor(event);
    if (leg !== this.sending) this.sending = undefined;
    if (!leg) return;
    const {journey} = leg;
    this.legs.set(event.args.skb, leg);
    this.add(leg, event);
    if (event.args.bytes) {
      leg.sample = leg.whole = event;
      journey.sample ??= event;
    }
    if (event.name === 'network') {
      journey.received = true;
      this.delivering = {leg, track: event.track};
    }
    if (event.name === 'transmitting' && leg.sample) this.leaving.push(this.sending = leg);
    if (event.name === 'transmitting') leg.sent = true;
    if (event.name !== 'freed') return;
    this.legs.delete(event.args.skb);
    if (leg.sent) return;
    if (event.args.reason === 'CONSUMED') journey.outcome ??= 'delivered';
    else journey.dropped ??= `${leg.outbound || journey.received ? 'stack' : 'driver'}: ${event.args.reason}`;
  }
}

let foundJourneys;
function journeys() {
  if (foundJourneys) return foundJourneys;
  ringStates();
  foundJourneys = new JourneyFinder().journeys;
  for (const journey of foundJourneys) {
    const sample = journey.first.cat === 'frame' ? journey.first : journey.sample;
    journey.text = sample ? dissect(bytesOf(sample)).text : 'A packet that never became a frame';
    journey.fate = journey.dropped ?? journey.outcome ?? 'still on its way';
  }
  return foundJourneys;
}
