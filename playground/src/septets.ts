// Bytes as text for a <script> element, at seven bits for each byte of UTF-8 where base64 has six.

/** An HTML parser changes NUL and CR, and `<` could end the element. */
const UNSAFE = [0, 13, 60];

/** Cuts numbers of `from` bits into `count` numbers of `to` bits, padded with zeros. */
function regrouped(
  numbers: Uint8Array,
  from: number,
  to: number,
  count: number,
): Uint8Array<ArrayBuffer> {
  const groups = new Uint8Array(count);
  let [held, bits, next] = [0, 0, 0];
  for (let index = 0; index < count; index++) {
    for (; bits < to; bits += from) held = (held << from) | (numbers[next++] ?? 0);
    bits -= to;
    groups[index] = held >> bits;
    held &= (1 << bits) - 1;
  }
  return groups;
}

/** An unsafe septet and the one after it share a character from U+0080 up, which takes two bytes. */
export function toText(bytes: Uint8Array): string {
  const septets = regrouped(bytes, 8, 7, Math.ceil((8 * bytes.length) / 7));
  let text = "";
  for (let index = 0; index < septets.length; index++) {
    const septet = septets[index] ?? 0;
    const page = UNSAFE.indexOf(septet) + 1;
    text += String.fromCharCode(page === 0 ? septet : (page << 7) | (septets[++index] ?? 0));
  }
  return text;
}

export function fromText(text: string, length: number): Uint8Array<ArrayBuffer> {
  const septets = new Uint8Array(2 * text.length);
  for (let index = 0, count = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code > 127) septets[count++] = UNSAFE[(code >> 7) - 1] ?? 0;
    septets[count++] = code & 127;
  }
  return regrouped(septets, 7, 8, length);
}
