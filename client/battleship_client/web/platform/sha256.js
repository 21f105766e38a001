// SHA-256 (FIPS 180-4). Browsers withhold crypto.subtle on plain http, which is how a LAN is served.

/** @type {number[]} */
const PRIMES = [];
for (let n = 2; PRIMES.length < 64; n++) if (PRIMES.every((prime) => n % prime)) PRIMES.push(n);

/** @param {number} root */
const fraction = (root) => ((root % 1) * 2 ** 32) | 0;
const ROUNDS = PRIMES.map(Math.cbrt).map(fraction);
/** @param {number} word @param {number} by */
const turn = (word, by) => (word >>> by) | (word << (32 - by));

/** In hex. @param {string} text */
export function sha256(text) {
  const bytes = new TextEncoder().encode(text);
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64);
  const view = new DataView(padded.buffer);
  padded.set(bytes);
  padded[bytes.length] = 0x80;
  view.setUint32(padded.length - 4, bytes.length * 8);

  let hash = PRIMES.slice(0, 8).map(Math.sqrt).map(fraction);
  const words = new Int32Array(64);
  for (let block = 0; block < padded.length; block += 64) {
    let work = hash;
    for (let n = 0; n < 64; n++) {
      if (n < 16) words[n] = view.getInt32(block + n * 4);
      else {
        const [x, y] = [words[n - 15], words[n - 2]];
        const spread = (turn(x, 7) ^ turn(x, 18) ^ (x >>> 3)) + (turn(y, 17) ^ turn(y, 19) ^ (y >>> 10));
        words[n] = words[n - 16] + words[n - 7] + spread;
      }
      const [a, b, c, d, e, f, g, last] = work;
      const one =
        last + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g)) + ROUNDS[n] + words[n];
      const two = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      work = [(one + two) | 0, a, b, c, (d + one) | 0, e, f, g];
    }
    hash = hash.map((word, n) => (word + work[n]) | 0);
  }
  return hash.map((word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
}
