export const clamp = (x: number, min: number, max: number): number =>
  Math.min(Math.max(x, min), max);

export const fract = (x: number): number => x - Math.floor(x);

/** To so many decimal places, which keeps links and commands short. */
export const rounded = (x: number, places: number): number => Number(x.toFixed(places)) + 0;
