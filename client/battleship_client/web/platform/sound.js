// Sounds are synthesised, so there is nothing to download.

/** @type {AudioContext | undefined} */
let audio;

// Browsers allow sound only after a gesture.
for (const gesture of ["click", "keydown"]) {
  addEventListener(gesture, () => {
    audio ??= new AudioContext();
    if (audio.state !== "running") audio.resume();
  });
}

/** A voice is [kind, first pitch, last pitch, seconds, loudness, delay].
 * @type {Record<string, [OscillatorType | "noise", number, number, number, number, number][]>} */
const SOUNDS = {
  miss: [
    ["noise", 2600, 500, 0.35, 0.12, 0],
    ["sine", 260, 620, 0.09, 0.08, 0],
  ],
  hit: [
    ["noise", 1200, 90, 0.45, 0.5, 0],
    ["sine", 130, 45, 0.35, 0.4, 0],
  ],
  sunk: [
    ["noise", 1400, 60, 1.1, 0.6, 0],
    ["sine", 110, 30, 0.9, 0.45, 0],
    ["triangle", 220, 70, 0.9, 0.1, 0.2],
  ],
  start: [
    ["sine", 880, 875, 0.9, 0.12, 0],
    ["sine", 880, 875, 0.7, 0.03, 0.4],
  ],
  call: [660, 880, 660, 880].map((pitch, n) => ["triangle", pitch, pitch, 0.3, 0.2, n * 0.18]),
  hurry: [["sine", 1200, 1200, 0.08, 0.08, 0]],
  won: [392, 494, 587, 784].map((pitch, n) => ["triangle", pitch, pitch, 0.5, 0.12, 0.5 + n * 0.13]),
  over: [330, 262].map((pitch, n) => ["triangle", pitch, pitch, 0.6, 0.12, 0.5 + n * 0.25]),
};

/** @param {string} name */
export function play(name) {
  if (audio?.state !== "running") return;
  for (const [kind, from, to, seconds, loudness, delay] of SOUNDS[name]) {
    const start = audio.currentTime + delay;
    const source = kind === "noise" ? noise(audio, seconds) : new OscillatorNode(audio, { type: kind });
    const filter = new BiquadFilterNode(audio, { frequency: 4000 });
    const volume = new GainNode(audio);
    const pitch = source instanceof OscillatorNode ? source.frequency : filter.frequency;
    pitch.setValueAtTime(from, start).exponentialRampToValueAtTime(to, start + seconds);
    volume.gain.setValueAtTime(loudness, start).exponentialRampToValueAtTime(0.001, start + seconds);
    source.connect(filter).connect(volume).connect(audio.destination);
    source.start(start);
    source.stop(start + seconds);
  }
}

/** @param {AudioContext} context @param {number} seconds */
function noise(context, seconds) {
  const buffer = context.createBuffer(1, context.sampleRate * seconds, context.sampleRate);
  buffer.copyToChannel(
    new Float32Array(buffer.length).map(() => Math.random() * 2 - 1),
    0,
  );
  return new AudioBufferSourceNode(context, { buffer });
}
