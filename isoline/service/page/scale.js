// A variable's values as shares, 0 to 1, of an axis or a slider. Each category has an equal band.

export const isCategory = (variable) => variable.levels?.length > 0;

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export function shareOf(variable, value) {
  const { low, high, levels, log } = variable;
  if (isCategory(variable)) return (levels.indexOf(value) + 0.5) / levels.length;
  if (low === high) return 0.5;
  return log ? Math.log(value / low) / Math.log(high / low) : (value - low) / (high - low);
}

export function valueAt(variable, share) {
  const { low, high, log } = variable;
  return rounded(variable, log ? low * (high / low) ** share : low + share * (high - low));
}

/** Without the digits that no pointer could have meant. */
export function rounded(variable, value) {
  const { low, high, log } = variable;
  if (isCategory(variable) || value === low || value === high) return value;
  const step = 10 ** Math.floor(Math.log10(log ? value / 100 : (high - low) / 150));
  return clamp(tidy(Math.round(value / step) * step), low, high);
}

/** Where a share falls among an axis's evenly spread values, as an index that may be fractional. */
export function indexAt(axis, share) {
  const count = axis.values.length;
  return clamp(isCategory(axis) ? Math.floor(share * count) : share * (count - 1), 0, count - 1);
}

/** The shares between which an axis's value is the nearest one. */
export function cellOf(axis, index) {
  const count = axis.values.length;
  const edges = [index, index + 1].map((edge) => (isCategory(axis) ? edge / count : (edge - 0.5) / (count - 1)));
  return edges.map((share) => clamp(share, 0, 1));
}

/** Round values to label, at most about `most` of them. */
export function ticksOf(variable, most) {
  const { low, high, levels, log } = variable;
  if (isCategory(variable)) return thinned(levels, most);
  if (low === high) return [low];
  if (log && high / low >= 10) {
    const powers = multiples(1, Math.floor(Math.log10(low)), Math.log10(high));
    const inside = (leads) =>
      powers
        .flatMap((power) => leads.map((lead) => tidy(lead * 10 ** power)))
        .filter((tick) => tick >= low && tick <= high);
    return inside([1, 2, 5]).length <= most ? inside([1, 2, 5]) : thinned(inside([1]), most);
  }
  const least = (high - low) / most;
  const steps = [1, 2, 5, 10].map((lead) => lead * 10 ** Math.floor(Math.log10(least)));
  return multiples(
    steps.find((step) => step >= least),
    low,
    high,
  );
}

export const thinned = (items, most) => items.filter((_, index) => index % Math.ceil(items.length / most) === 0);

function multiples(step, low, high) {
  const first = Math.ceil(tidy(low / step));
  return Array.from({ length: Math.floor(tidy(high / step)) - first + 1 }, (_, index) => tidy((first + index) * step));
}

const tidy = (value) => Number(value.toPrecision(12));
