// The overlay's colours and strokes.

export const COLORS = { f1: "#ffc247", f2: "#4cc9ff", edge: "#ff5d8f", point: "#2ef2c5" };

/** With a dark edge, to show on black and on white. */
export function stroke(
  context: CanvasRenderingContext2D,
  path: Path2D,
  color: string,
  width: number,
): void {
  for (const [style, extra] of [
    ["#0006", 1.5],
    [color, 0],
  ] as const) {
    context.strokeStyle = style;
    context.lineWidth = width + extra;
    context.stroke(path);
  }
}
