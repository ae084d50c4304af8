// Names and numbers, written as the answers write them.

const notationOf = (size) => (size && (size < 1e-5 || size >= 1e8) ? "scientific" : "standard");

const written = (value, options) =>
  value.toLocaleString("en", {
    useGrouping: false,
    notation: notationOf(Math.abs(value)),
    signDisplay: "negative",
    ...options,
  });

const withUnit = (number, unit) => (unit === "" || unit === "%" ? number + unit : `${number}\u00a0${unit}`);

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const titleOf = ({ label, unit }) => capital(unit ? `${label} (${unit})` : label);

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** A setting or a category, with the digits that it has. */
export const plain = (value) => (typeof value === "string" ? value : written(value, { maximumSignificantDigits: 8 }));

export const setting = (input, value) => withUnit(plain(value), input.unit);

/** A result, to three figures, or two in a unit such as MPa, and with no whole digit rounded away. */
export function figure(value, { whole } = {}) {
  const figures = whole ? 2 : 3;
  if (Math.abs(value) >= 10 ** (figures - 1) && notationOf(Math.abs(value)) === "standard")
    return written(value, { maximumFractionDigits: 0 });
  return written(value, { minimumSignificantDigits: value ? figures : 1, maximumSignificantDigits: figures });
}

export const result = (output, value) => withUnit(figure(value, output), output.unit);
